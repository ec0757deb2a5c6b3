#include "ui/monitor/monitor_feed.h"

#include "monitor/engine/watching.h"

namespace herdlock::ui {

MonitorFeed::MonitorFeed(std::shared_ptr<ops::Session> session, QThreadPool& pool)
    : m_session(std::move(session)), m_pool(pool), m_runner(pool), m_follower(pool) {
    // The job holds the session too, because the monitor only refers to it.
    m_runner.start([this, &pool, session = m_session, monitor = m_monitor](Job& job) {
        using Shared = std::shared_ptr<const ops::CacheSnapshot>;
        const auto pass = [&](const Shared& snapshot) {
            const Shared large(job.shareLarge(std::make_unique<Shared>(snapshot)), snapshot.get());
            job.post([this, large] { take(large); });
        };
        // However many caches are monitored, the pool keeps its threads for work that ends.
        pool.releaseThread();
        monitor->run(pass, job.stopToken());
        pool.reserveThread();
    });
}

void MonitorFeed::take(std::shared_ptr<const ops::CacheSnapshot> snapshot) {
    m_snapshot = std::move(snapshot);
    switch (m_snapshot->renewed) {
    case ops::CacheSnapshot::Part::Server:
        emit serverRead();
        break;
    case ops::CacheSnapshot::Part::Locks:
        emit locksRead();
        break;
    case ops::CacheSnapshot::Part::WatchedKeys:
        emit watchedKeysRead();
        break;
    }
    emit updated();
}

void MonitorFeed::follow(std::uint32_t database, const std::string& lock) {
    m_follower.start([session = inDatabase(m_session, database), monitor = m_monitor, lock](const Job& job) {
        const auto name = session->unmasked(lock, job.stopToken());
        if (auto found = session->locks().look(name ? *name : lock); presentIn(found) != nullptr) {
            monitor->refreshLocks();
        }
    });
}

void MonitorFeed::setWatched(std::uint32_t database, const std::string& key, bool watched) {
    // A runner of its own, so that a second change does not supersede the first.
    auto* writer = new JobRunner(m_pool, this);
    const auto save = [session = inDatabase(m_session, database), key, watched](Job&) {
        return watched ? startWatching(*session, key) : session->watchList().remove(key);
    };
    writer->run(save, [this, writer](const Result<void>& saved) {
        writer->deleteLater();
        if (saved) {
            m_monitor->refreshWatched();
        } else {
            emit watchRefused(ops::displayText(saved.error()));
        }
    });
}

} // namespace herdlock::ui
