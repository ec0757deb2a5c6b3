#pragma once

#include "ui/common/live_model.h"
#include "ui/keys/key_loader.h"
#include "ui/monitor/monitor_feed.h"

namespace herdlock::ui {

/// Draws straight from the packed table: nothing here grows with the number of keys.
class KeyModel : public LiveModel {
    Q_OBJECT

public:
    /// Newer than the scan, for the rows on screen. Nothing means that the key has gone.
    using Corrections = std::map<std::string, std::optional<ops::KeyRow>, std::less<>>;

    KeyModel(std::shared_ptr<ops::Session> session, QObject* parent);

    void setView(std::shared_ptr<const KeyView> view);
    void setCorrections(Corrections corrections) { m_corrections = std::move(corrections); }
    void setLocks(std::shared_ptr<const ops::LockIndex> locks) { m_locks = std::move(locks); }

    [[nodiscard]] const std::shared_ptr<const KeyView>& view() const { return m_view; }
    [[nodiscard]] ops::RowId keyCount() const { return m_view->table.size(); }
    [[nodiscard]] std::string nameAt(int row) const override { return std::string(scanned(row).name); }
    [[nodiscard]] std::optional<int> rowOf(const std::string& name) const override;

protected:
    [[nodiscard]] Cell cellAt(int row, int column) const override;

private:
    [[nodiscard]] ops::KeyRow scanned(int row) const {
        return m_view->table.row(m_view->order[static_cast<std::size_t>(row)]);
    }
    [[nodiscard]] Cell lockStateOf(std::string_view key) const;

    std::shared_ptr<ops::Session> m_session;
    std::shared_ptr<const KeyView> m_view = std::make_shared<KeyView>();
    std::shared_ptr<const ops::LockIndex> m_locks = std::make_shared<ops::LockIndex>();
    Corrections m_corrections;
};

} // namespace herdlock::ui
