#include "herdlock/store/vitals.h"

#include <algorithm>

namespace herdlock {

std::optional<double> hitRateOf(std::int64_t hits, std::int64_t misses) {
    constexpr std::int64_t enough = 100;
    const std::int64_t lookups = std::max<std::int64_t>(hits, 0) + misses;
    return lookups < enough ? std::nullopt
                            : std::optional(1 - static_cast<double>(misses) / static_cast<double>(lookups));
}

std::string ServerInfo::product() const {
    const auto answered = std::ranges::find_if(nodes, [](const auto& node) { return node.has_value(); });
    return answered == nodes.end() ? std::string() : (*answered)->product;
}

std::chrono::microseconds ServerInfo::roundTrip() const {
    std::chrono::microseconds slowest{};
    for (const auto& node : nodes) {
        slowest = node ? std::max(slowest, node->roundTrip) : slowest;
    }
    return slowest;
}

std::vector<Error> ServerInfo::missingNodes() const {
    std::vector<Error> errors;
    for (const auto& node : nodes) {
        if (!node) {
            errors.push_back(node.error());
        }
    }
    return errors;
}

} // namespace herdlock
