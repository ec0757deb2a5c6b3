#include "ui/keys/key_loader.h"

#include "ops/keys/key_scan.h"
#include "ui/common/pace.h"

namespace herdlock::ui {

KeyLoader::KeyLoader(std::shared_ptr<ops::Session> session, const LockMonitor& locks, QThreadPool& pool)
    : m_session(std::move(session)), m_locks(locks), m_scanner(pool), m_arranger(pool) {
    m_nextScan.setSingleShot(true);
    m_nextScan.callOnTimeout(this, &KeyLoader::rescan);
}

void KeyLoader::setActive(bool active) {
    if (std::exchange(m_active, active) == active) {
        return;
    }
    m_nextScan.stop();
    if (active && !isScanning()) {
        m_nextScan.start(std::max(-m_session->clock()->since(m_scanDue), 0ms));
    }
}

void KeyLoader::setQuery(ops::KeyQuery query) {
    m_query = std::move(query);
    arrange(Cause::NewQuery);
}

void KeyLoader::rescan() {
    m_scanDue = {};
    if (!m_active || isScanning()) {
        return;
    }
    m_nextScan.stop();
    // The first scan shows its rows as they come. A later one replaces them only when it is complete.
    const auto work = [this, session = m_session, streaming = !m_tableIsWhole](Job& job) {
        ops::KeyScan scan;
        if (streaming) {
            scan.progress = [&](const ops::KeyTable& partial) {
                job.post([this, partial] { takeTable(partial); });
            };
        }
        return listKeys(session->inspector(), *session->clock(), scan, job.stopToken());
    };
    m_scanner.run(work, [this, started = m_session->clock()->now()](const Result<ops::KeyListing>& listing) {
        const Clock& clock = *m_session->clock();
        const Millis rest = listing ? restAfter(clock.since(started), 5s) : 5s;
        m_lastScan = {listing.map(&ops::KeyListing::summary), clock.now()};
        m_scanDue = clock.now() + rest;
        m_tableIsWhole |= listing.has_value();
        takeTable(listing ? listing->table : m_table);
        if (m_active) {
            m_nextScan.start(rest);
        }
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

void KeyLoader::arrange(Cause cause) {
    m_tableIsUnarranged = false;
    m_query.lockRank = [board = m_locks.board()](std::string_view key) {
        const ops::LockReport* lock = board->guarding(key);
        return lock == nullptr ? INT_MAX : static_cast<int>(lock->verdict());
    };
    const auto work = [table = m_table, query = m_query](const Job& job) {
        return std::make_shared<const KeyView>(KeyView{table, arrangeKeys(table, query, job.stopToken())});
    };
    m_arranger.run(work, [this, cause](const std::shared_ptr<const KeyView>& view) {
        if (m_tableIsUnarranged) {
            arrange(Cause::NewKeys);
        }
        emit arranged(view, cause);
    });
}

} // namespace herdlock::ui
