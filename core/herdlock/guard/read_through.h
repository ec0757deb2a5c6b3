#pragma once

#include "herdlock/guard/holder.h"

namespace herdlock {

/// What one look at a key gave. With neither a value nor a holder, somebody else is generating it.
struct Turn {
    std::optional<Value> value{};
    std::unique_ptr<Holder> holder{}; ///< Set when it falls to this caller to generate.
    std::optional<Error> problem{};   ///< Why a due value could not be refreshed.
};

/// Reads, and goes for the lock if the value is missing or due. Never waits.
Result<Turn> takeTurn(const Subject& subject);

/// The one loop behind every strategy: takes turns until there is a value or the wait is over.
Result<Fetched> readThrough(const Subject& subject, const Generator& generator, const std::stop_token& cancel);

} // namespace herdlock
