#pragma once

#include "herdlock/store/clock.h"

#include <functional>
#include <span>

namespace herdlock {

/// One thing that a server tells of its live traffic. Redis has only the first two kinds.
struct KeyEvent {
    enum class Kind : std::uint8_t {
        Touched, ///< Written, renewed, removed or expired, in any database, and perhaps several times.
        Flushed, ///< It has no key.
        Missed,
        Created,
        Overwritten,
        Modified, ///< By `cas`, `append` or `prepend`, as no rebuild would.
        Refused,  ///< An `add` found the key there.
        Left,     ///< The connection has closed whose last refused `add` was of this key.
    };

    Kind kind;
    std::string key{};
    Instant at = Instant::clock::now();
    std::uint64_t client = 0; ///< Tells one connection from another.
    std::string address{};    ///< Of the client whose `add` has created the key, if that is known.
};

struct KeyEvents {
    std::span<const KeyEvent> events;
    bool followsBreak;           ///< Some may have been lost since the batch before. True of the first.
    std::span<const Error> gaps; ///< Why some nodes are not heard now.
};

/// Called at least ten times a second, also with no events. Returns false to stop.
using KeyEventSink = std::function<bool(const KeyEvents&)>;

} // namespace herdlock
