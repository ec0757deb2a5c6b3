#pragma once

#include "app/cli/verb.h"

namespace herdlock::cli {

/// The options of the verbs that watch locks before they judge them.
struct Observation {
    void addTo(CLI::App& verb, Context& context);
    /// Also --watch and --all.
    void addToHealthVerb(CLI::App& verb, Context& context);

    [[nodiscard]] std::shared_ptr<const ops::CacheSnapshot> run(ops::Session& session) const {
        return ops::CacheMonitor(session).observe(options);
    }
    [[nodiscard]] ops::HealthReport report(ops::Session& session) const;
    /// For --all. Worst first.
    [[nodiscard]] Result<std::vector<ops::CacheReport>> reportAll(const Context& context) const;

    ops::CacheMonitor::Observation options{};
    bool all = false;
};

/// Why the sweep of a finished observation failed. Nothing if it did not.
std::optional<Error> sweepFailureIn(const ops::CacheSnapshot& snapshot);
/// Reads the recipes, and warns of each recipe or convention that is left out of the verdicts.
void warnOfBrokenFiles(ops::Session& session);

} // namespace herdlock::cli
