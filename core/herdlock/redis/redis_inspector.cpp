#include "herdlock/redis/redis_inspector.h"

#include "herdlock/redis/info.h"
#include "herdlock/redis/notifications.h"
#include "herdlock/redis/watch_pin.h"
#include "herdlock/store/text.h"

namespace herdlock::redis {
namespace {

/// Keys in one SCAN page or pipeline. Larger ones finish little sooner, and hold other clients up.
constexpr std::size_t batchSize = 500;

// MEMORY USAGE rather than STRLEN, which would count as a use and so change the eviction order.
void askFacts(Connection& connection, const std::string& name, Detail detail) {
    connection.queue({"PTTL", name});
    if (detail == Detail::Full) {
        connection.queue({"TYPE", name});
        connection.queue({"MEMORY", "USAGE", name});
    }
}

Lookup<KeyFacts> readFacts(std::span<const Reply> replies) {
    if (replies[0].isError()) {
        return failure(replies[0].checked());
    }
    if (replies[0].meansAbsent()) {
        return std::nullopt;
    }
    KeyFacts facts{.ttl = replies[0].ttl()};
    if (replies.size() > 1) {
        if (replies[1].text() == "none") {
            return std::nullopt;
        }
        facts.type = keyTypeNamed(replies[1].text());
        facts.size = replies[2].count();
    }
    return facts;
}

} // namespace

template <class T, class Ask, class Read>
std::vector<Lookup<T>> RedisInspector::forEach(std::span<const std::string> keys, Ask ask, Read read) {
    std::vector<Lookup<T>> found;
    found.reserve(keys.size());
    while (found.size() < keys.size()) {
        const auto batch = keys.subspan(found.size(), std::min(batchSize, keys.size() - found.size()));
        const auto replies = m_server->pool.with([&](Connection& connection) {
            for (const std::string& key : batch) {
                ask(connection, m_server->fullName(key));
            }
            return connection.flush();
        });
        if (!replies) {
            found.resize(keys.size(), failure(replies));
            break;
        }
        const std::size_t each = replies->size() / batch.size();
        for (std::size_t i = 0; i < batch.size(); ++i) {
            found.push_back(read(std::span(*replies).subspan(i * each, each)));
        }
    }
    return found;
}

Result<Reply> RedisInspector::call(Command command) {
    return m_server->pool.with([&](Connection& connection) { return connection.call(command); });
}

Result<ServerInfo> RedisInspector::describe() {
    return readVitals(*m_server).map([](const NodeVitals& node) { return ServerInfo{{node}}; });
}

Result<ScanSummary> RedisInspector::scan(std::string_view glob, Detail detail, const KeySink& sink,
                                         const std::stop_token& stop) {
    const std::string& prefix = m_server->url.prefix;
    const std::string match = globLiteral(prefix).append(glob);
    std::string cursor = "0";
    do {
        if (stop.stop_requested()) {
            return failure(ErrorCode::Cancelled, "The scan was cancelled.");
        }
        const auto page = call({"SCAN", cursor, "MATCH", match, "COUNT", std::to_string(batchSize)});
        if (!page) {
            return failure(page);
        }
        cursor = (*page)[0].text();
        const Reply names = (*page)[1];
        std::vector<std::string> keys;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (const std::string_view name = names[i].text(); name.starts_with(prefix)) {
                keys.emplace_back(name.substr(prefix.size()));
            }
        }
        const auto found = detail == Detail::Name ? std::vector<Lookup<KeyFacts>>(keys.size(), KeyFacts())
                                                  : facts(keys, detail);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (!found[i]) {
                return failure(found[i]);
            }
            if (const auto& present = *found[i]; present && !sink(keys[i], *present)) {
                return ScanSummary{.endedEarly = true};
            }
        }
    } while (cursor != "0");
    return ScanSummary{.keysSwept = call({"DBSIZE"}).value_or(Reply()).count()};
}

std::vector<Lookup<KeyFacts>> RedisInspector::facts(std::span<const std::string> keys, Detail detail) {
    return forEach<KeyFacts>(
        keys, [&](Connection& connection, const std::string& name) { askFacts(connection, name, detail); },
        readFacts);
}

