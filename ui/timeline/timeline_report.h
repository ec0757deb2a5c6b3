#pragma once

#include "monitor/history/history.h"

namespace herdlock::ui {

/// One HTML file for a post-mortem, which needs no other file and runs no script. For any thread.
QByteArray timelineReportOf(const ops::History& history, const QString& cache);

} // namespace herdlock::ui
