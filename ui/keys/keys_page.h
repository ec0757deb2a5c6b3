#pragma once

#include "ui/actions/activity_list.h"
#include "ui/common/page.h"
#include "ui/keys/key_detail.h"
#include "ui/keys/key_model.h"
#include "ui/warming/key_supply.h"

namespace herdlock::ui {

class KeysPage : public Page {
    Q_OBJECT

public:
    KeysPage(std::shared_ptr<ops::Session> session, const LockMonitor& locks, ActivityList& activities,
             QThreadPool& pool);

    [[nodiscard]] QString status() const override;
    void refresh() override;
    /// Opens a key whether or not it is listed.
    void reveal(const std::string& key);

signals:
    void lockRequested(const std::string& lock);
    void recipeRequested(const QString& name);
    void warmRequested(const herdlock::ui::KeySupply& keys);

private:
    void createActions(ActivityList& activities, QThreadPool& pool);
    void openKey(const std::string& key);
    void updateActions();
    void requestWarming();
    void applyQuery();
    void takeView(const std::shared_ptr<const KeyView>& view, KeyLoader::Cause cause);
    void showWaitingView();
    void showEmptiness();
    void tick();
    void correctVisibleRows();

    void showEvent(QShowEvent* /*event*/) override { tick(); }
    void hideEvent(QHideEvent* /*event*/) override { m_loader.setActive(false); }

    std::shared_ptr<ops::Session> m_session;
    const LockMonitor& m_locks;
    KeyLoader m_loader;
    std::shared_ptr<const KeyView> m_waiting; ///< Held back while the operator is picking.
    JobRunner m_corrector;
    QTimer m_ticker;
    KeyModel* m_model;
    LiveTable* m_table;
    KeyDetail* m_detail = nullptr;
    QAction* m_regenerate = nullptr;
    QAction* m_invalidate = nullptr;
    QAction* m_warm = nullptr;
};

} // namespace herdlock::ui
