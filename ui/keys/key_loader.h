#pragma once

#include "catalog/keys/key_census.h"
#include "catalog/keys/key_order.h"
#include "monitor/queries/key_scan.h"
#include "ui/monitor/monitor_feed.h"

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

    KeyLoader(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, QThreadPool& pool);

    /// A page that nobody sees puts no load on the server.
    void setActive(bool active);
    void setRequest(KeyRequest request);
    void rescan();

    [[nodiscard]] bool isScanning() const { return m_isScanning; }
    [[nodiscard]] bool isArranging() const { return m_arranger.isBusy(); }
    [[nodiscard]] ops::RowId keyCount() const { return m_table.size(); }
    /// Nothing during the first scan.
    [[nodiscard]] const std::optional<Scan>& lastScan() const { return m_lastScan; }

signals:
    void arranged(const std::shared_ptr<const herdlock::ui::KeyView>& view,
                  herdlock::ui::KeyLoader::Cause cause);

private:
    void scanRepeatedly();
    void takeListing(const Result<ops::KeyListing>& listing, std::shared_ptr<const void> trim);
    void takeTable(ops::KeyTable table);
    void arrange(Cause cause);
    [[nodiscard]] std::function<bool(const ops::KeyRow&)> filterByState() const;

    std::shared_ptr<ops::Session> m_session;
    MonitorFeed& m_monitor;
    std::shared_ptr<const void> m_trim;
    ops::KeyTable m_table;
    KeyRequest m_request;
    std::optional<Scan> m_lastScan;
    bool m_isScanning = true;
    bool m_tableIsUnarranged = false;
    std::shared_ptr<std::atomic<bool>> m_mustScan =
        std::make_shared<std::atomic<bool>>(); ///< Even if nothing has changed.
    JobRunner m_scanner;
    JobRunner m_arranger;
    std::shared_ptr<ops::PacedTask> m_scans =
        std::make_shared<ops::PacedTask>(*m_session, ops::PacedTask::Part::ShownPage);
};

} // namespace herdlock::ui
