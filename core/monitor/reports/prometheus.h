#pragma once

#include "monitor/reports/health_report.h"

namespace herdlock::ops {

/// The lines of the text exposition format. All are gauges, and one that is unknown is left out.
QStringList prometheusLines(const HealthReport& report);

} // namespace herdlock::ops
