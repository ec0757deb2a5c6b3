#pragma once

#include "ui/common/theme.h"
#include "ui/fleet/fleet_page.h"
#include "ui/lab/lab_page.h"
#include "ui/profiles/welcome_page.h"
#include "ui/shell/header.h"
#include "ui/shell/load_meter.h"
#include "ui/shell/private_settings.h"
#include "ui/shell/sidebar.h"
#include "ui/shell/workspaces.h"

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
    /// The welcome page, or All caches if any is monitored in the background.
    void showStart();
    /// Without a page, it opens on All caches.
    void startDemo(std::optional<PageId> page);

protected:
    bool focusNextPrevChild(bool next) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void buildFrame();
    void buildMenus();
    void buildThemeMenu(QMenu& menu);
    void openPalette(const QAction& opener);
    /// As the operator does. A page of one cache needs one to be picked first.
    void choosePage(PageId page);
    void showWorkspace(const std::shared_ptr<ops::Session>& session);
    void followDemo();
    void offerAllCaches();
    void showAlerts();
    /// Shows the lab, the workspace or the welcome page, with the frame that goes with it.
    void showCurrent();
    void showStatus();
    void leaveLab();
    /// Null where there is no list.
    [[nodiscard]] Page* currentList() const;
    void returnFocusToList();

    PrivateSettings m_settings;
    Theme m_theme;
    Connector m_connector;
    Fleets m_fleets;
    PageId m_page = PageId::Overview;
    PageId m_cachePage = PageId::Overview; ///< The last that was of one cache.
    std::optional<PageId> m_demoPage;
    QList<QAction*> m_openers; ///< Of another connection.
    QAction* m_edit = nullptr;
    QAction* m_disconnect = nullptr;
    Sidebar* m_sidebar = new Sidebar;
    Header* m_header = new Header(m_connector);
    QStackedWidget* m_centre = new QStackedWidget;
    WelcomePage* m_welcome = new WelcomePage(m_connector);
    FleetPage* m_caches = new FleetPage(m_connector, m_fleets.saved());
    ActivityList* m_activities;
    Workspaces m_workspaces;
    LabPage* m_lab;
    QFrame* m_footer = newFrame("footer");
    ElidedLabel* m_status = new ElidedLabel("small");
    LoadMeter* m_load = new LoadMeter(m_settings.value("loadLimit").toInt());
};

} // namespace herdlock::ui
