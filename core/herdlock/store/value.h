#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace herdlock {

/// The application's bytes, stored untouched. Empty bytes are a value like any other.
struct Value {
    Value() = default;
    /// Implicit, so that a generator can return a plain string.
    Value(std::string content, std::uint32_t memcachedFlags = 0)
        : bytes(std::move(content)), flags(memcachedFlags) {}

    Value(const char* text) : bytes(text) {}

    bool operator==(const Value&) const = default;

    std::string bytes;
    std::uint32_t flags = 0; ///< Tells memcached clients how to decode the bytes. Redis has none.
};

} // namespace herdlock
