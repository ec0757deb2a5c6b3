#pragma once

#include "base/values/format.h"
#include "herdlock/store/inspector.h"

namespace herdlock::ops {

/// How the application has stored one key.
struct ValueSample {
    /// `head` has up to formatSampleLength bytes, or more.
    static ValueSample of(std::string key, const Head& head) {
        const bool isPlain = head.facts.type == KeyType::String;
        return {std::move(key), head.facts.type, isPlain ? Format::of(head.value, head.whole) : Format()};
    }

    std::string key{};
    KeyType type = KeyType::String;
    Format format{};
    bool isDistant = false; ///< It only starts like the key that it stands in for.
};

} // namespace herdlock::ops
