#pragma once

#include "app/cli/verb.h"

namespace herdlock::cli {

/// How long locks are watched before they are judged.
struct Observation {
    void addTo(CLI::App& verb, Context& context);

    /// Calls `look` now and then until the time is up, or it returns false.
    void run(ops::Session& session, const std::function<bool()>& look) const;
    /// The same, for the given time.
    static void runFor(Millis time, ops::Session& session, const std::function<bool()>& look);

    [[nodiscard]] ops::LockTracker::Depth depth() const {
        return deep ? ops::LockTracker::Depth::AlsoByValue : ops::LockTracker::Depth::ByName;
    }

    std::optional<Millis> duration;
    bool deep = false;
};

QJsonObject jsonOf(const ops::LockReport& lock);
/// Why some locks may be missing from a listing.
std::vector<Error> gapsOf(const ScanSummary& sweep, const ops::LockSnapshot& snapshot);
/// Reads the recipes, and warns of each recipe or convention that is left out of the verdicts.
void prepareToJudge(ops::Session& session);

} // namespace herdlock::cli
