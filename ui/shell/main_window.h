#pragma once

#include "ui/common/theme.h"
#include "ui/lab/lab_page.h"
#include "ui/profiles/welcome_page.h"
#include "ui/shell/header.h"
#include "ui/shell/load_meter.h"
#include "ui/shell/private_settings.h"
#include "ui/shell/sidebar.h"
#include "ui/shell/workspace.h"

#include <QMainWindow>

namespace herdlock::ui {

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `pool` must outlive the window.
    MainWindow(const ops::Home& home, QThreadPool& pool);
    ~MainWindow() override;

    Connector& connector() { return m_connector; }
    /// Now, or once a connection is open. The lab needs none.
    void showPage(PageId page);
    void showWelcome();

protected:
    bool focusNextPrevChild(bool next) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void buildFrame();
    void buildMenus();
    void buildThemeMenu(QMenu& menu);
    void showWorkspace(const std::shared_ptr<ops::Session>& session);
    void closeWorkspace();
    /// Shows the lab, the workspace or the welcome page, with the frame that goes with it.
    void showCurrent();
    void showStatus();
    void leaveLab();
    /// Null where there is no list.
    [[nodiscard]] Page* currentList() const;

    QThreadPool& m_pool;
    PrivateSettings m_settings;
    Theme m_theme;
    Connector m_connector;
    std::map<QString, std::optional<WarmTicket>>
        m_warmRuns; ///< For each connection, because a run outlives its page.
    PageId m_page = PageId::Overview;
    bool m_showsDemo = false; ///< The demo leaves no trace, not even a window size.
    QAction* m_edit = nullptr;
    QAction* m_disconnect = nullptr;
    Sidebar* m_sidebar = new Sidebar;
    Header* m_header = new Header(m_connector);
    QStackedWidget* m_centre = new QStackedWidget;
    WelcomePage* m_welcome = new WelcomePage(m_connector);
    Workspace* m_workspace = nullptr;
    ActivityList* m_activities = new ActivityList(m_pool);
    LabPage* m_lab = new LabPage(*m_activities, m_pool);
    QFrame* m_footer = newFrame("footer");
    ElidedLabel* m_status = new ElidedLabel("small");
    LoadMeter* m_load = new LoadMeter(m_settings.value("loadLimit").toInt());
};

} // namespace herdlock::ui
