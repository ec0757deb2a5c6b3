#pragma once

#include "app/cli/verb.h"
#include "monitor/engine/cache_monitor.h"
#include "monitor/reports/health_report.h"

namespace herdlock::cli {

/// The options of the verbs that watch locks before they judge them.
struct Observation {
    void addTo(CLI::App& verb, Context& context);
    /// Also --watch.
    void addToHealthVerb(CLI::App& verb, Context& context);

    [[nodiscard]] std::shared_ptr<const ops::CacheSnapshot> run(ops::Session& session) const;
    [[nodiscard]] ops::HealthReport report(ops::Session& session) const;

    ops::CacheMonitor::Observation options{};
    bool deep = false;
};

/// Why the sweep of a finished observation failed. Nothing if it did not.
std::optional<Error> sweepFailureIn(const ops::CacheSnapshot& snapshot);
/// Why some locks may be missing from its listing.
std::vector<Error> gapsIn(const ops::CacheSnapshot& snapshot);
/// Reads the recipes, and warns of each recipe or convention that is left out of the verdicts.
void warnOfBrokenFiles(ops::Session& session);

} // namespace herdlock::cli