std::vector<Lookup<Head>> RedisInspector::heads(std::span<const std::string> keys, std::size_t limit) {
    const std::string lastByte = std::to_string(limit - 1);
    const auto ask = [&](Connection& connection, const std::string& name) {
        askFacts(connection, name, Detail::Full);
        connection.queue({"GETRANGE", name, "0", lastByte});
        connection.queue({"STRLEN", name});
        connection.queue({"PEXPIRETIME", name}); // Unknown before Redis 7, which leaves the stamp empty.
    };
    const auto read = [&](std::span<const Reply> replies) -> Lookup<Head> {
        const auto found = readFacts(replies);
        if (!found) {
            return failure(found);
        }
        const auto& present = *found;
        if (!present) {
            return std::nullopt;
        }
        if (const auto bytes = replies[3].checked(); !bytes && bytes.error().code != ErrorCode::WrongType) {
            return failure(bytes);
        }
        const std::uint64_t length = replies[4].count().value_or(replies[3].text().size());
        return Head{.facts = *present,
                    .value = std::string(replies[3].text()),
                    .length = length,
                    .whole = length <= limit,
                    .stamp = replies[5].count()};
    };
    auto found = forEach<Head>(keys, ask, read);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (Head* head = presentIn(found[i]); head != nullptr && head->facts.type > KeyType::String) {
            if (const auto members = readMembers(keys[i], *head, limit); !members) {
                found[i] = failure(members);
            }
        }
    }
    return found;
}

Result<void> RedisInspector::readMembers(const std::string& key, Head& head, std::size_t limit) {
    const std::string name = m_server->fullName(key);
    const KeyType type = head.facts.type;
    head.whole = false;
    if (type == KeyType::Other) {
        return {};
    }
    constexpr std::array<std::string_view, 5> counters{"HLEN", "LLEN", "SCARD", "ZCARD", "XLEN"};
    const auto length =
        call({counters.at(static_cast<std::size_t>(type) - static_cast<std::size_t>(KeyType::Hash)), name});
    if (!length) {
        return failure(length);
    }
    head.length = length->count().value_or(0);

    // A member cannot be read in part, so big ones are left unread.
    constexpr std::uint64_t largestMember = 16384;
    if (type == KeyType::Stream || head.facts.size.value_or(0) > head.length * largestMember) {
        return {};
    }
    const bool paired = type == KeyType::Hash || type == KeyType::SortedSet;
    const auto members = [&] {
        if (type == KeyType::List) {
            return call({"LRANGE", name, "0", "99"});
        }
        if (type == KeyType::SortedSet) {
            return call({"ZRANGE", name, "0", "99", "WITHSCORES"});
        }
        return call({paired ? "HSCAN" : "SSCAN", name, "0", "COUNT", "100"}).map([](const Reply& page) {
            return page[1];
        });
    }();
    if (!members) {
        return failure(members);
    }
    std::string& text = head.value.bytes;
    for (std::size_t i = 0; i < members->size(); ++i) {
        text += escapeKey((*members)[i].text()) + (paired && i % 2 == 0 ? " = " : "\n");
    }
    head.whole = text.size() <= limit && members->size() >= head.length * (paired ? 2 : 1);
    text.resize(std::min(text.size(), limit));
    return {};
}

Result<std::shared_ptr<Pin>> RedisInspector::pin(std::string_view key) {
    return WatchPin::open(m_server, key);
}

Result<void> RedisInspector::listen(std::span<const std::string> globs, const ChangeSink& sink,
                                    const std::stop_token& stop) {
    return listenForChanges(*m_server, globs, sink, stop);
}

Result<void> RedisInspector::wake(const WakeUp& wakeUp) {
    const auto send = [&](Connection& connection) {
        if (wakeUp.way == WakeUp::Way::Channel) {
            return connection.call({"PUBLISH", wakeUp.name, wakeUp.message});
        }
        // LTRIM rather than DEL: a key of another type is somebody's data, and is then left as it is.
        const std::string list = m_server->fullName(wakeUp.name);
        return connection.call({"LPUSH", list, wakeUp.message}).and_then([&](const Reply&) {
            connection.queue({"LTRIM", list, "0", "0"});
            return connection.call({"PEXPIRE", list, "1000"});
        });
    };
    return m_server->pool.with(send, Call::Insistent).map([](const Reply&) {});
}

} // namespace herdlock::redis
