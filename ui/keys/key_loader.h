#pragma once

#include "ops/keys/key_census.h"
#include "ops/keys/key_order.h"
#include "ui/locks/lock_monitor.h"

namespace herdlock::ui {

/// A table of keys, and the rows of it to show.
struct KeyView {
    ops::KeyTable table{};
    std::vector<ops::RowId> order{};
    std::shared_ptr<const ops::KeyCensus> census{}; ///< Of those rows, if they were to be grouped.
};

/// Which keys the operator wants to see, and how.
struct KeyRequest {
    enum class State { Any, Locked, Due, NoExpiry };

    ops::KeyQuery query{};
    State state = State::Any;
    ops::KeySelection selection{};
    bool grouped = false;
};

/// Scans the keys again and again while it is active, and has workers sort and filter them.
class KeyLoader : public QObject {
    Q_OBJECT

public:
    struct Scan {
        Result<ScanSummary> summary;
        Instant finished;
    };
    enum class Cause { NewKeys, NewQuery };

    KeyLoader(std::shared_ptr<ops::Session> session, LockMonitor& locks, QThreadPool& pool);

    /// A page that nobody sees puts no load on the server.
    void setActive(bool active);
    void setRequest(KeyRequest request);
    void rescan();

    [[nodiscard]] bool isScanning() const { return m_scanner.isBusy(); }
    [[nodiscard]] bool isArranging() const { return m_arranger.isBusy(); }
    [[nodiscard]] ops::RowId keyCount() const { return m_table.size(); }
    /// Nothing during the first scan.
    [[nodiscard]] const std::optional<Scan>& lastScan() const { return m_lastScan; }

signals:
    void arranged(const std::shared_ptr<const herdlock::ui::KeyView>& view,
                  herdlock::ui::KeyLoader::Cause cause);

private:
    void takeTable(ops::KeyTable table);
    void arrange(Cause cause);
    [[nodiscard]] std::function<bool(const ops::KeyRow&)> filterByState() const;

    std::shared_ptr<ops::Session> m_session;
    LockMonitor& m_locks;
    std::shared_ptr<const void> m_trim;
    ops::KeyTable m_table;
    KeyRequest m_request;
    std::optional<Scan> m_lastScan;
    bool m_active = false;
    bool m_tableIsWhole = false;
    bool m_tableIsUnarranged = false;
    bool m_isDue = true;
    JobRunner m_scanner;
    JobRunner m_arranger;
    Chore m_scans{*m_session, Chore::Part::ShownPage};
};

} // namespace herdlock::ui
