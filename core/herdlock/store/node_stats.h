#pragma once

#include "herdlock/store/duration.h"

#include <optional>
#include <vector>

namespace herdlock {

/// Running totals, less what this connection has added itself. Only their differences mean anything.
struct Totals {
    bool operator==(const Totals&) const = default;

    std::int64_t hits = 0;
    std::int64_t misses = 0;
    std::int64_t commands = 0;
    std::int64_t evictions = 0;
    std::int64_t expiries = 0;
};

/// What a node drops when its memory is full.
enum class Evicts { Nothing, KeysWithExpiry, AnyKey };

/// Why a node refuses every write, and with that every lock.
struct WriteStop {
    enum class Cause { OutOfMemory, FailedSnapshot, FailedAppendOnlyFile, TooFewReplicas };

    bool operator==(const WriteStop&) const = default;

    Cause cause;
    std::uint64_t replicas = 0;                    ///< Those that are in step.
    std::optional<std::uint64_t> replicasNeeded{}; ///< If the server tells.
};

/// One node at one moment. Where statistics are forbidden, only the first two are known.
struct NodeStats {
    bool operator==(const NodeStats&) const = default;

    std::string product{}; ///< With its version, where the server tells.
    std::chrono::microseconds roundTrip{};
    std::string life{}; ///< Changes with each restart.
    std::optional<std::chrono::seconds> uptime{};
    std::optional<Totals> totals{};
    std::optional<std::uint64_t> memory{};
    std::optional<std::uint64_t> memoryLimit{};
    std::optional<std::uint64_t> keys{};
    std::optional<std::uint64_t> clients{};
    /// Since its start, and rather too low than too high: earlier monitors have added hits of their own.
    std::optional<double> lifetimeHitRate{};
    Evicts evicts = Evicts::AnyKey;
    bool isReplica = false;
    bool hidesTtls = false;
    std::string whyNoTotals{};
    std::optional<WriteStop> writeStop{};
};

/// Nothing if there were too few to tell.
std::optional<double> hitRateOf(std::int64_t hits, std::int64_t misses);

struct NodeInfo {
    bool operator==(const NodeInfo&) const = default;

    std::string name{};
    Result<NodeStats> stats{};
};

enum class Deployment { Plain, Cluster, Sentinel };

struct ServerInfo {
    bool operator==(const ServerInfo&) const = default;

    /// Otherwise the error of its first node.
    static Result<ServerInfo> ifAnyAnswers(ServerInfo server);

    /// Of the first node that answered.
    [[nodiscard]] std::string product() const;
    /// To the slowest node.
    [[nodiscard]] std::chrono::microseconds roundTrip() const;
    [[nodiscard]] std::vector<Error> missingNodes() const;

    std::vector<NodeInfo> nodes{}; ///< Those that hold keys.
    Deployment deployment = Deployment::Plain;
    /// What leaves the cache working but with less to fall back on, each in a sentence.
    std::vector<std::string> weaknesses{};
};

/// What a connection has cost its cache so far.
struct Load {
    std::int64_t commands = 0;
    /// The processor time of the node that has worked most for it: an estimate, and rather too high.
    std::chrono::nanoseconds busy{};
};

} // namespace herdlock
