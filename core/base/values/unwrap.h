#pragma once

#include "base/values/unpack.h"
#include "base/values/value_format.h"

#include <QStringList>

#include <optional>

namespace herdlock::ops {

/// No layer of a value is unpacked beyond this.
inline constexpr std::size_t unwrapLimit = std::size_t{64} * 1024;

/// Unless they are `whole`, the bytes are only a start.
Decoded openLayer(Wrapping::Reader reader, std::string_view bytes, bool whole);

/// What is inside a value's compression and serialization. Nothing in it is executed.
struct Unwrapped {
    /// Unless it is `whole`, the value is only a start.
    static Unwrapped of(Value value, bool whole);

    /// Such as "Decoded: FastLZ, then PHP serialize." Empty for a plain value.
    [[nodiscard]] QString account() const;

    std::string bytes{};
    bool isLaidOut = false; ///< The bytes are text that is ready to show.
    Decoded::End end = Decoded::End::Whole;
    ValueRows rows{};                 ///< If it is laid out.
    QStringList opened{};             ///< Outermost first.
    std::optional<QString> unknown{}; ///< The format at which it had to stop.
};

} // namespace herdlock::ops
