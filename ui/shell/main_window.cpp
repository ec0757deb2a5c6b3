#include "ui/shell/main_window.h"

#include "ui/common/question.h"
#include "ui/common/tab_order.h"
#include "ui/shell/command_palette.h"
#include "ui/shell/shortcuts_dialog.h"

#include <QActionGroup>
#include <QCloseEvent>
#include <QMenuBar>
#include <QPointer>
#include <QScreen>

#include <malloc.h>

namespace herdlock::ui {

MainWindow::MainWindow(const ops::Home& home, QThreadPool& pool)
    : m_settings(home.windowLayout()),
      m_theme(static_cast<Theme::Mode>(std::clamp(m_settings.value("theme").toInt(), 0, 2))),
      m_connector(home, pool, this),
      m_fleets(home, pool),
      m_activities(new ActivityList(pool)),
      m_workspaces(*m_centre, m_fleets, *m_activities, m_settings, pool),
      m_lab(new LabPage(home, *m_activities, pool)) {
    // Workers mostly wait for a server, and a write must never queue behind them.
    pool.setMaxThreadCount(64);
    // Otherwise each worker would keep the memory of the largest sort that it has done.
    mallopt(M_MMAP_THRESHOLD, 1 << 20); // NOLINT(concurrency-mt-unsafe): no worker has started yet.
    setWindowIcon(QIcon(":/icons/herdlock.svg"));
    buildFrame();
    buildMenus();
    m_fleets.setLoadLimit(m_load->limit());
    connect(m_load, &LoadMeter::limitChosen, &m_fleets, [this] { m_fleets.setLoadLimit(m_load->limit()); });
    connect(&m_fleets, &Fleets::shownChanged, m_caches, &FleetPage::setFleet);
    connect(&m_fleets, &Fleets::changed, this, &MainWindow::showAlerts);
    connect(&m_fleets, &Fleets::membersChanged, this, &MainWindow::offerAllCaches);
    connect(&m_workspaces, &Workspaces::pageRequested, this, &MainWindow::showPage);
    connect(&m_workspaces, &Workspaces::statusChanged, this, &MainWindow::showStatus);
    connect(&m_workspaces, &Workspaces::correctionRequested, &m_connector, &Connector::edit);
    connect(&m_workspaces, &Workspaces::anotherDrillRequested, m_lab, [this] { m_lab->startDrill(); });
    // The frame's size is not known before the window is shown.
    constexpr QMargins frame(4, 40, 4, 8);
    resize(QSize(1360, 820).boundedTo(screen()->availableSize().shrunkBy(frame)));
    restoreGeometry(m_settings.value("geometry").toByteArray());
    showCurrent();

    connect(m_sidebar, &Sidebar::chosen, this, [this](int entry) { choosePage(static_cast<PageId>(entry)); });
    connect(m_lab, &LabPage::drillStarted, this, [this](const std::shared_ptr<lab::Drill>& drill) {
        // Whoever has turned to a real cache meanwhile must not find a drill in its place.
        if (m_page == PageId::Lab || m_workspaces.inDrill()) {
            m_workspaces.startDrill(drill);
            showPage(PageId::Overview);
        }
    });
    connect(m_welcome, &WelcomePage::labRequested, this, [this] {
        showPage(PageId::Lab);
        m_lab->greet();
    });
    connect(m_lab, &LabPage::statusChanged, this, &MainWindow::showStatus);
    connect(m_lab, &LabPage::presentingChanged, this, [this, before = Qt::WindowStates()]() mutable {
        setWindowState(m_lab->isPresenting() ? (before = windowState()) | Qt::WindowFullScreen : before);
        showCurrent();
    });
    connect(m_welcome, &WelcomePage::allCachesRequested, this, [this] { showPage(PageId::Caches); });
    m_connector.findOpen = [this](const ops::Profile& profile) { return m_fleets.sessionOf(profile); };
    connect(&m_connector, &Connector::savedChanged, this,
            [this] { m_fleets.saved().setProfiles(m_connector.saved()); });
    connect(&m_connector, &Connector::demoChanged, this, &MainWindow::followDemo);
    connect(m_caches, &FleetPage::monitoringStopped, this, [this](const QString& name) {
        if (const Workspace* open = m_workspaces.connected(); open != nullptr && open->profile().name == name) {
            showWelcome();
        }
    });
    connect(m_caches, &Page::statusChanged, this, &MainWindow::showStatus);
    connect(&m_connector, &Connector::opened, this, &MainWindow::showWorkspace);
    connect(&m_connector, &Connector::notice, m_activities, &ActivityList::notify);
    connect(&m_connector, &Connector::waiting, this, [this](const QString& what) {
        if (!what.isEmpty()) {
            m_activities->dismissFinished();
        }
    });
}

MainWindow::~MainWindow() {
    // The widgets refer to members, which would go before any child does.
    m_workspaces.deleteAll();
    delete centralWidget();
}

void MainWindow::followDemo() {
    m_workspaces.endDrill();
    m_workspaces.close();
    const ops::Demo* demo = m_connector.demo();
    m_fleets.setDemo(demo);
    if (demo == nullptr) {
        return;
    }
    showPage(std::exchange(m_demoPage, std::nullopt).value_or(PageId::Caches));
    if (m_page != PageId::Caches && m_page != PageId::Lab) {
        m_connector.openNamed(demo->profiles().front().name);
    }
}

void MainWindow::startDemo(std::optional<PageId> page) {
    m_demoPage = page;
    m_connector.startDemo();
}

void MainWindow::showStart() {
    connect(
        &m_connector, &Connector::savedChanged, this,
        [this] {
            const auto isMonitored = [](const ops::ProfileStore::Listed& each) {
                return each.profile && each.profile->isMonitored;
            };
            if (std::ranges::any_of(m_connector.saved(), isMonitored)) {
                showPage(PageId::Caches);
            }
        },
        Qt::SingleShotConnection);
    showWelcome();
}

void MainWindow::buildFrame() {
    auto* status = new QHBoxLayout(m_footer);
    status->setContentsMargins(20, 3, 14, 3);
    status->addWidget(m_status, 1);
    status->addWidget(m_load);
    m_status->setObjectName("status");
    m_centre->addWidget(m_welcome);
    m_centre->addWidget(m_caches);
    m_centre->addWidget(m_lab);
    for (const PageInfo& page : allPages) {
        if (page.heading != nullptr) {
            m_sidebar->addHeading(QObject::tr(page.heading));
        }
        m_sidebar->addEntry(QObject::tr(page.title), page.name);
    }

    setCentralWidget(new QWidget);
    auto* grid = new QGridLayout(centralWidget());
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(m_sidebar, 0, 0, 4, 1);
    grid->addWidget(m_header, 0, 1);
    grid->addWidget(m_centre, 1, 1);
    grid->addWidget(m_activities, 2, 1);
    grid->addWidget(m_footer, 3, 1);
    grid->setRowStretch(1, 1);
}

void MainWindow::buildMenus() {
    QMenu* file = menuBar()->addMenu(tr("&Connection"));
    m_openers += file->addAction(tr("&New…"), QKeySequence::New, this, [this] {
        leaveLab();
        m_connector.edit(std::nullopt);
    });
    m_edit = file->addAction(tr("&Edit…"), QKeySequence("Ctrl+E"), this, [this] {
        leaveLab();
        m_connector.edit(m_workspaces.connected()->profile());
    });
    m_openers += file->addAction(tr("Try the &demo"), this, [this] {
        leaveLab();
        m_connector.startDemo();
    });
    m_disconnect = file->addAction(tr("Dis&connect"), QKeySequence("Ctrl+W"), this, [this] {
        showPage(m_cachePage);
        showWelcome();
    });
    file->addSeparator();
    // Also the window's own, because the menu bar is hidden while presenting.
    addAction(file->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close));

