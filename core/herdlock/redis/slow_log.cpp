#include "herdlock/redis/slow_log.h"

#include "herdlock/store/text.h"

#include <algorithm>
#include <array>

namespace herdlock::redis {
namespace {

bool isWord(std::string_view text) {
    constexpr std::size_t longest = 32;
    return !text.empty() && text.size() <= longest &&
           lowerCase(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz_-.") == std::string::npos;
}

/// Empty unless the command is known to have one there: any other argument may be a password or a value.
std::string_view keyOf(const std::string& command, const Reply& words) {
    constexpr auto keyFirst = std::to_array<std::string_view>({"append",
                                                               "bitcount",
                                                               "del",
                                                               "dump",
                                                               "get",
                                                               "getrange",
                                                               "hdel",
                                                               "hgetall",
                                                               "hkeys",
                                                               "hmget",
                                                               "hmset",
                                                               "hscan",
                                                               "hset",
                                                               "hvals",
                                                               "linsert",
                                                               "lindex",
                                                               "lpush",
                                                               "lrange",
                                                               "lrem",
                                                               "ltrim",
                                                               "mget",
                                                               "mset",
                                                               "pfcount",
                                                               "psetex",
                                                               "restore",
                                                               "rpush",
                                                               "sadd",
                                                               "sdiff",
                                                               "set",
                                                               "setex",
                                                               "setrange",
                                                               "sinter",
                                                               "smembers",
                                                               "sort",
                                                               "srem",
                                                               "sscan",
                                                               "sunion",
                                                               "unlink",
                                                               "xadd",
                                                               "xrange",
                                                               "xtrim",
                                                               "zadd",
                                                               "zrange",
                                                               "zrangebyscore",
                                                               "zrem",
                                                               "zremrangebyrank",
                                                               "zremrangebyscore",
                                                               "zrevrange",
                                                               "zrevrangebyscore",
                                                               "zscan"});
    if (command.starts_with("eval") || command.starts_with("fcall")) {
        return words[2].text() == "0" ? std::string_view() : words[3].text();
    }
    return std::ranges::count(keyFirst, command) > 0 ? words[1].text() : std::string_view();
}

/// Only the first part of a name, and only if it is a word: later parts are ids.
std::string familyOf(std::string_view key, std::string_view prefix) {
    key.remove_prefix(key.starts_with(prefix) ? prefix.size() : 0);
    const std::size_t colon = key.find(':');
    return colon != std::string_view::npos && isWord(key.substr(0, colon))
               ? std::string(key.substr(0, colon)) + ":*"
               : std::string();
}

} // namespace

std::optional<std::vector<SlowCommand>> readSlowLog(Connection& connection, const Info& info,
                                                    std::string_view prefix) {
    using std::chrono::microseconds;
    using std::chrono::seconds;
    const std::int64_t told = info.counter("server_time_usec");
    const auto now = std::chrono::floor<seconds>(told > 0 ? microseconds(told)
                                                          : systemClock()->wallNow().time_since_epoch());
    // Entries are long, so the whole log is read only if the latest ones do not reach back far enough.
    constexpr std::size_t few = 16;
    auto log = connection.call({"SLOWLOG", "GET", std::to_string(few)});
    if (log && log->size() == few && (*log)[few - 1][1].integer() >= (now - SlowCommand::mattersFor).count()) {
        log = connection.call({"SLOWLOG", "GET", "128"});
    }
    if (!log) {
        return std::nullopt;
    }
    std::vector<SlowCommand> commands;
    for (std::size_t i = 0; i < log->size(); ++i) {
        const Reply entry = (*log)[i];
        const Reply words = entry[3];
        const std::string command = lowerCase(words[0].text());
        std::string name = isWord(command) ? command : "?";
        std::ranges::transform(name, name.begin(),
                               [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
        const auto number = [&](std::size_t index) {
            return std::max<std::int64_t>(entry[index].integer().value_or(0), 0);
        };
        commands.push_back({.name = std::move(name),
                            .family = familyOf(keyOf(command, words), prefix),
                            .took = std::chrono::floor<Millis>(microseconds(number(2))),
                            .age = std::max(now - seconds(number(1)), 0s)});
    }
    return commands;
}

} // namespace herdlock::redis
