#include "herdlock/store/node_stats.h"

#include <algorithm>

namespace herdlock {

std::optional<double> hitRateOf(std::int64_t hits, std::int64_t misses) {
    constexpr std::int64_t enough = 100;
    const std::int64_t lookups = std::max<std::int64_t>(hits, 0) + misses;
    return lookups < enough ? std::nullopt
                            : std::optional(1 - static_cast<double>(misses) / static_cast<double>(lookups));
}

std::optional<Refusal> refusalIn(const Error& error) {
    for (const Refusal refusal : {Refusal::BusyScript, Refusal::TooManyClients}) {
        if (error.code == ErrorCode::Unreachable && error.message.starts_with(wordsOf(refusal))) {
            return refusal;
        }
    }
    return std::nullopt;
}

std::optional<std::uint64_t> NodeStats::memoryTaken() const {
    std::uint64_t inChunks = 0;
    for (const SlabClass& slab : slabs) {
        inChunks += slab.usedChunks * slab.chunkSize;
    }
    return slabs.empty() ? memory : inChunks;
}

std::optional<std::map<std::uint32_t, std::uint64_t>> ServerInfo::keysByDatabase() const {
    std::map<std::uint32_t, std::uint64_t> sums;
    bool isTold = false;
    for (const auto& [name, stats] : nodes) {
        if (stats && stats->keys) {
            isTold = true;
            for (const auto& [database, keys] : stats->keysByDatabase) {
                sums[database] += keys;
            }
        }
    }
    return isTold ? std::optional(sums) : std::nullopt;
}

bool NodeStats::cannotEvict() const {
    std::uint64_t all = 0;
    for (const auto& [database, count] : keysByDatabase) {
        all += count;
    }
    return evicts == Evicts::Nothing ||
           (evicts == Evicts::KeysWithExpiry && keysWithExpiry && *keysWithExpiry * 20 <= all);
}

bool ServerInfo::hasRoomFor(std::uint64_t connections) const {
    return std::ranges::none_of(nodes, [&](const NodeInfo& node) {
        const auto limit = node.stats ? node.stats->clientLimit : std::nullopt;
        return limit && (node.stats->clients.value_or(0) + connections) * 3 > *limit * 2;
    });
}

bool ServerInfo::billsCommands() const {
    return std::ranges::any_of(nodes,
                               [](const NodeInfo& node) { return node.stats && node.stats->billsCommands; });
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