    QMenu* view = menuBar()->addMenu(tr("&View"));
    QAction* goTo = view->addAction(tr("&Go to…"), QKeySequence("Ctrl+K"));
    connect(goTo, &QAction::triggered, this, [this, goTo] { openPalette(*goTo); });
    m_sidebar->addButton(goTo);
    view->addSeparator();
    for (const PageInfo& page : allPages) {
        view->addAction(QObject::tr(page.title), QKeySequence(Qt::CTRL | page.key), this,
                        [this, page] { choosePage(page.id); });
    }
    view->addSeparator();
    const auto onList = [this](void (Page::*act)()) {
        return [this, act] {
            if (Page* list = currentList()) {
                (list->*act)();
            }
        };
    };
    view->addAction(tr("&Filter"), QKeySequence::Find, this, onList(&Page::focusFilter));
    view->addAction(tr("&Refresh"), Qt::Key_F5, this, onList(&Page::refresh));
    view->addAction(tr("&Pause or resume\tSpace"), this, onList(&Page::togglePause));
    view->addSeparator();
    buildThemeMenu(*view->addMenu(tr("&Theme")));
    view->addMenu(m_load->menu());
    connect(m_load, &LoadMeter::limitChosen, this,
            [this](int percent) { m_settings.setValue("loadLimit", percent); });

