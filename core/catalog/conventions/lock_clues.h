#pragma once

#include "base/text/display.h"

/// What names and values suggest where no convention explains them.
namespace herdlock::ops {

/// Whether a word such as `lock` or `mutex` is a whole part of the name, as in `user:7:locked` or `orderLock`.
/// It is quick enough for every key of a sweep.
bool hasLockWord(std::string_view name);

struct ValueClues {
    /// Reads a version 1 UUID, a Unix time, `host:pid`, or the time in an entry of Rails.
    static ValueClues of(std::string_view value, WallTime now);

    std::optional<QString> holder{};
    std::optional<WallTime> takenAt{};
};

/// Reads Unix seconds or milliseconds, Unix seconds as 8 hex digits, or ISO 8601. Nothing for a time that is
/// in the future or over 400 days ago, because such digits are more likely something else.
std::optional<WallTime> timeOfTaking(std::string_view text, WallTime now);

/// A UUID, or 32 to 64 hex digits.
bool looksLikeToken(std::string_view value);
/// A JSON or PHP structure, an amount or a switch, which nobody would write to hold a lock.
bool looksLikeData(std::string_view value);

} // namespace herdlock::ops
