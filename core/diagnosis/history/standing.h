#pragma once

#include "diagnosis/history/episode.h"

namespace herdlock::ops {

/// What a look says of an open episode. A finding that is merely absent has not Ended: the cache may be down,
/// the first sweep unfinished, or the program that opened it may have had other options.
enum class Standing { Reported, Ended, Unknown };

/// `isOwn` says that the program which took the look has reported the episode itself.
Standing standingOf(const Episode& episode, const Look& look, bool isOwn);

/// Brings its times up to date, and resolves it if that is due.
void applyStanding(Episode& episode, Standing standing, WallTime now);

} // namespace herdlock::ops
