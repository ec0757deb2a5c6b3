#include "ui/shell/main_window.h"

#include "ui/common/question.h"
#include "ui/common/tab_order.h"
#include "ui/shell/shortcuts_dialog.h"

#include <QActionGroup>
#include <QCloseEvent>
#include <QMenuBar>
#include <QScreen>

#include <malloc.h>

namespace herdlock::ui {

MainWindow::MainWindow(const ops::Home& home, QThreadPool& pool)
    : m_pool(pool),
      m_settings(home.windowLayout()),
      m_theme(static_cast<Theme::Mode>(std::clamp(m_settings.value("theme").toInt(), 0, 2))),
      m_connector(home, pool, this) {
    // Workers mostly wait for a server, and a write must never queue behind them.
    pool.setMaxThreadCount(64);
    // Otherwise each worker would keep the memory of the largest sort that it has done.
    mallopt(M_MMAP_THRESHOLD, 1 << 20); // NOLINT(concurrency-mt-unsafe): no worker has started yet.
    setWindowIcon(QIcon(":/icons/herdlock.svg"));
    buildFrame();
    buildMenus();
    // The frame's size is not known before the window is shown.
    constexpr QMargins frame(4, 40, 4, 8);
    resize(QSize(1360, 820).boundedTo(screen()->availableSize().shrunkBy(frame)));
    restoreGeometry(m_settings.value("geometry").toByteArray());
    showCurrent();

    connect(m_sidebar, &Sidebar::chosen, this, [this](int entry) {
        // With no cache of their own, the only locks that a trainee can mean are the drill's.
        const bool meansDrill = static_cast<PageId>(entry) == PageId::Locks && m_workspace == nullptr &&
                                m_lab->drillPage() != nullptr;
        showPage(meansDrill ? PageId::Lab : static_cast<PageId>(entry));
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
    delete m_workspace;
    delete centralWidget();
}

void MainWindow::buildFrame() {
    auto* status = new QHBoxLayout(m_footer);
    status->setContentsMargins(20, 3, 14, 3);
    status->addWidget(m_status, 1);
    status->addWidget(m_load);
    m_status->setObjectName("status");
    m_centre->addWidget(m_welcome);
    m_centre->addWidget(m_lab);
    for (const PageInfo& page : allPages) {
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
    file->addAction(tr("&New…"), QKeySequence::New, this, [this] {
        leaveLab();
        m_connector.edit(std::nullopt);
    });
    m_edit = file->addAction(tr("&Edit…"), QKeySequence("Ctrl+E"), this, [this] {
        leaveLab();
        m_connector.edit(m_workspace->profile());
    });
    file->addAction(tr("Try the &demo"), this, [this] {
        leaveLab();
        m_connector.startDemo();
    });
    m_disconnect = file->addAction(tr("Dis&connect"), QKeySequence("Ctrl+W"), this, [this] {
        leaveLab();
        showWelcome();
    });
    file->addSeparator();
    // Also the window's own, because the menu bar is hidden while presenting.
    addAction(file->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close));

    QMenu* view = menuBar()->addMenu(tr("&View"));
    for (int number = 1; const PageInfo& page : allPages) {
        view->addAction(QObject::tr(page.title), QKeySequence(QString("Ctrl+%1").arg(number++)), this,
                        [this, page] { showPage(page.id); });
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

void MainWindow::showPage(PageId page) {
    m_page = page;
    m_sidebar->setCurrent(static_cast<int>(page));
    m_lab->stopPresenting();
    showCurrent();
}

void MainWindow::showWelcome() {
    m_activities->dismissFinished();
    closeWorkspace();
    m_connector.leave();
    m_connector.reloadSaved();
    setWindowTitle({});
    showCurrent();
}

void MainWindow::showWorkspace(const std::shared_ptr<ops::Session>& session) {
    closeWorkspace();
    m_showsDemo = m_connector.isDemo();
    m_workspace = new Workspace(session, *m_activities,
                                m_warmRuns[session->profile().title() + " " + session->profile().address()],
                                m_settings, m_pool);
    m_centre->addWidget(m_workspace);
    m_header->setProfile(session->profile());
    setWindowTitle(session->profile().title());
    for (const std::string& warning : session->profile().url.warnings()) {
        m_activities->notify(Tone::Warning, QString::fromStdString(warning));
    }

    connect(m_workspace, &Workspace::pageRequested, this, &MainWindow::showPage);
    connect(m_workspace, &Workspace::correctionRequested, this,
            [this](const std::optional<Url>& url) { m_connector.edit(m_workspace->profile(), url); });
    connect(m_workspace, &Workspace::statusChanged, this, &MainWindow::showStatus);
    connect(m_workspace, &Workspace::alertsChanged, this,
            [this](PageId page, int count) { m_sidebar->setAlerts(static_cast<int>(page), count); });
    const MonitorFeed& monitor = m_workspace->monitor();
    connect(&monitor, &MonitorFeed::serverRead, m_header,
            [this, &monitor] { m_header->setServer(monitor.snapshot().server); });
    m_load->attach(session, monitor);

    showPage(m_page);
}

void MainWindow::closeWorkspace() {
    if (m_workspace != nullptr && !m_showsDemo) {
        m_workspace->saveLayout();
    }
    m_showsDemo = false;
    for (const PageInfo& page : allPages) {
        m_sidebar->setAlerts(static_cast<int>(page.id), 0);
    }
    delete std::exchange(m_workspace, nullptr);
}

void MainWindow::showCurrent() {
    const bool inLab = m_page == PageId::Lab;
    const bool connected = m_workspace != nullptr;
    const bool presenting = m_lab->isPresenting();
    m_edit->setEnabled(connected && !m_showsDemo);
    m_disconnect->setEnabled(connected);
    menuBar()->setHidden(presenting);
    m_sidebar->setVisible((connected || inLab) && !presenting);
    m_footer->setVisible((connected || inLab) && !presenting);
    m_header->setVisible(connected && !inLab);
    m_load->setVisible(!inLab);

    if (inLab) {
        m_centre->setCurrentWidget(m_lab);
        m_lab->setFocus();
    } else if (connected) {
        m_centre->setCurrentWidget(m_workspace);
        m_workspace->showPage(m_page);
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
}

Page* MainWindow::currentList() const {
    if (m_page == PageId::Lab) {
        return m_lab->drillPage();
    }
    return m_workspace == nullptr ? nullptr : m_workspace->currentPage();
}

void MainWindow::leaveLab() {
    if (m_page == PageId::Lab) {
        showPage(PageId::Overview);
    }
}

bool MainWindow::focusNextPrevChild(bool next) {
    return moveFocusWithin(*centralWidget(), next);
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
    if (!m_showsDemo && !m_lab->isPresenting()) {
        m_settings.setValue("geometry", saveGeometry());
    }
    closeWorkspace();
}

} // namespace herdlock::ui
