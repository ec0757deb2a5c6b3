#pragma once

#include "base/files/database.h"
#include "monitor/history/history.h"

/// The table `episodes` of a history. These throw as Database::Transaction::each() does.
///
/// Programs with other options, or at another pace, may disagree. So each that reports an episode signs it for
/// a short while, and it is resolved only when no running program reports it any more.
namespace herdlock::ops::episode_table {

/// Adds one that a program's tracker has, unless another program has told of it already.
void add(const Database::Transaction& file, const Episode& episode);
/// Confirms or resolves those that are open. `signsFor` is zero for a program that is about to end.
void review(const Database::Transaction& file, const Look& look, const QString& recorder, Millis signsFor);

void read(const Database::Transaction& file, const HistoryQuery& query, History& history);

} // namespace herdlock::ops::episode_table
