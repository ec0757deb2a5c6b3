#pragma once

#include "monitor/reports/fleet_report.h"

namespace herdlock::ops {

/// The lines of the text exposition format. All are gauges, and one that is unknown is left out.
QStringList prometheusLines(const HealthReport& report);
/// The same, with the label `cache`.
QStringList prometheusLines(const std::vector<CacheReport>& caches);

} // namespace herdlock::ops
