#include "ui/keys/key_loader.h"

#include "ops/keys/key_scan.h"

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

KeyLoader::KeyLoader(std::shared_ptr<ops::Session> session, LockMonitor& locks, QThreadPool& pool)
    : m_session(std::move(session)), m_locks(locks), m_scanner(pool), m_arranger(pool) {
    connect(&m_scans, &Chore::due, this, &KeyLoader::rescan);
}

void KeyLoader::setActive(bool active) {
    m_active = active;
    if (!active) {
        m_locks.setGivingWay(false);
    }
    if (m_isDue) {
        rescan();
    }
}

void KeyLoader::setRequest(KeyRequest request) {
    m_request = std::move(request);
    arrange(Cause::NewQuery);
}

void KeyLoader::rescan() {
    m_isDue = !m_active;
    if (!m_active || isScanning()) {
        return;
    }
    m_scans.begin();
    m_locks.setGivingWay(!m_lastScan);
    // The first scan shows its rows as they come. A later one replaces them only when it is complete.
    const auto work = [this, session = m_session, streaming = !m_tableIsWhole](Job& job) {
        ops::KeyScan scan;
        if (streaming) {
            scan.progress = [&](const ops::KeyTable& partial) {
                job.post([this, partial] { takeTable(partial); });
            };
        }
        return std::pair(listKeys(session->inspector(), *session->clock(), scan, job.stopToken()),
                         job.shareLarge(std::make_unique<HeapTrim>()));
    };
    m_scanner.run(work, [this](const auto& scanned) {
        const auto& [listing, trim] = scanned;
        m_lastScan = {listing.map(&ops::KeyListing::summary), m_session->clock()->now()};
        m_tableIsWhole |= listing.has_value();
        m_trim = trim;
        takeTable(listing ? listing->table : m_table);
        m_scans.end(5s);
        m_locks.setGivingWay(false);
    });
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
    return [session = m_session, names = m_session->lockNames(), board = m_locks.board(),
            now = m_session->clock()->now(), state = m_request.state,
            selection = m_request.selection](const ops::KeyRow& row) {
        if (!selection.admits(row)) {
            return false;
        }
        switch (state) {
        case KeyRequest::State::Locked:
            return board->guarding(row.name) != nullptr;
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
    query.lockRank = [board = m_locks.board()](std::string_view key) {
        const ops::LockReport* lock = board->guarding(key);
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
