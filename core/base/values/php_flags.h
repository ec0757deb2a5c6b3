#pragma once

#include <cstdint>

/// The memcached flags of php-memcached: a type, plus a compression.
namespace herdlock::ops::php_flags {

inline constexpr std::uint32_t typeMask = 0x0f;
inline constexpr std::uint32_t string = 0;
inline constexpr std::uint32_t integer = 1;
inline constexpr std::uint32_t real = 2;
inline constexpr std::uint32_t boolean = 3;
inline constexpr std::uint32_t serialized = 4;
inline constexpr std::uint32_t json = 6;
inline constexpr std::uint32_t msgpack = 7;

/// A compressed value starts with its plain length, in four little-endian bytes.
inline constexpr std::uint32_t compressionMask = 0xf0;
inline constexpr std::uint32_t zlib = 48;
inline constexpr std::uint32_t fastLz = 80;
inline constexpr std::uint32_t zstd = 144;

} // namespace herdlock::ops::php_flags
