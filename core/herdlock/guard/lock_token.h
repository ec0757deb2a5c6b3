#pragma once

#include "herdlock/store/clock.h"

#include <optional>

namespace herdlock {

/// The value of a Herdlock lock, one line:
/// `herdlock/1 token=<32 hex> host=<name> pid=<n> at=<Unix ms> lease=<ms> state=<held|failed>`.
/// A holder that does not renew its lease adds `renews=no`.
/// Readers skip fields that they do not know, so that later releases can add some.
struct LockToken {
    enum class State { Held, Failed };

    /// A new token for this process.
    static LockToken issue(WallTime now, Millis lease);
    static std::optional<LockToken> parse(std::string_view text);

    [[nodiscard]] std::string text() const;
    /// Such as "web-07 pid 2210".
    [[nodiscard]] std::string holder() const;
    bool operator==(const LockToken&) const = default;

    std::string id{};
    std::string host{};
    std::uint32_t pid = 0;
    WallTime acquired{}; ///< On the holder's clock, so the protocol decides nothing by it.
    Millis lease{};
    State state = State::Held;
    bool renews = true;
};

} // namespace herdlock
