#pragma once

#include "base/files/database.h"
#include "monitor/history/history.h"

/// The table `locks` of a history: the locks that have ended. These throw as Database::Transaction::each()
/// does.
///
/// A busy cache ends more locks than can be kept. Locks of one family whose times are within a tenth of each
/// other are then merged into the longest of them, which counts for them all.
namespace herdlock::ops::lock_table {

/// Leaves out those that another recorder has added.
void add(const Database::Transaction& file, const std::vector<FinishedLock>& locks, qint64 recorder);
/// Merges old rows if there are too many.
void compact(const Database::Transaction& file, WallTime now);

std::vector<FamilyHoldTimes> read(const Database::Transaction& file, const TimeSpan& span);

} // namespace herdlock::ops::lock_table
