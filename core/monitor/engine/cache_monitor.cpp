#include "monitor/engine/cache_monitor.h"

#include "diagnosis/health/examination.h"
#include "monitor/engine/sweep_result.h"
#include "monitor/engine/watching.h"

namespace herdlock::ops {
namespace {

using Part = CacheSnapshot::Part;

QString noEventYet() {
    return QObject::tr("No keyspace notification has come yet.");
}

/// How long it takes to settle the locks that up to 30 s more of watching would. Nothing if there are none.
std::optional<Millis> timeToSettleAll(const LockSnapshot& snapshot) {
    std::optional<Millis> longest;
    for (const LockReport& lock : snapshot.locks) {
        if (const auto time = timeToSettle(lock.evidence); time && *time <= 30s && needsForce(lock.verdict())) {
            longest = std::max(longest, time);
        }
    }
    return longest;
}

} // namespace

CacheMonitor::CacheMonitor(Session& session)
    : m_session(session),
      m_loads{{m_clock.now(), session.inspector().load()}},
      m_snapshot(std::make_shared<CacheSnapshot>(CacheSnapshot{
          .history = std::make_shared<HealthHistory>(session.profile().url), .whyNoEvents = noEventYet()})),
      m_whyNoEvents(noEventYet()) {}

void CacheMonitor::run(Listener listener, const std::stop_token& stop) {
    m_listener = std::move(listener);
    const auto start = [&](PacedTask& task, PacedTask::Work work) {
        return m_clock.start(
            [&task, stop, work = std::move(work)](const std::stop_token&) { task.repeat(work, stop); });
    };
    const std::array threads{
        start(m_sweeps, [this](const std::stop_token& token) { return sweep(token, true); }),
        start(m_polls, [this](const std::stop_token&) { return pollLocks(); }),
        start(m_watchListReads, [this](const std::stop_token&) { return readWatched({}); }),
        start(m_events, std::bind_front(&CacheMonitor::listen, this))};
    m_statistics.repeat([this](const std::stop_token&) { return readServer(); }, stop);
}

std::shared_ptr<const CacheSnapshot> CacheMonitor::observe(const Observation& observation, Listener listener) {
    m_listener = std::move(listener);
    // A cache that is down would otherwise cost a timeout for each reading.
    if (const auto server = observation.locksOnly ? ServerInfo() : m_session.inspector().describe(); !server) {
        publish(Part::Locks, [&](CacheSnapshot& next) {
            next.sweep = {failure(server), m_clock.now()};
            next.forecast = failure(server);
        });
        recordServer(server);
        return snapshot();
    }
    sweep({}, !observation.locksOnly);
    const auto look = [&] {
        if (observation.locksOnly) {
            pollLocks();
            return !snapshot()->locks->snapshot().locks.empty();
        }
        readWatched(observation.alsoWatched);
        pollLocks();
        readServer();
        return snapshot()->server.has_value();
    };
    repeatFor(m_session, observation.time, look);
    const auto timeToSettle = [this] { return timeToSettleAll(snapshot()->locks->snapshot()); };
    if (const auto time = timeToSettle(); time && observation.settles && snapshot()->server) {
        repeatFor(m_session, *time + 1ms, [&] { return look() && timeToSettle(); });
    }
    return snapshot();
}

std::shared_ptr<const CacheSnapshot> CacheMonitor::snapshot() const {
    const std::scoped_lock lock(m_mutex);
    return m_snapshot;
}

void CacheMonitor::refresh() {
    m_forecastDue = Instant();
    m_events.endRest();
    m_polls.runAgain();
    // A sweep that is under way is nearer its end than a new one.
    m_sweeps.endRest();
}

void CacheMonitor::setDepth(LockTracker::Depth depth) {
    m_depth = depth;
    m_sweeps.interrupt();
    m_sweeps.endRest();
}

void CacheMonitor::setSweepsYield(bool yields) {
    const bool pauses = yields && m_session.inspector().listsOneAtATime();
    m_sweeps.setPaused(pauses);
    if (pauses) {
        m_sweeps.interrupt();
    }
}

Millis CacheMonitor::readServer() {
    recordServer(m_session.inspector().describe());
    return 1s;
}

void CacheMonitor::recordServer(const Result<ServerInfo>& server) {
    const LoadRate load = measureLoad();
    publish(Part::Server, [&](CacheSnapshot& next) {
        const auto& locks = next.locks->snapshot().locks;
        const bool foundAll = next.sweep && next.sweep->summary && next.unreadable.empty();
        auto history = std::make_shared<HealthHistory>(*next.history);
        history->add(
            server, server && (foundAll || !locks.empty()) ? std::optional(countVerdicts(locks)) : std::nullopt,
            m_clock);
        next.history = std::move(history);
        next.server = server;
        next.load = load;
    });
}

LoadRate CacheMonitor::measureLoad() {
    const auto [then, sentThen] = m_loads.front();
    const auto [now, sent] = m_loads.emplace_back(m_clock.now(), m_session.inspector().load());
    if (now - then > 10s) {
        m_loads.pop_front();
    }
    const auto span = std::max<std::chrono::duration<double>>(now - then, 1s);
    return {qRound(static_cast<double>(sent.commands - sentThen.commands) / span.count()),
            std::min((sent.busy - sentThen.busy) / span, 1.0)};
}

// Now and then a sweep also gives an expiry forecast, so that this costs no pass of its own.
Millis CacheMonitor::sweep(const std::stop_token& stop, bool mayForecast) {
    m_session.recipes().reload();
    m_session.conventions().reload();
    const bool forecasts = mayForecast && m_clock.now() >= m_forecastDue.load();
    if (forecasts) {
        m_forecastDue = m_clock.now() + 15s;
    }
    auto [summary, forecast] = forecasts ? SweepResult::take(m_session, m_depth, stop)
                                         : SweepResult{m_session.locks().sweep(m_depth, stop)};
    if (forecasts && (!forecast || stop.stop_requested())) {
        m_forecastDue = Instant();
    }
    const Millis rest = !summary && summary.error().code == ErrorCode::Forbidden ? 30s : 1s;
    if (!stop.stop_requested()) {
        const std::scoped_lock lock(m_mutex);
        if (forecasts) {
            m_forecast = std::move(forecast);
        }
        if (!std::exchange(m_lastSweep, CacheSnapshot::Sweep{std::move(summary), m_clock.now()})) {
            m_polls.runAgain();
        }
    }
    return rest;
}

Millis CacheMonitor::pollLocks() {
    std::unique_lock lock(m_mutex);
    const auto swept = m_lastSweep;
    lock.unlock();
    const auto locks = std::make_shared<const LockIndex>(m_session.locks().poll());
    const LockSnapshot& polled = locks->snapshot();
    publish(Part::Locks, [&](CacheSnapshot& next) {
        // In an outage the last known locks say more than an empty list.
        if (!polled.isOutage) {
            next.locks = locks;
        }
        next.unreadable = polled.unreadable;
        next.sweep = swept;
        next.forecast = m_forecast;
        next.whyNoEvents = m_whyNoEvents;
        next.pollInterval = m_polls.rest();
    });
    return 1s;
}

// The list is read each time, because another program may have changed it.
Millis CacheMonitor::readWatched(const std::vector<std::string>& more) {
    const auto saved = m_session.watchList().keys();
    std::set names(more.begin(), more.end());
    if (saved) {
        names.insert(saved->begin(), saved->end());
    }
    auto watched = lookAtWatched(m_session, {names.begin(), names.end()});
    publish(Part::WatchedKeys, [&](CacheSnapshot& next) {
        next.watched = std::move(watched);
        next.watchListProblem = saved ? std::nullopt : std::optional(saved.error());
    });
    return 1s;
}

Millis CacheMonitor::listen(const std::stop_token& stop) {
    const auto note = [this](const std::optional<QString>& whyNoEvents) {
        const std::scoped_lock lock(m_mutex);
        m_whyNoEvents = whyNoEvents;
    };
    const auto ended = m_session.locks().listen([&] { note(std::nullopt); }, stop);
    note(ended ? noEventYet() : displayText(ended.error()));
    return ended || ended.error().code == ErrorCode::Unreachable ? 1s : 60s;
}

void CacheMonitor::publish(Part part, const std::function<void(CacheSnapshot&)>& change) {
    const LockNames names = m_session.lockNames();
    const std::scoped_lock lock(m_mutex);
    auto next = std::make_shared<CacheSnapshot>(*m_snapshot);
    next->renewed = part;
    change(*next);

    QStringList brokenFiles = names.brokenFiles();
    if (const auto& problem = next->watchListProblem) {
        brokenFiles += displayText(*problem);
    }
    const auto& swept = next->sweep;
    next->findings = findingsOf({.history = *next->history,
                                 .locks = next->locks->snapshot(),
                                 .now = m_clock.now(),
                                 .sweep = swept ? std::optional(swept->summary) : std::nullopt,
                                 .forecast = next->forecast ? *next->forecast : nullptr,
                                 .watched = next->watched,
                                 .brokenFiles = brokenFiles,
                                 .masks = names.conventions().masks,
                                 .unreadable = next->unreadable});
    for (Finding& finding : next->findings) {
        const auto before = std::ranges::find(m_snapshot->findings, finding.id, &Finding::id);
        finding.since = before == m_snapshot->findings.end() ? m_clock.wallNow() : before->since;
    }
    next->alarms = m_alarm.newsAmong(next->findings, m_clock.now());
    m_snapshot = std::move(next);
    if (m_listener) {
        m_listener(m_snapshot);
    }
}

} // namespace herdlock::ops
