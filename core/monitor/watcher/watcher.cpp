#include "monitor/watcher/watcher.h"

#include "catalog/profiles/passwords.h"
#include "herdlock/store/either_stop.h"
#include "monitor/reports/prometheus.h"

namespace herdlock::ops {

Watcher::Watcher(Options options, std::optional<Webhook> webhook) : m_options(std::move(options)) {
    if (webhook) {
        m_alerter = std::make_unique<Alerter>(
            std::move(*webhook), m_options.home, m_options.clock,
            [this](const QString& warning) { later([this, warning] { m_options.onMessage(warning, true); }); });
    }
}

void Watcher::run(const std::stop_token& stop) {
    Clock& clock = *m_options.clock;
    auto alerting = m_alerter ? clock.start(std::bind_front(&Alerter::run, m_alerter.get())) : nullptr;
    for (Instant followDue; !stop.stop_requested(); clock.sleepFor(200ms, stop)) {
        if (clock.now() >= followDue) {
            followProfiles();
            followDue = clock.now() + 2s;
        }
        makeCalls();
    }
    // All at once, so that their timeouts do not add up.
    for (auto& [name, member] : m_members) {
        if (member.running) {
            member.running->stop.request_stop();
        }
    }
    m_members.clear();
    alerting.reset();
    makeCalls();
}

void Watcher::followProfiles() {
    const auto listed = m_options.profiles();
    for (auto member = m_members.begin(); member != m_members.end();) {
        const QString name = member->first;
        if (std::ranges::count(listed, name, &ProfileStore::Listed::name) > 0) {
            ++member;
            continue;
        }
        member = m_members.erase(member);
        m_options.onMessage(QObject::tr("No longer watching %1: its profile has gone.").arg(name), false);
        const std::scoped_lock lock(m_mutex);
        m_published.erase(name);
    }
    for (const auto& [name, profile] : listed) {
        follow(name, profile, m_members[name]);
    }
}

void Watcher::follow(const QString& name, const Result<Profile>& profile, Member& member) {
    const Instant now = m_options.clock->now();
    const bool isSettled = profile && member.saved && member.saved->connectsAs(*profile);
    if (isSettled && now < member.nextTry) {
        member.problem = member.nextTry == Instant::max() ? std::nullopt : member.problem;
        return;
    }
    const auto started = profile.and_then([&](const Profile& saved) {
        member.saved = saved;
        return start(name, saved, member);
    });
    // A password may reach the keychain later.
    if (started || profile) {
        member.nextTry = started ? Instant::max() : now + 30s;
    }
    const auto problem = started ? std::nullopt : std::optional(started.error());
    if (std::exchange(member.problem, problem) != problem && problem) {
        const QString meanwhile = member.running ? QObject::tr("%1 is still watched as it was before. %2")
                                                 : QObject::tr("%1 is not watched. %2");
        m_options.onMessage(meanwhile.arg(name, displayText(*problem)), true);
    }
    const std::scoped_lock lock(m_mutex);
    m_published.try_emplace(name);
}

Result<void> Watcher::start(const QString& name, const Profile& profile, Member& member) {
    Profile readOnly = profile;
    readOnly.readOnly = true;
    return m_options.open(readOnly).map([&](const std::shared_ptr<Session>& session) {
        const bool isChange = std::exchange(member.running, nullptr) != nullptr;
        {
            const std::scoped_lock lock(m_mutex);
            m_published[name] = {withoutPasswords(profile)};
        }
        session->recipes().reload();
        member.running = std::make_unique<Running>(session, std::make_unique<CacheMonitor>(*session));
        member.running->monitor->setDepth(m_options.depth);
        member.running->thread =
            m_options.clock->start([this, name, &running = *member.running](const std::stop_token& ended) {
                running.monitor->run(std::bind_front(&Watcher::take, this, name),
                                     EitherStop(ended, running.stop.get_token()).token(),
                                     m_options.alsoWatched);
            });
        m_options.onMessage(
            (isChange ? QObject::tr("Watching %1 by its changed profile.") : QObject::tr("Watching %1."))
                .arg(name),
            false);
    });
}

void Watcher::take(const QString& name, const std::shared_ptr<const CacheSnapshot>& snapshot) {
    if (m_alerter) {
        m_alerter->note(name, snapshot);
    }
    for (const Episode& change : snapshot->changes) {
        later([this, name, event = HistoryEvent::latestOf(change)] { m_options.onEvent(name, event); });
    }
    std::unique_lock lock(m_mutex);
    Published& published = m_published[name];
    const bool isFirst = !std::exchange(published.snapshot, snapshot);
    std::ranges::for_each(snapshot->justFinished, std::bind_front(&HoldHistograms::add, &published.holds));
    lock.unlock();
    for (const Episode& episode : isFirst ? snapshot->episodes : std::vector<Episode>()) {
        if (!episode.resolved && episode.opened < snapshot->taken) {
            later([this, name, episode] {
                m_options.onMessage(QObject::tr("Open on %1 since %2: %3")
                                        .arg(name, displayDateTime(episode.opened), episode.message),
                                    false);
            });
        }
    }
}

void Watcher::later(std::function<void()> call) {
    // Only if nobody reads what is printed.
    constexpr std::size_t mostCalls = 10'000;
    const std::scoped_lock lock(m_mutex);
    if (m_calls.size() < mostCalls) {
        m_calls.push_back(std::move(call));
    }
}

void Watcher::makeCalls() {
    std::unique_lock lock(m_mutex);
    const auto calls = std::exchange(m_calls, {});
    lock.unlock();
    for (const auto& call : calls) {
        call();
    }
}

std::vector<Profile> Watcher::caches() const {
    const std::scoped_lock lock(m_mutex);
    std::vector<Profile> profiles;
    for (const auto& [name, published] : m_published) {
        if (published.profile) {
            profiles.push_back(*published.profile);
        }
    }
    return profiles;
}

QStringList Watcher::metrics() const {
    std::unique_lock lock(m_mutex);
    const auto caches = m_published;
    lock.unlock();

    const Clock& clock = *m_options.clock;
    const auto seconds = [](Millis time) { return std::chrono::duration<double>(std::max(time, 0ms)).count(); };
    Metrics metrics;
    for (const auto& [name, published] : caches) {
        const auto& snapshot = published.snapshot;
        metrics.setCommonLabels({{"cache", name}});
        if (!snapshot) {
            addStatus(metrics, Finding::Severity::Unknown);
            continue;
        }
        addReport(metrics, HealthReport(snapshot, clock.now()));
        metrics.add("snapshot_age_seconds", "Time since the server's figures were last asked for.")
            .set(seconds(clock.wallNow() - snapshot->history->last().start));
        if (const auto sweep = snapshot->sweep()) {
            metrics.add("sweep_age_seconds", "Time since the last search for locks ended.")
                .set(seconds(clock.since(sweep->finished)));
        }
        published.holds.addTo(metrics);
    }
    metrics.setCommonLabels({});
    if (m_alerter) {
        const auto [waiting, failures] = m_alerter->status();
        metrics.add("webhook_waiting", "Alerts that have not been posted yet.").set(waiting);
        metrics.add("webhook_failures_total", "Posts that have failed.", "counter").set(failures);
    }
    return metrics.lines();
}

} // namespace herdlock::ops
