#include "ui/keys/key_loader.h"

#include <malloc.h>

namespace herdlock::ui {
namespace {

/// Shared by the views of one listing. After the last of them it hands their memory back, which would otherwise
/// stay in one thread's arena while the next listing grows in another's.
struct HeapTrim {
    HeapTrim() = default;
    Q_DISABLE_COPY_MOVE(HeapTrim)
    ~HeapTrim() { std::ignore = malloc_trim(0); }
};

struct KeptView {
    std::shared_ptr<const void> trim; ///< First, so that it goes last.
    KeyView view;
};

} // namespace

KeyLoader::KeyLoader(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, QThreadPool& pool)
    : m_session(std::move(session)), m_monitor(monitor), m_scanner(pool), m_arranger(pool) {
    m_scans->setPaused(true);
    scanRepeatedly();
}

void KeyLoader::setActive(bool active) {
    m_monitor.setSweepsYield(active && !m_lastScan);
    m_scans->setPaused(!active);
}

void KeyLoader::setRequest(KeyRequest request) {
    m_request = std::move(request);
    arrange(Cause::NewQuery);
}

void KeyLoader::rescan() {
    m_isScanning = true;
    *m_mustScan = true;
    m_scans->endRest();
}

void KeyLoader::scanRepeatedly() {
    m_scanner.start([this, session = m_session, scans = m_scans, mustScan = m_mustScan](Job& job) {
        std::optional<std::uint64_t>
            listedAt; // The changes that had been heard when the last whole listing began.
        // The first scan shows its rows as they come. A later one replaces them only when it is complete.
        ops::KeyScan scan{.progress = [&](const ops::KeyTable& partial) {
            job.post([this, partial] { takeTable(partial); });
        }};
        const auto scanOnce = [&](const std::stop_token& stop) -> Millis {
            const ops::LoadBudget& budget = session->budget();
            const auto changes =
                budget.hearsEveryChange ? std::optional(budget.changesHeard.load()) : std::nullopt;
            if (!mustScan->exchange(false) && changes && changes == listedAt) {
                return 1s;
            }
            job.post([this] { m_isScanning = true; });
            auto listing = listKeys(session->inspector(), *session->clock(), scan, stop);
            listedAt = listing && listing->summary.gaps.empty() ? changes : std::nullopt;
            if (listing) {
                scan.progress = nullptr;
            }
            job.post([this, listing = std::move(listing), trim = job.shareLarge(std::make_unique<HeapTrim>())] {
                takeListing(listing, trim);
            });
            return 5s;
        };
        scans->repeat(scanOnce, job.stopToken());
    });
}

void KeyLoader::takeListing(const Result<ops::KeyListing>& listing, std::shared_ptr<const void> trim) {
    m_isScanning = false;
    m_lastScan = {listing.map(&ops::KeyListing::summary), m_session->clock()->now()};
    m_trim = std::move(trim);
    takeTable(listing ? listing->table : m_table);
    m_monitor.setSweepsYield(false);
}

void KeyLoader::takeTable(ops::KeyTable table) {
    m_table = std::move(table);
    m_tableIsUnarranged = true;
    // New keys wait for a sort that is under way. Were they to supersede it, a fast scan would show nothing.
    if (!isArranging()) {
        arrange(Cause::NewKeys);
    }
}

std::function<bool(const ops::KeyRow&)> KeyLoader::filterByState() const {
    return [session = m_session, names = m_session->lockNames(), lockIndex = m_monitor.locksIn(*m_session),
            now = m_session->clock()->now(), state = m_request.state,
            selection = m_request.selection](const ops::KeyRow& row) {
        if (!selection.admits(row)) {
            return false;
        }
        switch (state) {
        case KeyRequest::State::Locked:
            return lockIndex->guarding(row.name) != nullptr;
        case KeyRequest::State::Due:
            return row.expiry && *row.expiry - now <= session->refreshWindowOf(row.name) &&
                   !names.mayBeLock(row.name);
        case KeyRequest::State::NoExpiry:
            return !row.expiry;
        case KeyRequest::State::Any:
            break;
        }
        return true;
    };
}

void KeyLoader::arrange(Cause cause) {
    m_tableIsUnarranged = false;
    ops::KeyQuery query = m_request.query;
    query.admits = filterByState();
    query.masks = m_session->masks();
    query.lockRank = [lockIndex = m_monitor.locksIn(*m_session)](std::string_view key) {
        const ops::LockReport* lock = lockIndex->guarding(key);
        return lock == nullptr ? INT_MAX : static_cast<int>(lock->verdict());
    };
    const auto work = [table = m_table, trim = m_trim, query, grouped = m_request.grouped](const Job& job) {
        KeyView view{table, arrangeKeys(table, query, job.stopToken())};
        if (grouped) {
            view.census =
                std::make_shared<const ops::KeyCensus>(ops::KeyCensus::of(table, view.order, job.stopToken()));
        }
        const auto kept = job.shareLarge(std::make_unique<KeptView>(trim, std::move(view)));
        return std::shared_ptr<const KeyView>(kept, &kept->view);
    };
    m_arranger.run(work, [this, cause](const std::shared_ptr<const KeyView>& view) {
        if (m_tableIsUnarranged) {
            arrange(Cause::NewKeys);
        }
        emit arranged(view, cause);
    });
}

} // namespace herdlock::ui
