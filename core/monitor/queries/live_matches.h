#pragma once

#include "monitor/session/session.h"

namespace herdlock::ops {

/// The cached keys that a pattern matches. Locks are left out.
struct LiveMatches {
    /// Ends at `limit` keys, or when `stop` fires, with those found so far.
    static LiveMatches of(const Session& session, const KeyPattern& pattern, std::size_t limit,
                          const std::stop_token& stop);

    std::vector<std::string> keys{}; ///< Sorted.
    bool whole = false;
    std::optional<Error> problem{}; ///< Why the server, or one of its nodes, could not be listed.
};

} // namespace herdlock::ops
