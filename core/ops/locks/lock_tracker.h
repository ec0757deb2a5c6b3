#pragma once

#include "ops/locks/lock_history.h"
#include "ops/locks/sightings.h"
#include "ops/recipes/lock_names.h"

#include <set>

namespace herdlock::ops {

struct LockSnapshot {
    std::vector<LockReport> locks{}; ///< Worst first.
    std::vector<Error> unreadable{}; ///< Why some known locks are not among them.
    std::optional<Error> unsaved{};  ///< Why ages will start again in the next run.
};

/// Finds locks, follows each instance through time, and judges it. Thread-safe. Only reads from the server.
class LockTracker {
public:
    /// More are not followed.
    static constexpr std::size_t mostLocks = 50'000;
    /// Each pin on Redis keeps a connection. A lock that is asked for by name gets one regardless.
    static constexpr std::size_t mostPins = 32;

    struct Options {
        LockNaming naming{};
        Millis tick{};
        std::optional<Millis> expect{}; ///< Wins over the recipes.
        Millis refreshWindow{};         ///< The profile's.
    };
    enum class Depth { ByName, AlsoByType };

    LockTracker(Inspector& inspector, Clock& clock, const RecipeBook& recipes, Sightings sightings,
                Options options);

    /// Searches the keyspace for locks to follow. Holds up no other call.
    Result<ScanSummary> sweep(Depth depth, const std::stop_token& stop);
    /// Looks at every lock that is being followed.
    LockSnapshot poll();
    /// Looks at one lock, and follows it from now on.
    Lookup<LockReport> look(const std::string& name);
    /// Judges one lock by what is known of it already, at no lasting cost: a warm run may meet thousands.
    Lookup<LockReport> glance(const std::string& name);

private:
    struct Followed {
        std::optional<QString> instance;
        std::shared_ptr<Pin> pin;
        LockHistory history;
    };

    [[nodiscard]] LockNames lockNames() const { return {m_options.naming, m_recipes.current()}; }
    std::vector<Lookup<LockReport>> examine(const std::vector<std::string>& names, std::size_t sparePins);
    [[nodiscard]] Lookup<LockReport> sighted(const std::string& name, const Lookup<Head>& head) const;
    void addGuardedValues(std::vector<Lookup<LockReport>>& looks);
    /// For a lock without an instance: keeps its pin, or takes a new one and looks again under it.
    void pinDown(Lookup<LockReport>& look, std::size_t& sparePins);
    void follow(LockReport& look, Millis blur);
    void forget(const std::string& name);

    Inspector& m_inspector;
    Clock& m_clock;
    const RecipeBook& m_recipes;
    const Options m_options;
    const std::vector<std::string> m_nodes = m_inspector.nodes();

    std::mutex m_mutex; ///< Held through a look, so that each history sees its looks in order.
    Sightings m_sightings;
    std::set<std::string> m_candidates;
    std::map<std::string, Followed> m_followed;
};

} // namespace herdlock::ops
