#include "actions/warming/warm_run.h"

#include "herdlock/store/either_stop.h"

#include <thread>

namespace herdlock::ops {
namespace {

/// For a key that the plan leaves alone.
Outcome plannedOutcome(const Target& target) {
    if (target.need == Need::Fresh) {
        return {Outcome::Kind::Fresh, QObject::tr("It is not due yet.")};
    }
    return target.refusal.value_or(Outcome{Outcome::Kind::NoRecipe, QObject::tr("No recipe matches it.")});
}

/// As opposed to a failure that is the key's own, and has cost the origin nothing.
bool countsTowardsStop(const Attempt& attempt) {
    const Outcome& outcome = attempt.outcome;
    return endingOf(outcome) == Ending::Failed &&
           (!outcome.refused() || outcome.kind == Outcome::Kind::ReadOnly ||
            (outcome.kind == Outcome::Kind::FormatMismatch && attempt.askedOrigin));
}

} // namespace

Ending endingOf(const Outcome& outcome) {
    using enum Outcome::Kind;
    switch (outcome.kind) {
    case Regenerated:
        return Ending::Warmed;
    case Fresh:
    case Busy:
    case Changed:
    case Gone:
    case Revived:
        return Ending::Skipped;
    case Cancelled:
    case Stopped:
        return Ending::NotTried;
    default:
        return Ending::Failed;
    }
}

QString WarmProgress::summary() const {
    const QString text = QObject::tr("%L1 warmed, %L2 skipped, %L3 failed")
                             .arg(count(Ending::Warmed))
                             .arg(count(Ending::Skipped))
                             .arg(count(Ending::Failed));
    return count(Ending::NotTried) == 0
               ? text
               : QObject::tr("%1, %L2 not tried").arg(text).arg(count(Ending::NotTried));
}

QString WarmProgress::pace() const {
    QStringList parts{QObject::tr("%L1 of %L2").arg(toRebuild - left).arg(toRebuild)};
    if (paused) {
        return parts.front() + " · " + (running == 0 ? QObject::tr("paused") : QObject::tr("pausing"));
    }
    if (const auto time = timeLeft(); time && rest == 0ms) {
        parts += {rate(), QObject::tr("%1 left").arg(displayTtl(time))};
    }
    return (parts << width()).join(" · ");
}

std::optional<Millis> WarmProgress::timeLeft() const {
    return perSecond ? std::optional(std::chrono::ceil<std::chrono::seconds>(
                           1s * (static_cast<double>(left) / *perSecond)))
                     : std::nullopt;
}

QString WarmProgress::rate() const {
    return perSecond ? QObject::tr("%L1 keys/s").arg(*perSecond, 0, 'f', *perSecond < 10 ? 1 : 0) : QString();
}

QString WarmProgress::width() const {
    if (rest > 0ms) {
        return QObject::tr("the origin is overloaded: resting for %1")
            .arg(displayText(Millis(std::chrono::ceil<std::chrono::seconds>(rest))));
    }
    return allowed < cap ? QObject::tr("backing off: %1 of %2 at once").arg(allowed).arg(cap)
                         : QObject::tr("%1 at once").arg(cap);
}

double WarmProgress::share() const {
    return toRebuild == 0 ? 1 : 1 - (static_cast<double>(left) / static_cast<double>(toRebuild));
}

WarmRun::WarmRun(std::shared_ptr<const WarmPlan> plan, const Pace& pace, std::shared_ptr<Clock> clock,
                 Observer observer)
    : m_plan(std::move(plan)),
      m_pace(pace),
      m_clock(std::move(clock)),
      m_observer(std::move(observer)),
      m_pacer(pace),
      m_progress{.toRebuild = m_plan->toRebuild(), .left = m_plan->toRebuild(), .cap = pace.concurrency} {}

Outcome WarmRun::perform(Session& session, const std::stop_token& cancel) {
    const Instant started = m_clock->now();
    enqueue();
    std::vector<std::jthread> workers(std::min<std::size_t>(m_pace.concurrency, m_plan->toRebuild()));
    std::ranges::generate(workers, [&] { return std::jthread([&] { work(session, cancel); }); });
    workers.clear();

    const Outcome cancelled{Outcome::Kind::Cancelled, QObject::tr("The run was cancelled first.")};
    for (const std::size_t index : m_queue) {
        const std::scoped_lock lock(m_mutex);
        record(index, {cancelled});
    }
    const std::scoped_lock lock(m_mutex);
    return verdict(m_clock->since(started), cancel.stop_requested() && m_progress.count(Ending::NotTried) > 0);
}

// The mutex is taken key by key, because a window that is watching would stall for a million.
void WarmRun::enqueue() {
    std::vector<std::optional<KeyResult>> results(m_plan->targets.size());
    std::unique_lock lock(m_mutex);
    m_results = std::move(results);
    lock.unlock();
    std::map<const Builder*, std::vector<std::size_t>> wanted;
    for (std::size_t index = 0; index < m_plan->targets.size(); ++index) {
        if (const Target& target = m_plan->targets[index]; m_plan->rebuilds(target)) {
            wanted[target.builder].push_back(index);
        } else {
            KeyResult result{plannedOutcome(target)};
            const std::scoped_lock each(m_mutex);
            record(index, std::move(result));
        }
    }
    lock.lock();
    // Source by source, so that a worker needs one connection at a time.
    for (const Builder* builder : m_plan->used) {
        std::ranges::copy(wanted[builder], std::back_inserter(m_queue));
    }
    m_recentEnds = {m_clock->now()};
}

void WarmRun::work(Session& session, const std::stop_token& cancel) {
    const Builder* builder = nullptr;
    std::unique_ptr<Origin> origin;
    while (const auto started = startNext(cancel)) {
        const Target& target = m_plan->targets[started->index];
        if (std::exchange(builder, target.builder) != target.builder) {
            origin = target.builder->openOrigin();
        }
        conclude(*started, rebuild(session, *target.builder, *origin,
                                   {.key = target.key,
                                    .onlyIfDue = !m_plan->all,
                                    .family = target.family,
                                    .lastFor = m_plan->lastFor},
                                   cancel));
    }
}

std::optional<WarmRun::StartedKey> WarmRun::startNext(const std::stop_token& cancel) {
    std::unique_lock lock(m_mutex);
    // A call that is running may yet put its key back.
    while (!cancel.stop_requested() && (!m_queue.empty() || m_pacer.running() > 0)) {
        const Instant now = m_clock->now();
        const Instant start =
            (m_progress.paused || m_queue.empty() ? std::nullopt : m_pacer.nextStart()).value_or(now + 1h);
        if (start <= now) {
            const StartedKey started{m_queue.front(), m_pacer.start(now)};
            m_queue.pop_front();
            m_progress.latest = started.index;
            m_rebuilding.insert(started.index);
            return started;
        }
        const EitherStop woken(cancel, m_changed.get_token());
        lock.unlock();
        m_clock->sleepUntil(start, woken.token());
        lock.lock();
    }
    return std::nullopt;
}

void WarmRun::conclude(const StartedKey& started, const Attempt& attempt) {
    constexpr unsigned mostFailures = 20;
    // A range has gaps, so only a long one suggests that the recipe asks in the wrong place.
    constexpr unsigned mostAbsences = 500;
    constexpr std::size_t endsAveraged = 200;
    using Sign = OriginError::Sign;
    const std::scoped_lock lock(m_mutex);
    wakeWorkers();
    m_rebuilding.erase(started.index);
    const Builder* builder = m_plan->targets[started.index].builder;
    Health& health = m_health[builder];
    const Outcome& outcome = attempt.outcome;
    const Sign sign = attempt.originError ? attempt.originError->sign : Sign::Failing;

    if (attempt.originError && sign == Sign::Overloaded) {
        m_progress.notBefore = std::max(m_progress.notBefore, m_clock->now() + attempt.originError->retryAfter);
        if (m_pacer.backOff(started.round, m_clock->now(), attempt.originError->retryAfter) &&
            !health.whyStopped) {
            // At the back, so that one key that is always refused holds up no other.
            m_queue.push_back(started.index);
            return;
        }
        stopSource(builder, QObject::tr("the origin stays overloaded"), outcome);
    } else if (endingOf(outcome) == Ending::Warmed) {
        m_pacer.succeed();
        health.failuresInARow = health.absencesInARow = 0;
    } else {
        m_pacer.end();
        if (sign == Sign::NoSuchItem && ++health.absencesInARow == mostAbsences) {
            stopSource(builder, QObject::tr("the origin had nothing for %1 keys in a row").arg(mostAbsences),
                       outcome);
        } else if (sign == Sign::Failing && countsTowardsStop(attempt) &&
                   ++health.failuresInARow == mostFailures) {
            stopSource(builder,
                       outcome.kind == Outcome::Kind::Unreachable
                           ? QObject::tr("the cache does not answer")
                           : QObject::tr("%1 keys in a row failed").arg(mostFailures),
                       outcome);
        }
    }
    record(started.index, {outcome, attempt.took});
    m_recentEnds.push_back(m_clock->now());
    if (m_recentEnds.size() > endsAveraged) {
        m_recentEnds.pop_front();
    }
}

void WarmRun::stopSource(const Builder* builder, const QString& why, const Outcome& last) {
    if (auto& stopped = m_health[builder].whyStopped; !stopped) {
        const QString& name = builder->recipe().name;
        stopped = (name.isEmpty() ? QObject::tr("The run stopped, because %1.").arg(why)
                                  : QObject::tr("The recipe '%1' was stopped, because %2.").arg(name, why)) +
                  " " + last.message.section('\n', 0, 0);
        std::erase_if(m_queue, [&](std::size_t index) {
            const bool itsOwn = m_plan->targets[index].builder == builder;
            if (itsOwn) {
                record(index, {{Outcome::Kind::Stopped, *stopped}});
            }
            return itsOwn;
        });
    }
}

void WarmRun::record(std::size_t index, KeyResult result) {
    const Target& target = m_plan->targets[index];
    const Ending ending = endingOf(result.outcome);
    ++m_progress.counts.at(static_cast<std::size_t>(ending));
    m_progress.left -= m_plan->rebuilds(target) ? 1U : 0U;
    if (ending == Ending::Failed || ending == Ending::NotTried) {
        m_problems.emplace_back(ending, index);
    }
    if (m_observer) {
        m_observer(target, result);
    }
    m_results[index] = std::move(result);
}

Outcome WarmRun::verdict(Millis took, bool cancelled) const {
    QString message = (cancelled ? QObject::tr("Cancelled after %2: %1.") : QObject::tr("%1, in %2."))
                          .arg(m_progress.summary(), displayText(took));
    for (const auto& [builder, health] : m_health) {
        message += health.whyStopped ? " " + *health.whyStopped : QString();
    }
    if (cancelled) {
        return {Outcome::Kind::Cancelled, message};
    }
    return m_problems.empty() ? Outcome{Outcome::Kind::Warmed, message}
                              : Outcome{Outcome::Kind::Failed, message, m_progress.count(Ending::Warmed) > 0};
}

void WarmRun::setPaused(bool paused) {
    const std::scoped_lock lock(m_mutex);
    m_progress.paused = paused;
    m_recentEnds = {m_clock->now()};
    wakeWorkers();
}

WarmProgress WarmRun::progress() const {
    const std::scoped_lock lock(m_mutex);
    const Instant now = m_clock->now();
    WarmProgress progress = m_progress;
    progress.running = m_pacer.running();
    progress.allowed = m_pacer.allowed();
    progress.rest = std::max(std::chrono::ceil<Millis>(m_pacer.restsUntil() - now), 0ms);
    if (m_recentEnds.size() > 1 && now > m_recentEnds.front()) {
        progress.perSecond = static_cast<double>(m_recentEnds.size() - 1) /
                             std::chrono::duration<double>(now - m_recentEnds.front()).count();
    }
    return progress;
}

std::optional<KeyResult> WarmRun::resultOf(std::size_t index) const {
    const std::scoped_lock lock(m_mutex);
    return index < m_results.size() ? m_results[index] : std::nullopt;
}

bool WarmRun::isRebuilding(std::size_t index) const {
    const std::scoped_lock lock(m_mutex);
    return m_rebuilding.contains(index);
}

std::vector<std::size_t> WarmRun::problems() const {
    std::unique_lock lock(m_mutex);
    auto ordered = m_problems;
    lock.unlock();
    std::ranges::sort(ordered);
    std::vector<std::size_t> indices(ordered.size());
    std::ranges::transform(ordered, indices.begin(), [](const auto& problem) { return problem.second; });
    return indices;
}

} // namespace herdlock::ops
