#pragma once

#include "actions/warming/warm_run.h"

namespace herdlock::ops {

struct ScheduleStatus {
    struct Run {
        WallTime when;
        QString summary;
    };

    QString recipe{};
    QString rhythm{};
    std::optional<Millis> ttl{}; ///< Nothing if the recipe sets none.
    std::size_t keys = 0;
    /// When the first key is due, or is tried again. Nothing if none ever is, or that is not known.
    std::optional<Instant> next{};
    std::optional<Run> last{};
    std::size_t failing = 0;          ///< Keys whose last try failed.
    std::optional<QString> problem{}; ///< One of their errors, or why nothing can be done.
};

std::size_t keysIn(const std::vector<ScheduleStatus>& schedules);

/// The keys that one recipe keeps warm. When each is due is read off its TTL, so updaters on any number of
/// hosts agree on it without talking. Not thread-safe.
class Schedule {
public:
    Schedule(Session& session, Recipe recipe, const Pace& pace = {});

    [[nodiscard]] const Recipe& recipe() const { return m_recipe; }
    [[nodiscard]] const ScheduleStatus& status() const { return m_status; }

    /// Brings the status up to date, and gives the keys to rebuild now. Only reads.
    Planned<std::vector<std::string>> look(const std::stop_token& stop);
    /// Each source that rebuilds some of its keys, in words that are safe to log. A more specific recipe may
    /// win some.
    [[nodiscard]] QString account(const Recipes& recipes) const;
    /// Inside auditedWrite().
    void refresh(const std::vector<std::string>& keys, const WarmRun::Observer& observer,
                 const std::stop_token& stop);

private:
    struct Past {
        Instant notBefore{};        ///< Spares an origin that failed, or a lock that is held.
        Instant notRepeatedUntil{}; ///< Spares one whose application stores a value that is due at once.
        unsigned failures = 0;
        unsigned rests = 0;
        std::optional<QString> problem{};
    };

    [[nodiscard]] WarmRequest requestFor(std::vector<std::string> keys) const;
    /// Listing keys is dear, so one listing serves many runs.
    const FamilySampler& families(const WarmPlan& due, const std::stop_token& stop);
    void remember(const Target& target, const Outcome& outcome);

    Session& m_session;
    Recipe m_recipe;
    Pace m_pace;
    Instant m_notBefore; ///< As the origin has asked.
    std::vector<std::string> m_keys;
    std::map<std::string, Past> m_past;
    ScheduleStatus m_status;
    std::optional<FamilySampler> m_families;
    Instant m_nextSample;
};

} // namespace herdlock::ops
