#pragma once

#include "base/files/database.h"
#include "diagnosis/history/series.h"

/// The tables `figures` and `watched` of a history. These throw as Database::Transaction::each() does.
namespace herdlock::ops::figure_tables {

inline constexpr Millis keptFor = std::chrono::days(30);

/// Several programs may add looks at the same time: a rate is a sum over a summed time, so it stays right.
void add(const Database::Transaction& file, const std::vector<HealthSample>& samples);
void addWatched(const Database::Transaction& file, const TimeSpan& span);
void prune(const Database::Transaction& file, WallTime now);

/// Without gaps.
Series read(const Database::Transaction& file, const TimeSpan& span, WallTime now);
std::vector<TimeSpan> watchedDuring(const Database::Transaction& file, const TimeSpan& span);

} // namespace herdlock::ops::figure_tables
