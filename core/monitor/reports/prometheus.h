#pragma once

#include "monitor/reports/fleet_report.h"
#include "monitor/reports/metrics.h"

namespace herdlock::ops {

/// All are gauges, and one that is unknown is left out.
void addReport(Metrics& metrics, const HealthReport& report);
/// For a cache of which nothing else is known.
void addStatus(Metrics& metrics, std::optional<Finding::Severity> severity);

/// The report's metrics, as lines of text.
QStringList prometheusLines(const HealthReport& report);
/// The same, with the label `cache`.
QStringList prometheusLines(const std::vector<CacheReport>& caches);

} // namespace herdlock::ops
