#include "herdlock/redis/info.h"

#include "herdlock/store/text.h"

#include <algorithm>
#include <map>

namespace herdlock::redis {
namespace {

class Info {
public:
    explicit Info(Reply reply) : m_reply(std::move(reply)) {
        for (const std::string_view line : split(m_reply.text(), '\n')) {
            if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
                m_fields[line.substr(0, colon)] = trimmed(line.substr(colon + 1));
            }
        }
    }

    [[nodiscard]] std::string_view text(std::string_view name) const {
        const auto found = m_fields.find(name);
        return found == m_fields.end() ? std::string_view() : found->second;
    }

    [[nodiscard]] std::optional<std::uint64_t> number(std::string_view name) const {
        return parseNumber<std::uint64_t>(text(name));
    }

    [[nodiscard]] std::int64_t counter(std::string_view name) const {
        return std::max<std::int64_t>(parseNumber<std::int64_t>(text(name)).value_or(0), 0);
    }

    [[nodiscard]] std::string product() const {
        if (!text("valkey_version").empty()) {
            return "Valkey " + escapeKey(text("valkey_version"));
        }
        return text("redis_version").empty() ? "Redis" : "Redis " + escapeKey(text("redis_version"));
    }

    [[nodiscard]] Evicts evicts() const {
        if (number("maxmemory") == 0 || text("maxmemory_policy") == "noeviction") {
            return Evicts::Nothing;
        }
        return text("maxmemory_policy").starts_with("volatile") ? Evicts::KeysWithExpiry : Evicts::AnyKey;
    }

    /// Over its limit, with nothing that it may evict.
    [[nodiscard]] bool isOutOfMemory() const {
        const std::int64_t limit = counter("maxmemory");
        return limit > 0 && counter("used_memory") - counter("mem_not_counted_for_evict") > limit &&
               (evicts() == Evicts::Nothing || (evicts() == Evicts::KeysWithExpiry && !hasKeysWithExpiry()));
    }

    /// Of `INFO commandstats`: how often the commands were called with which monitors look at keys.
    [[nodiscard]] std::int64_t probes() const {
        std::int64_t calls = 0;
        for (const char* command : {"pttl", "ttl", "type", "pexpiretime", "getrange", "strlen"}) {
            const std::string_view line = text(std::string("cmdstat_") + command);
            calls += numberField<std::int64_t>(line.substr(0, line.find(',')), "calls").value_or(0);
        }
        return calls;
    }

    /// An empty database has no line.
    [[nodiscard]] std::uint64_t keysIn(std::uint32_t database) const {
        const std::string_view line = text("db" + std::to_string(database));
        return numberField<std::uint64_t>(line.substr(0, line.find(',')), "keys").value_or(0);
    }

private:
    [[nodiscard]] bool hasKeysWithExpiry() const {
        return std::ranges::any_of(m_fields, [](const auto& field) {
            return field.first.starts_with("db") && field.second.starts_with("keys=") &&
                   field.second.find(",expires=0,") == std::string_view::npos;
        });
    }

    Reply m_reply;
    std::map<std::string_view, std::string_view> m_fields;
};

/// After a failed save Redis refuses PING as it does writes, and only then.
std::optional<WriteStop> writeStopIn(const Reply& pong) {
    using enum WriteStop::Cause;
    const std::string_view said = pong.errorText();
    if (!said.starts_with("MISCONF")) {
        return std::nullopt;
    }
    return WriteStop{said.find("AOF") == std::string_view::npos ? FailedSnapshot : FailedAppendOnlyFile};
}

std::optional<WriteStop> writeStopIn(const Info& info, Connection& connection) {
    if (info.text("role") == "slave") {
        return std::nullopt;
    }
    if (info.isOutOfMemory()) {
        return WriteStop{WriteStop::Cause::OutOfMemory};
    }
    // This field is there only if at least one replica is needed.
    const auto inStep = info.number("min_slaves_good_slaves");
    if (!inStep) {
        return std::nullopt;
    }
    const auto setting = connection.call({"CONFIG", "GET", "min-replicas-to-write"});
    const auto needed = setting ? parseNumber<std::uint64_t>((*setting)[1].text()) : std::nullopt;
    return *inStep < needed.value_or(1)
               ? std::optional(WriteStop{WriteStop::Cause::TooFewReplicas, *inStep, needed})
               : std::nullopt;
}

} // namespace

Result<NodeStats> readStats(Node& server, std::uint32_t database) {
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
        node.isReplica = info.text("role") == "slave";
        node.writeStop = failedSave ? failedSave : writeStopIn(info, connection);
        if (!reply) {
            node.whyNoTotals = reply.error().message;
        } else if (info.number("keyspace_hits")) {
            node.life = info.text("run_id");
            node.uptime = std::chrono::seconds(info.counter("uptime_in_seconds"));
            node.totals = {.hits = info.counter("keyspace_hits") - own.hits,
                           .misses = info.counter("keyspace_misses") - own.misses,
                           .commands = info.counter("total_commands_processed") - own.commands,
                           .evictions = info.counter("evicted_keys"),
                           .expiries = info.counter("expired_keys")};
            node.memory = info.number("used_memory");
            node.memoryLimit = info.number("maxmemory") == 0 ? std::nullopt : info.number("maxmemory");
            node.keys = info.keysIn(database);
            node.clients = info.number("connected_clients");
            node.evicts = info.evicts();
            if (const auto calls = connection.call({"INFO", "commandstats"})) {
                node.lifetimeHitRate = hitRateOf(info.counter("keyspace_hits") - Info(*calls).probes(),
                                                 info.counter("keyspace_misses"));
            }
        }
        return node;
    });
}

} // namespace herdlock::redis