    menuBar()->addMenu(tr("&Help"))->addAction(tr("&Keyboard shortcuts"), Qt::Key_F1, this, [this] {
        (new ShortcutsDialog(this))->open();
    });
}

void MainWindow::buildThemeMenu(QMenu& menu) {
    using Mode = Theme::Mode;
    auto* group = new QActionGroup(&menu);
    for (const auto& [mode, title] : {std::pair(Mode::System, tr("Follow the &system")),
                                      {Mode::Light, tr("&Light")},
                                      {Mode::Dark, tr("&Dark")}}) {
        QAction* action = group->addAction(menu.addAction(title, this, [this, chosen = mode] {
            m_theme.setMode(chosen);
            m_settings.setValue("theme", static_cast<int>(chosen));
        }));
        action->setCheckable(true);
        action->setChecked(mode == m_theme.mode());
    }
}

void MainWindow::openPalette(const QAction& opener) {
    std::vector<Command> commands = commandsOn(*m_centre->currentWidget());
    for (const ops::Profile& cache :
         m_workspaces.inDrill() ? std::vector<ops::Profile>() : m_connector.choices()) {
        commands.push_back({cache.title(), tr("Cache"), [this, name = cache.name] {
                                leaveLab();
                                m_connector.openNamed(name);
                            }});
    }
    std::ranges::copy(commandsIn(*menuBar(), opener), std::back_inserter(commands));
    std::function<void(const QString&)> openKey;
    // Only where the header says which cache that would be.
    if (m_workspaces.shown() != nullptr && m_page != PageId::Lab && m_page != PageId::Caches) {
        openKey = [workspace = QPointer(m_workspaces.shown())](const QString& typed) {
            if (workspace != nullptr) {
                workspace->openKey(typed);
            }
        };
    }
    (new CommandPalette(std::move(commands), openKey, this))->open();
}

void MainWindow::showPage(PageId page) {
    m_page = page;
    if (page == PageId::Caches || page == PageId::Lab) {
        m_workspaces.endDrill();
    } else if (!m_workspaces.inDrill()) {
        m_cachePage = page;
    }
    m_sidebar->setCurrent(static_cast<int>(page));
    m_lab->stopPresenting();
    if (page == PageId::Caches && !m_connector.isDemo()) {
        m_connector.reloadSaved();
    }
    showCurrent();
}

void MainWindow::choosePage(PageId page) {
    const bool needsCache = m_workspaces.shown() == nullptr && page != PageId::Lab;
    showPage(needsCache && (m_page == PageId::Caches || m_fleets.showsDemo()) ? PageId::Caches : page);
}

void MainWindow::showWelcome() {
    m_workspaces.endDrill();
    m_activities->dismissFinished();
    m_workspaces.close();
    m_connector.leave();
    m_fleets.saved().close();
    m_connector.reloadSaved();
    showCurrent();
}

void MainWindow::showWorkspace(const std::shared_ptr<ops::Session>& session) {
    // Who comes from the list wants to see why the cache is as it is, unless it is the one that was left.
    const PageId fromList = m_workspaces.isConnectedTo(session) ? m_cachePage : PageId::Overview;
    const PageId page = m_page == PageId::Caches ? fromList : m_page;
    m_workspaces.open(session);
    m_header->setProfile(session->profile());
    for (const std::string& warning : session->profile().url.warnings()) {
        m_activities->notify(Tone::Warning, QString::fromStdString(warning));
    }
    showPage(page);
}

void MainWindow::offerAllCaches() {
    m_sidebar->entry(static_cast<int>(PageId::Caches))
        .setHidden(m_fleets.shown().members().empty() && m_page != PageId::Caches);
}

