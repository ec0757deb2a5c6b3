#include "herdlock/redis/info.h"

#include "herdlock/store/text.h"

#include <algorithm>

namespace herdlock::redis {
namespace {

/// Of a field such as `keys=3,expires=1`.
std::string_view partOf(std::string_view line, std::string_view name) {
    for (const std::string_view part : split(line, ',')) {
        if (const auto value = field(part, name)) {
            return *value;
        }
    }
    return {};
}

std::uint32_t smallNumber(std::string_view text) {
    return parseNumber<std::uint32_t>(text).value_or(0);
}

} // namespace

Info::Info(Reply reply) : m_reply(std::move(reply)) {
    for (const std::string_view line : split(m_reply.text(), '\n')) {
        if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
            m_fields[line.substr(0, colon)] = trimmed(line.substr(colon + 1));
        }
    }
}

std::string_view Info::text(std::string_view name) const {
    const auto found = m_fields.find(name);
    return found == m_fields.end() ? std::string_view() : found->second;
}

std::optional<std::uint64_t> Info::number(std::string_view name) const {
    return parseNumber<std::uint64_t>(text(name));
}

std::int64_t Info::counter(std::string_view name) const {
    return std::max<std::int64_t>(parseNumber<std::int64_t>(text(name)).value_or(0), 0);
}

// Each of the others gives a redis_version too.
std::string Info::product() const {
    for (const std::string product : {"Valkey", "Dragonfly", "Garnet", "Upstash", "Redis"}) {
        if (const std::string_view version = text(lowerCase(product) + "_version"); !version.empty()) {
            return product + " " + escapeKey(version);
        }
    }
    return "Redis";
}

Evicts Info::evicts() const {
    if (number("maxmemory") == 0 || text("maxmemory_policy") == "noeviction") {
        return Evicts::Nothing;
    }
    return text("maxmemory_policy").starts_with("volatile") ? Evicts::KeysWithExpiry : Evicts::AnyKey;
}

std::map<std::uint32_t, std::uint64_t> Info::byDatabase(std::string_view name) const {
    std::map<std::uint32_t, std::uint64_t> counts;
    for (const auto& [title, line] : m_fields) {
        const auto database =
            title.starts_with("db") ? parseNumber<std::uint32_t>(title.substr(2)) : std::nullopt;
        if (database && partOf(line, "keys") != "0") {
            counts[*database] = parseNumber<std::uint64_t>(partOf(line, name)).value_or(0);
        }
    }
    return counts;
}

std::int64_t Info::callsOf(std::initializer_list<std::string_view> commands) const {
    std::int64_t calls = 0;
    for (const std::string_view command : commands) {
        calls += parseNumber<std::int64_t>(partOf(text(std::string("cmdstat_").append(command)), "calls"))
                     .value_or(0);
    }
    return calls;
}

std::optional<Persistence> Info::persistence() const {
    const auto saved = parseNumber<std::uint32_t>(text("rdb_last_save_time"));
    if (!saved) {
        return std::nullopt;
    }
    return Persistence{.lastSave = WallTime(std::chrono::seconds(*saved)),
                       .unsavedChanges = number("rdb_changes_since_last_save").value_or(0),
                       .lastSaveFailed = text("rdb_last_bgsave_status") == "err",
                       .appendsToFile = number("aof_enabled") == 1,
                       .lastAppendFailed = text("aof_last_write_status") == "err"};
}

std::optional<PrimaryLink> Info::primaryLink() const {
    if (!isReplica() || text("master_link_status").empty()) {
        return std::nullopt;
    }
    const bool isUp = text("master_link_status") == "up";
    const auto seconds = parseNumber<std::uint32_t>(
        text(isUp ? "master_last_io_seconds_ago" : "master_link_down_since_seconds"));
    return PrimaryLink{.primary = escapeKey(text("master_host")) + ":" + escapeKey(text("master_port")),
                       .isUp = isUp,
                       .isSyncing = number("master_sync_in_progress") == 1,
                       .silence = seconds ? std::optional(std::chrono::seconds(*seconds)) : std::nullopt};
}

std::vector<Replica> Info::replicas() const {
    const std::uint64_t written = number("master_repl_offset").value_or(0);
    std::vector<Replica> all;
    for (const auto& [title, line] : m_fields) {
        // A backup with redis-cli --rdb is listed too, without a port.
        if (title.starts_with("slave") && parseNumber<std::uint32_t>(title.substr(5)) &&
            partOf(line, "port") != "0") {
            const std::uint64_t confirmed =
                parseNumber<std::uint64_t>(partOf(line, "offset")).value_or(written);
            all.push_back({.name = escapeKey(partOf(line, "ip")) + ":" + escapeKey(partOf(line, "port")),
                           .isOnline = partOf(line, "state") == "online",
                           .silence = std::chrono::seconds(smallNumber(partOf(line, "lag"))),
                           .bytesBehind = written - std::min(confirmed, written)});
        }
    }
    return all;
}

} // namespace herdlock::redis
