#pragma once

#include "diagnosis/health/database_snapshot.h"
#include "diagnosis/health/finding.h"

namespace herdlock::ops {

/// All that findings are drawn from.
struct HealthEvidence {
    const HealthHistory& history;
    const DatabaseSnapshots& databases;
    Instant now{};
    Url url{};
    QStringList brokenFiles{};
    Masks masks{};
    std::optional<Error> whyNotRemembered{}; ///< Of the nodes' events, for the next run.
    std::optional<Error> whyNotRecorded{};   ///< Of the history.
    bool isOneOff = false;                   ///< The run ends after a few looks, as `check` does.
    const ActivitySnapshot* activity = nullptr;
    std::optional<QString> whyNotHeard{};
};

/// Worst first.
std::vector<Finding> findingsOf(const HealthEvidence& evidence);

} // namespace herdlock::ops
