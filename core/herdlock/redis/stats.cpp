#include "herdlock/redis/stats.h"

#include "herdlock/redis/info.h"
#include "herdlock/redis/slow_log.h"
#include "herdlock/store/text.h"

namespace herdlock::redis {
namespace {

std::optional<std::uint64_t> settingOf(Connection& connection, std::string_view name) {
    const auto setting = connection.call({"CONFIG", "GET", name});
    return setting ? parseNumber<std::uint64_t>((*setting)[1].text()) : std::nullopt;
}

/// After a failed save Redis refuses PING as it does writes, and only then.
std::optional<WriteStop> writeStopIn(const Reply& pong) {
    using enum WriteStop::Cause;
    const std::string_view said = pong.errorText();
    if (!said.starts_with("MISCONF")) {
        return std::nullopt;
    }
    return WriteStop{said.find("AOF") == std::string_view::npos ? FailedSnapshot : FailedAppendOnlyFile};
}

std::optional<WriteStop> writeStopIn(const Info& info, const NodeStats& node, Connection& connection) {
    if (node.isReplica) {
        return std::nullopt;
    }
    if (const std::int64_t limit = info.counter("maxmemory");
        limit > 0 && info.counter("used_memory") - info.counter("mem_not_counted_for_evict") > limit &&
        node.cannotEvict() && (node.evicts == Evicts::Nothing || node.keysWithExpiry == 0U)) {
        return WriteStop{WriteStop::Cause::OutOfMemory};
    }
    // This field is there only if at least one replica is needed.
    const auto inStep = info.number("min_slaves_good_slaves");
    if (!inStep) {
        return std::nullopt;
    }
    const auto needed = settingOf(connection, "min-replicas-to-write");
    return *inStep < needed.value_or(1)
               ? std::optional(WriteStop{WriteStop::Cause::TooFewReplicas, *inStep, needed})
               : std::nullopt;
}

void addKeys(NodeStats& node, const Info& info, const Url& url) {
    node.keysByDatabase = info.byDatabase("keys");
    // Without this heading, no line need not mean no keys.
    if (node.keysByDatabase.empty() && !info.hasSection("Keyspace")) {
        return;
    }
    std::uint64_t covered = 0;
    for (const auto& [database, keys] : node.keysByDatabase) {
        covered += url.coversEveryDatabase() || database == url.database ? keys : 0;
    }
    std::uint64_t expiring = 0;
    for (const auto& [database, keys] : info.byDatabase("expires")) {
        expiring += keys;
    }
    node.keys = covered;
    node.keysWithExpiry = expiring;
}

void addLevels(NodeStats& node, const Info& info) {
    node.life = info.text("run_id");
    if (info.number("uptime_in_seconds")) {
        node.uptime = std::chrono::seconds(info.counter("uptime_in_seconds"));
    }
    node.memory = info.number("used_memory");
    node.memoryLimit = info.number("maxmemory") == 0 ? std::nullopt : info.number("maxmemory");
    node.peakMemory = info.number("used_memory_peak");
    node.residentMemory = info.number("used_memory_rss");
    node.evicts = info.evicts();
    node.evictionPolicy = escapeKey(info.text("maxmemory_policy"));
    node.clients = info.number("connected_clients");
    node.clientLimit = info.number("maxclients");
    node.blockedClients = info.number("blocked_clients");
    node.lifetime.refusedClients = info.counter("rejected_connections");
    node.isReplica = info.isReplica();
    node.persistence = info.persistence();
    node.primaryLink = info.primaryLink();
    node.replicas = info.replicas();
}

Totals totalsOf(const Info& info, const OwnTraffic& own) {
    return {.hits = info.counter("keyspace_hits") - own.hits,
            .misses = info.counter("keyspace_misses") - own.misses,
            .commands = info.counter("total_commands_processed") - own.commands,
            .evictions = info.counter("evicted_keys"),
            .expiries = info.counter("expired_keys"),
            .changes = info.counter("rdb_changes_since_last_save")};
}

void addCommandCounts(NodeStats& node, const Info& info, Connection& connection) {
    const Info calls(connection.call({"INFO", "commandstats"}).value_or(Reply()));
    // INFO has just been called, so a server that counts calls has counted some.
    if (calls.callsOf({"info"}) == 0) {
        return;
    }
    const std::int64_t byMonitors = calls.callsOf({"pttl", "ttl", "type", "pexpiretime", "getrange", "strlen"});
    node.lifetimeHitRate =
        hitRateOf(info.counter("keyspace_hits") - byMonitors, info.counter("keyspace_misses"));
    node.lifetime.flushes = calls.callsOf({"flushall", "flushdb", "swapdb"});
}

} // namespace

Result<NodeStats> readStats(Node& server, const Url& url) {
    return server.pool.with([&](Connection& connection) -> Result<NodeStats> {
        const Instant start = Instant::clock::now();
        const auto pong = connection.call({"PING"});
        const auto failedSave = writeStopIn(connection.lastError());
        if (!pong && pong.error().code != ErrorCode::Forbidden && !failedSave) {
            return failure(pong);
        }
        NodeStats node{.roundTrip =
                           std::chrono::ceil<std::chrono::microseconds>(Instant::clock::now() - start)};

        OwnTraffic& own = server.peer.ownTraffic;
        const auto paused = own.pauseLookups();
        const auto reply = connection.call({"INFO"});
        if (!reply && reply.error().code != ErrorCode::Forbidden &&
            reply.error().code != ErrorCode::ServerFault) {
            return failure(reply);
        }
        const Info info(reply.value_or(Reply()));
        node.product = server.peer.hangsUp ? "A Redis proxy" : info.product();
        node.billsCommands =
            node.product.starts_with("Upstash") || lowerCase(server.endpoint.host).ends_with(".upstash.io");
        addLevels(node, info);
        addKeys(node, info, url);
        if (info.number("keyspace_hits")) {
            node.totals = totalsOf(info, own);
            addCommandCounts(node, info, connection);
        } else {
            node.whyNoTotals = reply ? "Its INFO has no keyspace_hits." : reply.error().message;
        }
        node.writeStop = failedSave ? failedSave : writeStopIn(info, node, connection);
        // INFO has it from Redis 6.2 on.
        if (node.clients && !node.clientLimit) {
            node.clientLimit = settingOf(connection, "maxclients");
        }
        if (!server.peer.refusesSlowLog) {
            node.slowCommands = readSlowLog(connection, info, url.prefix);
            server.peer.refusesSlowLog = !node.slowCommands && connection.lastError().isError() &&
                                         connection.lastError().checked().error().code == ErrorCode::Forbidden;
        }
        return node;
    });
}

} // namespace herdlock::redis
