#pragma once

#include "monitor/engine/cache_monitor.h"
#include "monitor/reports/health_report.h"

namespace herdlock::ops {

/// One cache among several.
struct CacheReport {
    [[nodiscard]] std::optional<Finding::Severity> severity() const {
        return health ? health->snapshot().severity() : Finding::Severity::Unknown;
    }
    [[nodiscard]] QString status() const { return health ? health->status() : "unknown"; }
    [[nodiscard]] QString headline() const { return health ? health->headline() : displayText(health.error()); }
    [[nodiscard]] QJsonObject json() const;

    QString name;
    Result<HealthReport>
        health; ///< Fails if it could not even be contacted, for want of a password or a sound file.
};

/// The order in which an operator should look at caches: the lower, the sooner.
int urgencyOf(std::optional<Finding::Severity> severity);

using NamedSession = std::pair<QString, Result<std::shared_ptr<Session>>>;

/// Observes them side by side, so that one that hangs delays no other. Gives the worst first.
std::vector<CacheReport> observeAll(const std::vector<NamedSession>& caches,
                                    const CacheMonitor::Observation& observation);

} // namespace herdlock::ops
