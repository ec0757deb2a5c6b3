#pragma once

#include "herdlock/store/clock.h"
#include "herdlock/store/duration.h"

#include <map>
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
    std::int64_t changes = 0; ///< To keys. Redis counts them from 0 again after each save.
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

/// Why a node that is running serves no request.
enum class Refusal { BusyScript, TooManyClients };

/// The words by which an error tells of it.
constexpr std::string_view wordsOf(Refusal refusal) {
    return refusal == Refusal::BusyScript ? "Redis is busy with a script"
                                          : "The server takes no more connections";
}
std::optional<Refusal> refusalIn(const Error& error);

/// Since the node's start. Unlike Totals, they can be compared between programs.
struct Lifetime {
    bool operator==(const Lifetime&) const = default;

    std::int64_t refusedClients = 0;
    std::int64_t refusedWrites = 0; ///< By memcached, for lack of memory.
    std::optional<std::int64_t> flushes{};
    /// Only memcached, which goes on counting flushed items as keys until it comes upon them.
    std::optional<std::int64_t> itemsStored{};
};

/// A replica, as its primary sees it.
struct Replica {
    bool operator==(const Replica&) const = default;

    std::string name{};
    bool isOnline = false;          ///< Otherwise it is still being sent the data.
    std::chrono::seconds silence{}; ///< Since it last confirmed. It does so each second.
    std::uint64_t bytesBehind = 0;
};

/// A replica's link to its primary.
struct PrimaryLink {
    bool operator==(const PrimaryLink&) const = default;

    std::string primary{};
    bool isUp = false;
    bool isSyncing = false;
    /// Since the primary was last heard, or the link went down. Nothing if it was never up.
    std::optional<std::chrono::seconds> silence{};
};

struct Persistence {
    bool operator==(const Persistence&) const = default;

    WallTime lastSave{}; ///< Or the server's start, if it has not saved.
    std::uint64_t unsavedChanges = 0;
    bool lastSaveFailed = false;
    bool appendsToFile = false;
    bool lastAppendFailed = false;
};

/// An entry of the slow log, without its arguments.
struct SlowCommand {
    static constexpr std::chrono::seconds mattersFor = 5min;

    bool operator==(const SlowCommand&) const = default;

    std::string name{};
    std::string family{}; ///< Of its key, such as `user:*`. Empty if it has none, or if that could be data.
    Millis took{};
    std::chrono::seconds age{};
};

/// The items of one size on a memcached.
struct SlabClass {
    bool operator==(const SlabClass&) const = default;

    std::uint64_t chunkSize = 0;
    std::uint64_t pages = 0;
    std::uint64_t chunks = 0;
    std::uint64_t usedChunks = 0;
    std::uint64_t evictions = 0;
    std::chrono::seconds oldest{}; ///< Since its least recently used item was used.
};

/// One node at one moment. Where statistics are forbidden, only the first two are known.
struct NodeStats {
    bool operator==(const NodeStats&) const = default;

    /// The memory that counts against the limit. On memcached that includes the unused ends of chunks.
    [[nodiscard]] std::optional<std::uint64_t> memoryTaken() const;
    /// Whether it refuses writes once its memory is full: it evicts nothing, or only the few keys with an
    /// expiry.
    [[nodiscard]] bool cannotEvict() const;

    std::string product{}; ///< With its version, where the server tells.
    std::chrono::microseconds roundTrip{};
    std::string life{}; ///< Changes with each restart.
    std::optional<std::chrono::seconds> uptime{};
    std::optional<Totals> totals{};
    std::optional<std::uint64_t> memory{};
    std::optional<std::uint64_t> memoryLimit{};
    std::optional<std::uint64_t> keys{}; ///< In the databases that the URL covers.
    std::optional<std::uint64_t> clients{};
    /// Since its start, and rather too low than too high: earlier monitors have added hits of their own.
    std::optional<double> lifetimeHitRate{};
    Evicts evicts = Evicts::AnyKey;
    bool isReplica = false;
    bool hidesTtls = false;
    std::string whyNoTotals{};
    std::optional<WriteStop> writeStop{};

    /// Of the whole server, without the empty ones. memcached has only database 0.
    std::map<std::uint32_t, std::uint64_t> keysByDatabase{};
    std::optional<std::uint64_t> keysWithExpiry{};
    std::optional<std::uint64_t> clientLimit{};
    std::optional<std::uint64_t> blockedClients{};
    std::optional<std::uint64_t> peakMemory{};
    std::optional<std::uint64_t> residentMemory{};
    std::string evictionPolicy{};
    Lifetime lifetime{};
    std::optional<Persistence> persistence{};
    std::optional<PrimaryLink> primaryLink{};
    std::vector<Replica> replicas{};
    std::optional<std::vector<SlowCommand>>
        slowCommands{}; ///< The latest first. Nothing if there is no log to read.
    std::vector<SlabClass> slabs{};
    bool billsCommands = false; ///< It is a service that charges for each.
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
    /// Summed over the nodes. Nothing if none tells.
    [[nodiscard]] std::optional<std::map<std::uint32_t, std::uint64_t>> keysByDatabase() const;
    [[nodiscard]] bool billsCommands() const;
    /// Whether every node could take this many more connections, and still have a third of them free.
    [[nodiscard]] bool hasRoomFor(std::uint64_t connections) const;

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
    std::int64_t notifications = 0; ///< Those that it was sent. They are not in `busy`.
};

} // namespace herdlock