void MainWindow::showCurrent() {
    const bool inLab = m_page == PageId::Lab;
    const bool onList = m_page == PageId::Caches;
    const bool inDrill = m_workspaces.inDrill();
    const bool connected = m_workspaces.shown() != nullptr;
    const bool presenting = m_lab->isPresenting();
    const bool onCache = !inLab && !onList && !inDrill;
    setWindowTitle(m_workspaces.title());
    offerAllCaches();
    m_edit->setEnabled(connected && !m_fleets.showsDemo() && !onList && !inDrill);
    m_disconnect->setEnabled((connected || onList || m_fleets.showsDemo()) && !inDrill);
    std::ranges::for_each(m_openers, [inDrill](QAction* action) { action->setEnabled(!inDrill); });
    menuBar()->setHidden(presenting);
    m_sidebar->setVisible((connected || inLab || onList) && !presenting);
    m_footer->setVisible((connected || inLab || onList) && !presenting);
    m_header->setVisible(connected && onCache);
    m_load->setVisible(onCache);
    for (const PageInfo& page : allPages) {
        m_sidebar->entry(static_cast<int>(page.id))
            .setEnabled(connected || !onList || page.id == PageId::Caches || page.id == PageId::Lab);
    }

    if (inLab || onList) {
        m_centre->setCurrentWidget(inLab ? static_cast<QWidget*>(m_lab) : m_caches);
        m_centre->currentWidget()->setFocus();
    } else if (connected) {
        m_workspaces.showPage(m_page);
    } else {
        m_centre->setCurrentWidget(m_welcome);
        m_welcome->setFocus();
    }
    showStatus();
}

void MainWindow::showStatus() {
    if (m_page == PageId::Lab) {
        m_status->setText(m_lab->status());
    } else if (const Page* page = currentList()) {
        m_status->setText(page->status());
    }
    if (const Workspace* open = m_workspaces.connected()) {
        const ops::CacheSnapshot& snapshot = open->monitor().snapshot();
        m_header->setServer(snapshot.server, open->shownUrl());
        m_load->display(snapshot.load);
    }
    showAlerts();
}

void MainWindow::showAlerts() {
    for (const PageInfo& page : allPages) {
        const int alerts = m_workspaces.shown() == nullptr ? 0 : m_workspaces.shown()->alertsOn(page.id);
        m_sidebar->setAlerts(static_cast<int>(page.id),
                             page.id == PageId::Caches ? m_fleets.shown().criticalCount() : alerts);
    }
}

Page* MainWindow::currentList() const {
    if (m_page == PageId::Lab || m_page == PageId::Caches) {
        return m_page == PageId::Lab ? nullptr : m_caches;
    }
    return m_workspaces.shown() == nullptr ? nullptr : m_workspaces.shown()->currentPage();
}

void MainWindow::leaveLab() {
    if (m_page == PageId::Lab) {
        showPage(PageId::Overview);
    }
}

bool MainWindow::focusNextPrevChild(bool next) {
    // Qt also asks when the focused control is disabled or hidden, as a button is after its repair.
    if (const QWidget* focused = focusWidget();
        focused != nullptr && !(focused->isEnabled() && focused->isVisible())) {
        QMetaObject::invokeMethod(this, &MainWindow::returnFocusToList, Qt::QueuedConnection);
    }
    return moveFocusWithin(*centralWidget(), next);
}

void MainWindow::returnFocusToList() {
    if (Page* list = currentList(); list != nullptr && !list->isAncestorOf(focusWidget())) {
        list->setFocus();
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (m_activities->isBusy()) {
        event->ignore();
        askQuestion(this,
                    tr("A change is still running. Stopping it releases its locks and keeps the old values."),
                    tr("Stop it and quit"), [this] {
                        const auto closeIfIdle = [this] {
                            if (!m_activities->isBusy()) {
                                close();
                            }
                        };
                        connect(m_activities, &ActivityList::finished, this, closeIfIdle, Qt::QueuedConnection);
                        m_activities->cancelAll();
                        closeIfIdle();
                    });
        return;
    }
    if (!m_fleets.showsDemo() && !m_lab->isPresenting()) {
        m_settings.setValue("geometry", saveGeometry());
    }
    m_workspaces.close();
}

} // namespace herdlock::ui
