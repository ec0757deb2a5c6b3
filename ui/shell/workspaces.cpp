#include "ui/shell/workspaces.h"

namespace herdlock::ui {

Workspaces::Workspaces(QStackedWidget& stack, Fleets& fleets, ActivityList& activities, QSettings& settings,
                       QThreadPool& pool)
    : m_stack(stack), m_fleets(fleets), m_activities(activities), m_settings(settings), m_pool(pool) {
    connect(&fleets, &Fleets::membersChanged, this, &Workspaces::dropUnmonitored);
}

bool Workspaces::isConnectedTo(const std::shared_ptr<ops::Session>& session) const {
    return m_connected != nullptr && m_connected->monitor().session() == session;
}

QString Workspaces::title() const {
    if (inDrill()) {
        return tr("Drill");
    }
    return m_connected == nullptr ? QString() : m_connected->profile().title();
}

void Workspaces::showPage(PageId page) {
    m_stack.setCurrentWidget(inDrill() ? static_cast<QWidget*>(m_drill) : m_connected);
    shown()->showPage(page);
}

void Workspaces::open(const std::shared_ptr<ops::Session>& session) {
    endDrill();
    if (isConnectedTo(session)) {
        return;
    }
    close();
    const auto monitor = m_fleets.shown().open(session);
    const auto hidden =
        std::ranges::find(m_hidden, session, [](const Workspace* each) { return each->monitor().session(); });
    if (hidden == m_hidden.end()) {
        m_connected = newWorkspace(monitor);
    } else {
        m_connected = *hidden;
        m_hidden.erase(hidden);
    }
}

Workspace* Workspaces::newWorkspace(const std::shared_ptr<MonitorFeed>& monitor) {
    auto* workspace = new Workspace(monitor, m_activities, m_warmRuns, m_settings, m_pool);
    m_stack.addWidget(workspace);
    connect(workspace, &Workspace::pageRequested, this, &Workspaces::pageRequested);
    connect(workspace, &Workspace::correctionRequested, this, [this, workspace](const std::optional<Url>& url) {
        emit correctionRequested(workspace->profile(), url);
    });
    connect(workspace, &Workspace::statusChanged, this, [this, workspace] {
        if (workspace == m_connected) {
            emit statusChanged();
        }
    });
    return workspace;
}

void Workspaces::close() {
    if (m_connected == nullptr) {
        return;
    }
    // The demo leaves no trace, not even a window size.
    if (!m_fleets.showsDemo()) {
        m_connected->saveLayout();
    }
    m_hidden.push_back(std::exchange(m_connected, nullptr));
    dropUnmonitored();
}

void Workspaces::dropUnmonitored() {
    for (Workspace* workspace : std::exchange(m_hidden, {})) {
        if (m_fleets.keeps(workspace->monitor())) {
            m_hidden.push_back(workspace);
        } else {
            delete workspace;
        }
    }
}

void Workspaces::startDrill(const std::shared_ptr<ops::lab::Drill>& drill) {
    endDrill();
    m_drill = new DrillView(drill, m_activities, m_settings, m_pool);
    m_stack.addWidget(m_drill);
    connect(&m_drill->workspace(), &Workspace::pageRequested, this, &Workspaces::pageRequested);
    connect(&m_drill->workspace(), &Workspace::statusChanged, this, &Workspaces::statusChanged);
    connect(m_drill, &DrillView::anotherRequested, this, &Workspaces::anotherDrillRequested);
    connect(m_drill, &DrillView::left, this, [this] { emit pageRequested(PageId::Lab); });
}

void Workspaces::endDrill() {
    DrillView* ended = std::exchange(m_drill, nullptr);
    if (ended == nullptr) {
        return;
    }
    // No drill starts during a write, so all that run are the drill's.
    m_activities.cancelAll();
    m_activities.dismissFinished();
    m_stack.removeWidget(ended);
    ended->disconnect(this);
    ended->workspace().disconnect(this);
    ended->deleteLater();
}

void Workspaces::deleteAll() {
    delete std::exchange(m_drill, nullptr);
    delete std::exchange(m_connected, nullptr);
    qDeleteAll(std::exchange(m_hidden, {}));
}

} // namespace herdlock::ui
