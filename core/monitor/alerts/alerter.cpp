#include "monitor/alerts/alerter.h"

#include "catalog/profiles/cache_id.h"

namespace herdlock::ops {

Alerter::Alerter(Webhook webhook, const Home& home, std::shared_ptr<Clock> clock, Warn warn)
    : m_webhook(std::move(webhook)),
      m_folder(home.alerts()),
      m_clock(std::move(clock)),
      m_warn(std::move(warn)) {}

void Alerter::note(const QString& cache, const std::shared_ptr<const CacheSnapshot>& snapshot) {
    // A post can take seconds, and a snapshot is large.
    constexpr std::size_t mostSnapshots = 50;
    const Url& url = snapshot->url;
    const QString key = cacheIdOf(url) + (url.coversEveryDatabase() ? " *" : "");
    const std::scoped_lock lock(m_mutex);
    auto& [name, snapshots] = m_noted[key];
    name = cache;
    if (!snapshots.empty() && (snapshots.back()->changes.empty() || snapshots.size() == mostSnapshots)) {
        snapshots.pop_back();
    }
    snapshots.push_back(snapshot);
}

void Alerter::run(const std::stop_token& stop) {
    std::stop_source abandon;
    const auto timer = m_clock->start([&](const std::stop_token& ended) {
        while (m_clock->sleepFor(1h, stop)) {
        }
        m_clock->sleepFor(3s, ended);
        abandon.request_stop();
    });
    while (m_clock->sleepFor(200ms, stop)) {
        step(abandon.get_token());
    }
    takeNoted();
    saveWhatIsDue();
}

void Alerter::step(const std::stop_token& abandon) {
    takeNoted();
    saveWhatIsDue();
    postWhatIsDue(abandon);
    saveWhatIsDue();
    m_waiting = m_outbox.waiting().size();
}

void Alerter::takeNoted() {
    std::unique_lock lock(m_mutex);
    const auto noted = std::exchange(m_noted, {});
    lock.unlock();
    for (const auto& [key, each] : noted) {
        const QString path = m_folder + "/" + fileNameFor(m_webhook.fingerprint() + key) + ".json";
        Followed& cache = m_followed.try_emplace(key, path).first->second;
        if (!claim(cache, each.name) || !cache.tracker) {
            continue;
        }
        EpisodeTracker& tracker = *cache.tracker;
        for (const auto& snapshot : each.snapshots) {
            QStringList hosts;
            std::ranges::transform(snapshot->url.endpoints, std::back_inserter(hosts),
                                   [](const Endpoint& host) { return QString::fromStdString(host.name()); });
            for (const Episode& change : tracker.update(snapshot->look())) {
                if (isAtLeast(change.severity, Finding::Severity::Warning)) {
                    enqueue(cache, Alert::of(each.name, HistoryEvent::latestOf(change), hosts));
                }
            }
        }
    }
}

bool Alerter::claim(Followed& cache, const QString& name) {
    if (cache.tracker) {
        return true;
    }
    if (!cache.file.claim()) {
        if (!std::exchange(cache.hasWarned, true)) {
            m_warn(
                QObject::tr("another watcher posts to this webhook for %1. This one takes over when that ends.")
                    .arg(name));
        }
        return false;
    }
    auto content = cache.file.load();
    cache.isReadable = content.has_value();
    cache.hasWarned = false;
    if (!content) {
        m_warn(QObject::tr("%1 It is left as it is, so what is open on %2 is posted again at each start.")
                   .arg(displayText(content.error()), name));
        content = AlertFile::Content();
    }
    cache.tracker.emplace(content->episodes);
    for (Alert& alert : content->waiting) {
        enqueue(cache, std::move(alert));
    }
    return true;
}

void Alerter::enqueue(Followed& cache, Alert alert) {
    cache.waiting.insert(alert.id);
    cache.saveDue = {};
    if (!m_outbox.add(std::move(alert), m_clock->now()) && !std::exchange(m_hasDropped, true)) {
        m_warn(QObject::tr("%L1 alerts are waiting for the webhook, so the oldest are dropped.")
                   .arg(Outbox::capacity));
    }
}

void Alerter::postWhatIsDue(const std::stop_token& abandon) {
    const std::vector<Alert> alerts = m_outbox.due(m_clock->now());
    if (alerts.empty()) {
        return;
    }
    if (const auto posted = m_webhook.post(messageOf(alerts), abandon); !posted) {
        ++m_failures;
        m_warn(
            QObject::tr("the webhook took no message. %1 The next try is in %2.")
                .arg(displayText(posted.error()), displayText(m_outbox.noteFailure(alerts, m_clock->now()))));
        return;
    }
    m_hasDropped = false;
    m_outbox.notePosted(alerts, m_clock->now());
    for (auto& [key, cache] : m_followed) {
        if (std::ranges::any_of(alerts,
                                [&ids = cache.waiting](const Alert& each) { return ids.contains(each.id); })) {
            cache.saveDue = {};
        }
    }
}

void Alerter::saveWhatIsDue() {
    for (auto& [key, cache] : m_followed) {
        if (!cache.tracker || m_clock->now() < cache.saveDue) {
            continue;
        }
        AlertFile::Content content{cache.tracker->current()};
        const QSet<QString> ids = std::exchange(cache.waiting, {});
        for (const Alert& alert : m_outbox.waiting()) {
            if (ids.contains(alert.id)) {
                cache.waiting.insert(content.waiting.emplace_back(alert).id);
            }
        }
        const auto saved = cache.isReadable ? cache.file.save(content) : Result<void>();
        if (!saved && !cache.hasWarned) {
            m_warn(
                QObject::tr("%1 Alerts go on, but a restart may repeat some.").arg(displayText(saved.error())));
        }
        cache.hasWarned = !saved;
        // Meanwhile only the time changes at which each open finding was last seen.
        cache.saveDue = saved && content.episodes.empty() ? Instant::max() : m_clock->now() + 30s;
    }
}

} // namespace herdlock::ops
