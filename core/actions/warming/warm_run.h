#pragma once

#include "actions/regenerate/rebuild.h"
#include "actions/warming/pacer.h"
#include "actions/warming/warm_plan.h"

#include <deque>
#include <set>

namespace herdlock::ops {

enum class Ending { Warmed, Skipped, Failed, NotTried };

Ending endingOf(const Outcome& outcome);

struct KeyResult {
    Outcome outcome;
    Millis took{};
};

struct WarmProgress {
    [[nodiscard]] std::size_t count(Ending ending) const { return counts.at(static_cast<std::size_t>(ending)); }
    /// "480 warmed, 15 skipped, 5 failed"
    [[nodiscard]] QString summary() const;
    /// "120 of 500 · 26 keys/s · 15 s left · 8 at once"
    [[nodiscard]] QString pace() const;
    [[nodiscard]] double share() const;
    [[nodiscard]] std::size_t problems() const { return count(Ending::Failed) + count(Ending::NotTried); }
    /// Nothing until there is a rate to go by.
    [[nodiscard]] std::optional<Millis> timeLeft() const;
    /// "26 keys/s", or empty.
    [[nodiscard]] QString rate() const;
    /// "8 at once", or how far it has backed off.
    [[nodiscard]] QString width() const;

    std::array<std::size_t, 4> counts{};
    std::size_t toRebuild = 0;
    std::size_t left = 0;   ///< Of those.
    std::size_t latest = 0; ///< The index of the key that began last.
    std::optional<double> perSecond{};
    unsigned running = 0;
    unsigned allowed = 0; ///< Under the cap while backing off.
    unsigned cap = 0;
    bool paused = false;
    Millis rest{};       ///< What is left of it, while the origin is spared.
    Instant notBefore{}; ///< The latest time that an origin has asked to be left until.
};

/// One pass over a plan. Any thread may watch and pause it while another performs it.
class WarmRun {
public:
    /// Hears of each key's end, one at a time. The run waits for it.
    using Observer = std::function<void(const Target&, const KeyResult&)>;

    WarmRun(std::shared_ptr<const WarmPlan> plan, const Pace& pace, std::shared_ptr<Clock> clock,
            Observer observer = {});

    /// Once only, and inside auditedWrite(). When it returns, every key has a result and no lock is left.
    Outcome perform(Session& session, const std::stop_token& cancel);
    /// Calls that have begun are finished, so a paused run holds no lock.
    void setPaused(bool paused);

    [[nodiscard]] const std::shared_ptr<const WarmPlan>& plan() const { return m_plan; }
    [[nodiscard]] const Pace& pace() const { return m_pace; }
    [[nodiscard]] WarmProgress progress() const;
    /// Of the plan's target at this index, if it has ended.
    [[nodiscard]] std::optional<KeyResult> resultOf(std::size_t index) const;
    [[nodiscard]] bool isRebuilding(std::size_t index) const;
    /// The indices of the keys that failed, then of those that were not tried.
    [[nodiscard]] std::vector<std::size_t> problems() const;

private:
    struct StartedKey {
        std::size_t index;
        Pacer::Round round;
    };
    /// Of one source.
    struct Health {
        unsigned failuresInARow = 0;
        unsigned absencesInARow = 0;
        std::optional<QString> whyStopped;
    };

    void enqueue();
    void work(Session& session, const std::stop_token& cancel);
    std::optional<StartedKey> startNext(const std::stop_token& cancel);
    void conclude(const StartedKey& started, const Attempt& attempt);
    void record(std::size_t index, KeyResult result);
    void stopSource(const Builder* builder, const QString& why, const Outcome& last);
    [[nodiscard]] Outcome verdict(Millis took, bool cancelled) const;
    void wakeWorkers() { std::exchange(m_changed, {}).request_stop(); }

    const std::shared_ptr<const WarmPlan> m_plan;
    const Pace m_pace;
    const std::shared_ptr<Clock> m_clock;
    const Observer m_observer;

    mutable std::mutex m_mutex;
    std::stop_source m_changed;
    Pacer m_pacer;
    std::deque<std::size_t> m_queue;
    std::set<std::size_t> m_rebuilding;
    std::vector<std::optional<KeyResult>> m_results;
    std::vector<std::pair<Ending, std::size_t>> m_problems;
    std::map<const Builder*, Health> m_health;
    std::deque<Instant> m_recentEnds; ///< Led by the moment from which they count.
    WarmProgress m_progress;
};

} // namespace herdlock::ops
