#pragma once

#include "ui/shell/drill_view.h"
#include "ui/shell/fleets.h"

namespace herdlock::ui {

/// Decides whose pages the window shows: a drill's, or else those of the open connection. It keeps the pages
/// of each cache that is monitored in the background, hidden, as the operator left them.
class Workspaces : public QObject {
    Q_OBJECT

public:
    /// Each workspace becomes a page of `stack`.
    Workspaces(QStackedWidget& stack, Fleets& fleets, ActivityList& activities, QSettings& settings,
               QThreadPool& pool);

    /// That of the open connection, also during a drill. Null without one.
    [[nodiscard]] Workspace* connected() const { return m_connected; }
    /// Null without a drill or a connection.
    [[nodiscard]] Workspace* shown() const { return m_drill == nullptr ? m_connected : &m_drill->workspace(); }
    [[nodiscard]] bool inDrill() const { return m_drill != nullptr; }
    [[nodiscard]] bool isConnectedTo(const std::shared_ptr<ops::Session>& session) const;
    [[nodiscard]] QString title() const;

    /// Needs one to be shown.
    void showPage(PageId page);
    void open(const std::shared_ptr<ops::Session>& session);
    void close();
    void startDrill(const std::shared_ptr<ops::lab::Drill>& drill);
    void endDrill();
    void deleteAll();

signals:
    void pageRequested(herdlock::ui::PageId page);
    void correctionRequested(const herdlock::ops::Profile& profile, const std::optional<herdlock::Url>& url);
    void anotherDrillRequested();
    void statusChanged();

private:
    Workspace* newWorkspace(const std::shared_ptr<MonitorFeed>& monitor);
    void dropUnmonitored();

    QStackedWidget& m_stack;
    Fleets& m_fleets;
    ActivityList& m_activities;
    QSettings& m_settings;
    QThreadPool& m_pool;
    WarmRuns m_warmRuns;
    Workspace* m_connected = nullptr;
    DrillView* m_drill = nullptr;
    std::vector<Workspace*> m_hidden;
};

} // namespace herdlock::ui
