#pragma once

#include "ui/actions/activity_list.h"
#include "ui/actions/key_supply.h"
#include "ui/common/list_page.h"
#include "ui/common/segments.h"
#include "ui/keys/family_detail.h"
#include "ui/keys/key_actions.h"
#include "ui/keys/key_model.h"
#include "ui/keys/watch_table.h"

namespace herdlock::ui {

/// The keys in three views: one by one, by family, and those that are watched.
class KeysPage : public ListPage {
    Q_OBJECT

public:
    KeysPage(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, ActivityList& activities,
             QThreadPool& pool, QWidget* parent);

    [[nodiscard]] QString status() const override;
    void refresh() override;
    /// Opens a key whether or not it is listed.
    void reveal(const std::string& key);
    /// The same for a name as it is typed or shown, with its escapes and masks.
    void revealTyped(const QString& typed);
    void list(const ops::KeySelection& selection);
    void showFamilies() { m_views->choose(Families); }

signals:
    void databaseRequested(std::uint32_t database);
    void lockRequested(const std::string& lock);
    void recipeRequested(const QString& name);
    void warmRequested(const herdlock::ui::KeySupply& keys);

private:
    enum View { Keys, Families, Watched };

    void createActions();
    void arrangeParts(ActivityList& activities);
    void connectParts(ActivityList& activities);
    void switchView();
    void takeTypedName();
    void openKey(const std::string& key);
    void narrowTo(const ops::KeySelection& selection);
    void updateActions();
    [[nodiscard]] KeySupply listedKeys();
    void applyRequest();
    void takeView(const std::shared_ptr<const KeyView>& view, KeyLoader::Cause cause);
    void showWaitingView();
    void showOtherViews();
    void showFamily();
    void showEmptiness();
    void tick();
    void correctVisibleRows();

    void showEvent(QShowEvent* /*event*/) override { tick(); }
    void hideEvent(QHideEvent* /*event*/) override { m_loader.setActive(false); }

    std::shared_ptr<ops::Session> m_session;
    MonitorFeed& m_monitor;
    KeyLoader m_loader;
    std::shared_ptr<const KeyView> m_waiting; ///< Held back while the operator is picking.
    bool m_queryHasChanged = false;           ///< Since the rows that are shown.
    ops::KeySelection m_selection;
    JobRunner m_corrector;
    JobRunner m_unmasker;
    QTimer m_ticker;
    QTimer m_growing; ///< Runs while the table makes room for the waiting view.
    KeyModel* m_model;
    LiveTable* m_table;
    KeyActions* m_actions;
    KeyDetail* m_detail;
    QAction* m_warm = new QAction(this);
    QAction* m_listFamily = new QAction(tr("List these keys"), this);
    FamilyTable* m_families = new FamilyTable;
    FamilyDetail* m_familyDetail = nullptr;
    WatchTable* m_watched = new WatchTable;
    QStackedWidget* m_details = new QStackedWidget;
    Segments* m_views = new Segments(
        {{tr("Keys"), "allKeys"}, {tr("Families"), "families"}, {tr("Watched"), "watched"}}, "tab");
    QComboBox* m_state = new QComboBox;
    Banner* m_narrowed = new Banner;
};

} // namespace herdlock::ui
