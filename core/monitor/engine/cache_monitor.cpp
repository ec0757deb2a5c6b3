#include "monitor/engine/cache_monitor.h"

#include "catalog/profiles/cache_id.h"
#include "catalog/profiles/passwords.h"
#include "diagnosis/health/examination.h"
#include "monitor/engine/sweep_result.h"
#include "monitor/engine/watching.h"

namespace herdlock::ops {
namespace {

using Part = CacheSnapshot::Part;

/// Each takes a connection or two. Redis has 16 unless it is told otherwise.
constexpr std::size_t mostDatabases = 64;

/// How long it takes to settle the locks that up to 30 s more of watching would. Nothing if there are none.
std::optional<Millis> timeToSettleAll(const CacheSnapshot& snapshot) {
    std::optional<Millis> longest;
    for (const LockReport* lock : snapshot.locks()) {
        if (const auto time = timeToSettle(lock->evidence);
            time && *time <= 30s && needsForce(lock->verdict())) {
            longest = std::max(longest, time);
        }
    }
    return longest;
}

} // namespace

CacheMonitor::CacheMonitor(Session& session)
    : m_session(session),
      m_nodeEvents(session.home().nodeEvents(), cacheIdOf(session.profile().url)),
      m_loads{{m_clock.now(), session.inspector().load()}},
      m_listening(session, {.news =
                                [this] {
                                    m_hasNews.request_stop();
                                    m_polls.runAgain();
                                },
                            .missed =
                                [this] {
                                    m_schedule.requestSweep();
                                    m_sweeps.endRest();
                                },
                            .unsorted = [this] { m_schedule.requestSweepSoon(); }}),
      m_snapshot(std::make_shared<CacheSnapshot>(
          CacheSnapshot{.url = withoutPasswords(session.profile()).url,
                        .history = std::make_shared<HealthHistory>(session.profile().url),
                        .hearing = m_listening.hearing()})) {}

void CacheMonitor::run(Listener listener, const std::stop_token& stop,
                       const std::vector<std::string>& alsoWatched) {
    m_listener = std::move(listener);
    recall();
    // It tells which databases there are to sweep, and what looking at them costs.
    readServer();
    const auto start = [&](PacedTask& task, PacedTask::Work work) {
        return m_clock.start(
            [&task, stop, work = std::move(work)](const std::stop_token&) { task.repeat(work, stop); });
    };
    {
        const std::array threads{
            start(m_sweeps, [this](const std::stop_token& token) { return sweepIfDue(token); }),
            start(m_polls, [this](const std::stop_token&) { return pollLocks(); }),
            start(m_watchListReads, [&](const std::stop_token&) { return readWatched(alsoWatched); }),
            start(m_events,
                  [this](const std::stop_token& token) { return m_listening.run(databases(), token); }),
            start(m_saves, [this](const std::stop_token&) {
                record(Recorder::Then::GoesOn);
                return Recorder::interval;
            })};
        m_statistics.repeat(
            [this, isFirst = true](const std::stop_token&) mutable {
                return std::exchange(isFirst, false) ? 1s : readServer();
            },
            stop);
    }
    record(Recorder::Then::Ends);
}

std::shared_ptr<const CacheSnapshot> CacheMonitor::observe(const Observation& observation, Listener listener) {
    m_listener = std::move(listener);
    m_depth = observation.depth;
    m_isOneOff = true;
    const auto recordAtEnd = [&] {
        if (!observation.locksOnly) {
            record(Recorder::Then::Ends);
        }
        return snapshot();
    };
    if (!observation.locksOnly) {
        recall();
    }
    // A cache that is down would otherwise cost a timeout for each reading.
    const auto server = m_session.inspector().describe();
    publishServer(server);
    if (!server) {
        publish(Part::Locks, [&](CacheSnapshot& next) {
            next.databases[m_session.database()].sweep = {failure(server), m_clock.now()};
            next.databases[m_session.database()].forecast = failure(server);
        });
        return recordAtEnd();
    }
    // On Redis, what is heard adds nothing to a few looks at the locks.
    const bool listens = observation.time >= 500ms &&
                         (!observation.locksOnly || m_session.profile().url.kind != ServerKind::Redis);
    const auto listening = listens ? startListening() : nullptr;
    reloadRules();
    sweep({}, !observation.locksOnly && !m_session.budget().isMetered);
    const auto look = [&] {
        if (observation.locksOnly) {
            pollLocks();
            return !snapshot()->locks().empty();
        }
        readWatched(observation.alsoWatched);
        pollLocks();
        readServer();
        return snapshot()->server.has_value();
    };
    repeatFor(m_session, observation.time, look);
    const auto timeToSettle = [this] { return timeToSettleAll(*snapshot()); };
    if (const auto time = timeToSettle(); time && observation.settles && snapshot()->server) {
        repeatFor(m_session, *time + 1ms, [&] { return look() && timeToSettle(); });
    }
    return recordAtEnd();
}

std::shared_ptr<const CacheSnapshot> CacheMonitor::listenFor(Millis time) {
    readServer();
    if (snapshot()->server) {
        reloadRules();
        const auto listening = startListening();
        const Hearing hearing = m_listening.hearing();
        m_clock.sleepFor(hearing.whyNoActivity && !hearing.interruption ? 0ms : time, {});
    }
    publish(Part::Server, [](CacheSnapshot&) {});
    return snapshot();
}

std::unique_ptr<Worker> CacheMonitor::startListening() {
    m_hasNews = {};
    auto worker = m_clock.start([this](const std::stop_token& stop) {
        m_listening.runUnpaced(databases(), stop);
        m_hasNews.request_stop();
    });
    systemClock()->sleepFor(2 * m_session.profile().url.timeout, m_hasNews.get_token());
    return worker;
}

std::shared_ptr<const CacheSnapshot> CacheMonitor::snapshot() const {
    const std::scoped_lock lock(m_mutex);
    return m_snapshot;
}

std::set<std::uint32_t> CacheMonitor::databases() const {
    const std::scoped_lock lock(m_mutex);
    return m_databases;
}

void CacheMonitor::refresh() {
    m_schedule.requestForecast();
    m_statistics.endRest();
    m_events.endRest();
    m_polls.runAgain();
    // A sweep that is under way is nearer its end than a new one.
    m_sweeps.endRest();
}

void CacheMonitor::setInBackground(bool inBackground) {
    if (m_session.budget().inBackground.exchange(inBackground) != inBackground) {
        if (!inBackground) {
            m_schedule.requestForecast();
        }
        m_events.interrupt();
        m_events.endRest();
    }
}

void CacheMonitor::setDepth(LockTracker::Depth depth) {
    m_depth = depth;
    m_schedule.requestSweep();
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

void CacheMonitor::spareConnections(Session& session) const {
    if (&session != &m_session && !snapshot()->history->server().hasRoomFor(2 * databases().size())) {
        session.inspector().closeIdleConnections();
    }
}

void CacheMonitor::recall() {
    const auto earlier = m_nodeEvents.load();
    const auto episodes =
        snapshot()->history->nodes().empty() ? std::optional(m_recorder.recall()) : std::nullopt;
    const std::scoped_lock lock(m_mutex);
    if (episodes) {
        m_episodes = EpisodeTracker(*episodes);
    }
    // If the file cannot be read, saving it fails too, and says why.
    if (earlier && m_snapshot->history->nodes().empty()) {
        auto history = std::make_shared<HealthHistory>(*m_snapshot->history);
        history->resume(*earlier);
        auto next = std::make_shared<CacheSnapshot>(*m_snapshot);
        next->history = std::move(history);
        m_snapshot = std::move(next);
    }
}

void CacheMonitor::record(Recorder::Then then) {
    const auto errorOf = [](const Result<void>& saved) {
        return saved ? std::nullopt : std::optional(saved.error());
    };
    std::unique_lock lock(m_mutex);
    const std::pair before(m_whyNotRemembered, m_whyNotRecorded);
    lock.unlock();
    auto now = before;
    if (then == Recorder::Then::Ends || m_clock.now() >= m_rememberDue.load()) {
        m_rememberDue = m_clock.now() + 1min;
        now.first = errorOf(m_nodeEvents.save(snapshot()->history->nodes()));
    }
    now.second = errorOf(m_recorder.save(then));
    if (now != before) {
        publish(Part::Server, [&](CacheSnapshot&) { std::tie(m_whyNotRemembered, m_whyNotRecorded) = now; });
    }
}

Millis CacheMonitor::readServer() {
    publishServer(m_session.inspector().describe());
    return 1s;
}

void CacheMonitor::publishServer(const Result<ServerInfo>& server) {
    const LoadRate load = measureLoad();
    bool hasNewDatabase = false;
    if (server) {
        m_session.budget().isMetered = server->billsCommands();
    }
    publish(Part::Server, [&](CacheSnapshot& next) {
        const auto swept = next.sweep();
        const VerdictCounts counts = next.verdictCounts();
        const bool areKnown =
            (swept && swept->summary && next.unreadable().empty()) || counts != VerdictCounts();
        auto history = std::make_shared<HealthHistory>(*next.history);
        history->add(server, server && areKnown ? std::optional(counts) : std::nullopt, m_clock);
        next.history = std::move(history);
        next.server = server;
        next.load = load;
        const auto keys = server && next.url.coversEveryDatabase() ? server->keysByDatabase() : std::nullopt;
        for (const auto& [database, count] : keys.value_or(std::map<std::uint32_t, std::uint64_t>())) {
            hasNewDatabase |= m_databases.size() < mostDatabases && m_databases.insert(database).second;
        }
    });
    const auto& [then, before] = m_loads[m_loads.size() - 2];
    const auto& [now, after] = m_loads.back();
    const double messages = static_cast<double>(after.notifications - before.notifications) /
                            std::max<std::chrono::duration<double>>(now - then, 1s).count();
    if (!m_listening.account(*snapshot()->history, messages) || hasNewDatabase) {
        m_events.interrupt(hasNewDatabase);
    }
    if (hasNewDatabase) {
        m_schedule.requestForecast();
        m_sweeps.endRest();
    }
}

LoadRate CacheMonitor::measureLoad() {
    const auto [then, sentThen] = m_loads.front();
    const auto [now, sent] = m_loads.emplace_back(m_clock.now(), m_session.inspector().load());
    if (now - then > 10s && m_loads.size() > 2) {
        m_loads.pop_front();
    }
    const auto span = std::max<std::chrono::duration<double>>(now - then, 1s);
    return {qRound(static_cast<double>(sent.commands - sentThen.commands) / span.count()),
            std::min(((sent.busy - sentThen.busy) / span) + m_session.budget().listening, 1.0)};
}

void CacheMonitor::reloadRules() {
    for (const std::uint32_t database : databases()) {
        m_session.inDatabase(database).recipes().reload();
        m_session.inDatabase(database).conventions().reload();
    }
}

// Now and then a sweep also gives an expiry forecast, so that this costs no pass of its own.
Millis CacheMonitor::sweepIfDue(const std::stop_token& stop) {
    reloadRules();
    // The stream does not tell of values, and a sweep that failed is news when it works again.
    const auto last = snapshot()->sweep();
    const bool isWhole = last && last->summary && last->summary->gaps.empty();
    const auto due =
        m_schedule.take(m_listening.hearsAll() && m_depth == LockTracker::Depth::ByName && isWhole);
    return due == SweepSchedule::Due::Nothing ? 1s : sweep(stop, due == SweepSchedule::Due::SweepWithForecast);
}

Millis CacheMonitor::sweep(const std::stop_token& stop, bool forecasts) {
    const LoadBudget& budget = m_session.budget();
    std::map<std::uint32_t, SweepResult> results;
    for (const std::uint32_t database : databases()) {
        Session& session = m_session.inDatabase(database);
        results[database] = forecasts ? SweepResult::take(session, m_depth, stop)
                                      : SweepResult{session.locks().sweep(m_depth, stop)};
        spareConnections(session);
    }
    const SweepResult& own = results.at(m_session.database());
    if (forecasts && (!own.forecast || stop.stop_requested())) {
        m_schedule.requestForecast();
    } else if (stop.stop_requested()) {
        m_schedule.requestSweep();
    }
    const Millis rest = !own.sweep && own.sweep.error().code == ErrorCode::Forbidden ? 30s : 1s;
    if (!stop.stop_requested()) {
        const std::scoped_lock lock(m_mutex);
        if (m_swept.size() < results.size() || budget.inBackground || budget.isMetered) {
            m_polls.runAgain();
        }
        for (auto& [database, result] : results) {
            DatabaseSnapshot& swept = m_swept[database];
            swept.sweep = {std::move(result.sweep), m_clock.now()};
            if (budget.isMetered) {
                swept.forecast = failure(ErrorCode::Unsupported,
                                         QObject::tr("A forecast would cost a command for each key."));
            } else if (forecasts) {
                swept.forecast = std::move(result.forecast);
            }
        }
    }
    return rest;
}

Millis CacheMonitor::pollLocks() {
    std::unique_lock lock(m_mutex);
    DatabaseSnapshots polled = m_swept;
    lock.unlock();
    polled.try_emplace(m_session.database());
    std::vector<FinishedLock> finished;
    for (auto& [database, its] : polled) {
        its.locks = std::make_shared<const LockIndex>(m_session.inDatabase(database).locks().poll());
        const auto& ended = its.locks->snapshot().finished;
        const std::uint64_t known =
            std::exchange(m_lastFinished[database], ended.empty() ? 0 : ended.front().number);
        std::ranges::copy_if(ended, std::back_inserter(finished),
                             [&](const FinishedLock& each) { return each.number > known; });
        spareConnections(m_session.inDatabase(database));
    }
    publish(Part::Locks, [&](CacheSnapshot& next) {
        for (auto& [database, its] : polled) {
            DatabaseSnapshot& known = next.databases[database];
            known.unreadable = its.locks->snapshot().unreadable;
            known.sweep = std::move(its.sweep);
            known.forecast = std::move(its.forecast);
            // In an outage the last known locks say more than an empty list.
            if (!its.locks->snapshot().isOutage) {
                known.locks = its.locks;
            }
        }
        next.justFinished = std::move(finished);
        next.pollInterval = m_polls.rest();
    });
    return 1s;
}

// The lists are read each time, because another program may have changed them.
Millis CacheMonitor::readWatched(const std::vector<std::string>& more) {
    const auto withLists = m_session.watchList().databases();
    std::optional<Error> problem = withLists ? std::nullopt : std::optional(withLists.error());
    std::map<std::uint32_t, std::set<std::string>> names{{m_session.database(), {more.begin(), more.end()}}};
    for (const std::uint32_t database : withLists ? *withLists : std::set<std::uint32_t>()) {
        if (database != m_session.database() && !m_session.profile().url.coversEveryDatabase()) {
            continue;
        }
        if (const auto saved = m_session.inDatabase(database).watchList().keys()) {
            names[database].insert(saved->begin(), saved->end());
        } else {
            problem = saved.error();
        }
    }
    std::map<std::uint32_t, std::vector<WatchedKey>> watched;
    for (const auto& [database, keys] : names) {
        watched[database] = lookAtWatched(m_session.inDatabase(database), {keys.begin(), keys.end()});
        spareConnections(m_session.inDatabase(database));
    }
    publish(Part::WatchedKeys, [&](CacheSnapshot& next) {
        for (auto& [database, known] : next.databases) {
            known.watched.clear();
        }
        for (auto& [database, keys] : watched) {
            next.databases[database].watched = std::move(keys);
        }
        next.watchListProblem = problem;
    });
    return 1s;
}

void CacheMonitor::publish(Part part, const std::function<void(CacheSnapshot&)>& change) {
    const LockNames names = m_session.lockNames();
    const std::scoped_lock lock(m_mutex);
    auto next = std::make_shared<CacheSnapshot>(*m_snapshot);
    next->renewed = part;
    next->taken = m_clock.wallNow();
    next->masks = names.conventions().masks;
    next->search = displayText(names.under(nullptr).pattern()) +
                   (next->own().locks->snapshot().coverage.isDeep ? " deep" : "");
    next->hearing = m_listening.hearing();
    next->justFinished.clear();
    change(*next);

    QStringList brokenFiles = names.brokenFiles();
    if (const auto& problem = next->watchListProblem) {
        brokenFiles += displayText(*problem);
    }
    next->findings =
        m_open.update(findingsOf({.history = *next->history,
                                  .databases = next->databases,
                                  .now = m_clock.now(),
                                  .url = next->url,
                                  .brokenFiles = brokenFiles,
                                  .masks = next->masks,
                                  .whyNotRemembered = m_whyNotRemembered,
                                  .whyNotRecorded = m_whyNotRecorded,
                                  .isOneOff = m_isOneOff,
                                  .activity = next->hearing.activity.get(),
                                  .whyNotHeard = next->hearing.isRefused ? next->hearing.whyNoActivity
                                                                         : next->hearing.interruption}),
                      next->taken);
    next->alarms = m_alarm.newsAmong(next->findings, m_clock.now());
    next->changes = m_episodes.update(next->look());
    next->episodes = m_episodes.current();
    m_snapshot = std::move(next);
    m_recorder.note(m_snapshot);
    if (!m_snapshot->changes.empty()) {
        // With the nodes' readings, or a run after a kill would notice a flush a second time.
        m_rememberDue = Instant();
        m_saves.runAgain();
    }
    if (m_listener) {
        m_listener(m_snapshot);
    }
}

} // namespace herdlock::ops
