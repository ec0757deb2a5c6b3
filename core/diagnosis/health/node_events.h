#pragma once

#include "herdlock/store/node_stats.h"

#include <deque>

namespace herdlock::ops {

/// Most keys of one database went between two readings.
struct KeyLoss {
    enum class Cause { Restart, Flush, Unknown };

    bool operator==(const KeyLoss&) const = default;

    Cause cause = Cause::Unknown;
    std::uint64_t before = 0;
    std::uint64_t now = 0;
    WallTime from{};
    WallTime until{};
    /// On memcached after a flush: its count of stored items before that. See Lifetime::itemsStored.
    std::optional<std::int64_t> itemsStored{};
    std::string occasion{}; ///< The same for all programs that notice this loss, and another for the next.
};

/// Something that a node has refused lately.
struct Refused {
    bool operator==(const Refused&) const = default;

    std::int64_t count;
    WallTime from;
    WallTime until;
};

/// Between two readings the node restarted, or another took its place.
struct NodeChange {
    /// Programs that notice it at times this far apart have noticed the same one.
    static constexpr Millis sameWithin = 10min;

    WallTime lastRead{};
    WallTime noticed{};
    std::string life{};
    std::string replaced{};       ///< The node that this one has taken over from, if any.
    bool isAnotherServer = false; ///< It has the same address, but has been up for too long to have restarted.
    std::uint64_t keysBefore = 0;
    std::uint64_t keysAfter = 0;
    std::vector<std::uint32_t> emptiedDatabases{}; ///< Each has a KeyLoss.
};

/// What has lately happened to one node. Its readings may be a second apart, or come from runs of `check` that
/// are hours apart.
struct NodeEvents {
    /// What is needed of the last reading.
    struct Reading {
        WallTime at{};
        std::string life{};
        std::optional<std::chrono::seconds> uptime{};
        std::map<std::uint32_t, std::uint64_t> keys{}; ///< By database.
        Lifetime lifetime{};
        std::int64_t expiredOrEvicted = 0;
        std::vector<std::string> replicas{};
    };
    struct MemoryUse {
        WallTime at;
        std::uint64_t bytes;
    };
    struct Stall {
        WallTime at;
        Millis took;
    };

    void note(const NodeStats& node, WallTime now);
    /// Until the memory reaches this limit, at the rate of the last minutes. Nothing unless it is growing.
    [[nodiscard]] std::optional<Millis> timeUntil(std::uint64_t memoryLimit) const;

    std::optional<Reading> last{};
    std::optional<NodeChange> change{}; ///< It stays for a minute.
    /// By database. Each stays for a quarter of an hour, or until half of its keys are back.
    std::map<std::uint32_t, KeyLoss> losses{};
    // These stay for five minutes after the last refusal.
    std::optional<Refused> refusedClients{};
    std::optional<Refused> refusedWrites{};
    /// When each was missed. It stays for a quarter of an hour, since it may have been taken away on purpose.
    std::map<std::string, WallTime> lostReplicas{};
    std::deque<MemoryUse> memory{}; ///< A few readings, the oldest first.
    std::deque<Stall> stalls{}; ///< The round trips of the last minute that were far slower than the fastest.
    std::optional<std::chrono::microseconds> fastestRoundTrip{};

private:
    void noteLosses(const Reading& before, const Reading& now, bool hasRestarted);
    void noteRestart(const Reading& before, const Reading& now);
    void noteRefilling(const Reading& now);
    void noteReplicas(const Reading& before, const Reading& now);
    void noteMemory(std::optional<std::uint64_t> bytes, WallTime now);
    void noteRoundTrip(std::chrono::microseconds took, WallTime now);

    bool m_wasJustFlushed = false;
};

} // namespace herdlock::ops
