#include "herdlock/store/node_stats.h"

#include <algorithm>

namespace herdlock {

std::optional<double> hitRateOf(std::int64_t hits, std::int64_t misses) {
    constexpr std::int64_t enough = 100;
    const std::int64_t lookups = std::max<std::int64_t>(hits, 0) + misses;
    return lookups < enough ? std::nullopt
                            : std::optional(1 - static_cast<double>(misses) / static_cast<double>(lookups));
}

Result<ServerInfo> ServerInfo::ifAnyAnswers(ServerInfo server) {
    if (server.missingNodes().size() == server.nodes.size()) {
        return failure(server.nodes.front().stats);
    }
    return server;
}

std::string ServerInfo::product() const {
    const auto answered =
        std::ranges::find_if(nodes, [](const NodeInfo& node) { return node.stats.has_value(); });
    return answered == nodes.end() ? std::string() : answered->stats->product;
}

std::chrono::microseconds ServerInfo::roundTrip() const {
    std::chrono::microseconds slowest{};
    for (const auto& [name, stats] : nodes) {
        slowest = stats ? std::max(slowest, stats->roundTrip) : slowest;
    }
    return slowest;
}

std::vector<Error> ServerInfo::missingNodes() const {
    std::vector<Error> errors;
    for (const auto& [name, stats] : nodes) {
        if (!stats) {
            errors.push_back(stats.error());
        }
    }
    return errors;
}

} // namespace herdlock
