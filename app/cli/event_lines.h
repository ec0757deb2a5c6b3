#pragma once

#include "monitor/history/history_event.h"

namespace herdlock::cli {

/// The time, the cache, what kind of event it is, and its message.
QStringList cellsOf(const QString& cache, const ops::HistoryEvent& event);

} // namespace herdlock::cli
