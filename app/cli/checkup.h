#pragma once

#include "app/cli/observation.h"
#include "ops/health/finding.h"

namespace herdlock::cli {

/// A cache's health, after watching it for a moment.
struct Checkup {
    /// The options that `health` and `check` share.
    struct Options {
        void addTo(CLI::App& verb, Context& context);

        Observation observation{};
        std::vector<std::string> watch{};
        /// Goes on watching for up to 30 s, if that shows whether a lock from earlier checks is stale.
        bool settles = false;
    };

    static Checkup of(ops::Session& session, const Options& options);

    /// That of the worst finding. A notice leaves the cache well.
    [[nodiscard]] ops::Finding::Severity worst() const;
    /// "ok", or the name of worst().
    [[nodiscard]] QString status() const;
    /// As Nagios defines it: 0 well, 1 warning, 2 critical, 3 unknown.
    [[nodiscard]] int pluginCode() const;
    /// The omissions in a sentence. Empty if there was no sweep.
    [[nodiscard]] QString omissionsText() const;
    [[nodiscard]] QJsonObject json() const;

    ops::HealthHistory history;
    ops::LockSnapshot locks{};
    ops::Survey survey{};
    QStringList omissions{}; ///< What the sweep did not look at.
    std::vector<ops::Finding> findings{};
    std::vector<std::pair<Millis, std::size_t>> expiring{}; ///< How many keys do within each time.
};

} // namespace herdlock::cli
