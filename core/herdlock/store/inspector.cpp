#include "herdlock/store/inspector.h"

#include <algorithm>
#include <array>

namespace herdlock {
namespace {

constexpr std::array<std::string_view, 8> typeNames{"",    "string", "hash",   "list",
                                                    "set", "zset",   "stream", "other"};

} // namespace

std::string_view nameOf(KeyType type) {
    return typeNames.at(static_cast<std::size_t>(type));
}

KeyType keyTypeNamed(std::string_view name) {
    const auto* found = std::ranges::find(typeNames, name);
    return found == typeNames.end() ? KeyType::Other : static_cast<KeyType>(found - typeNames.begin());
}

} // namespace herdlock
