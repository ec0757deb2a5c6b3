#include "herdlock/redis/redis_inspector.h"

#include "herdlock/redis/expiry_pin.h"
#include "herdlock/redis/key_facts.h"
#include "herdlock/redis/keyspace_scan.h"
#include "herdlock/redis/members.h"
#include "herdlock/redis/notifications.h"
#include "herdlock/redis/pipeline.h"
#include "herdlock/redis/stats.h"
#include "herdlock/redis/tracking.h"
#include "herdlock/redis/watch_pin.h"
#include "herdlock/store/text.h"

#include <algorithm>

namespace herdlock::redis {
namespace {

/// Of the replies to what heads() asks. A type that cannot be told is an error, lest a lock pass for no lock.
Lookup<Head> readHead(std::span<const Reply> replies, std::uint16_t node, std::size_t limit) {
    auto found = readFacts(replies, node);
    KeyFacts* facts = presentIn(found);
    if (facts == nullptr) {
        return found.map([](const auto&) { return std::optional<Head>(); });
    }
    const Reply& type = replies[1];
    const Reply& start = replies[3];
    const Reply& length = replies[4];
    if (const auto bytes = start.checked(); bytes) {
        facts->type = type.isError() ? KeyType::String : facts->type;
    } else if (bytes.error().code != ErrorCode::WrongType) {
        return failure(bytes);
    } else if (type.isError()) {
        return failure(type.checked());
    }
    const bool hidesLength = length.isError() && start.text().size() == limit;
    const std::uint64_t size = length.count().value_or(start.text().size());
    return Head{.facts = *facts,
                .value = std::string(start.text()),
                .length = size,
                .whole = size <= limit && !hidesLength,
                .hidesLength = hidesLength,
                .stamp = replies[5].count()};
}

/// All keys with the same small number may share one object, and with it one idle time.
std::optional<std::chrono::seconds> idleTimeIn(const Reply& idleTime, const Reply& references) {
    const auto idle = idleTime.count();
    return idle && references.integer() == 1 ? std::optional(std::chrono::seconds(*idle)) : std::nullopt;
}

} // namespace

template <class T, class Ask, class Read>
std::vector<Lookup<T>> RedisInspector::forEach(std::span<const std::string> keys, Ask ask, Read read) {
    std::vector<Lookup<T>> found(keys.size());
    askAboutEach(*m_server, keys, ask, [&](std::size_t index, const Result<KeyReplies>& answer) {
        found[index] = answer.and_then([&](const KeyReplies& own) { return read(own.replies, own.node); });
    });
    return found;
}

std::vector<std::string> RedisInspector::nodes() const {
    std::vector<std::string> names;
    std::ranges::transform(m_server->router.nodes(), std::back_inserter(names),
                           [](const Node* node) { return node->endpoint.name(); });
    return names;
}

Load RedisInspector::load() const {
    Load load;
    std::ranges::for_each(m_server->router.nodes(),
                          [&](const Node* node) { node->peer.ownTraffic.addTo(load); });
    return load;
}

void RedisInspector::closeIdleConnections() {
    std::ranges::for_each(m_server->router.nodes(), [](Node* node) { node->pool.closeIdle(); });
}

Result<ServerInfo> RedisInspector::describe() {
    return m_server->router.layout().and_then([this](const Router::SharedLayout& layout) {
        const bool isCluster = layout->shape == Shape::Cluster;
        ServerInfo server{.deployment = isCluster ? Deployment::Cluster : Deployment::Plain};
        server.deployment = m_server->url.hasSentinels() ? Deployment::Sentinel : server.deployment;
        for (Node* node : layout->primaries()) {
            const auto& stats =
                server.nodes.emplace_back(node->endpoint.name(), readStats(*node, m_server->url)).stats;
            node->isSuspect = !stats && m_server->router.canFailOver();
        }
        server.weaknesses = m_server->router.weaknesses();
        return ServerInfo::ifAnyAnswers(std::move(server));
    });
}

Result<void> RedisInspector::checkWritesLand() {
    const auto layout = m_server->router.layout().value_or(nullptr);
    if (!layout || m_server->router.canFailOver() || !isReplica(*layout->owners.front()).value_or(false)) {
        return {};
    }
    return failure(
        ErrorCode::ReadOnly,
        layout->owners.front()->endpoint.name() +
            " is a read-only replica, or one whose writes would not reach the application. Connect to its primary.");
}

Result<ScanSummary> RedisInspector::scan(std::string_view glob, Detail detail, const KeySink& sink,
                                         const std::stop_token& stop) {
    return scanKeyspace(*m_server, glob, detail, sink, stop);
}

std::vector<Lookup<KeyFacts>> RedisInspector::facts(std::span<const std::string> keys, Detail detail) {
    const Asked asked = std::max(askedFor(detail), Asked::Ttl);
    return forEach<KeyFacts>(
        keys, [&](Connection& connection, const std::string& name) { askFacts(connection, name, asked); },
        readFacts);
}

std::vector<Lookup<Head>> RedisInspector::heads(std::span<const std::string> keys, std::size_t limit) {
    return readHeads(keys, limit, {});
}

std::vector<Lookup<Head>> RedisInspector::headsOfLocks(std::span<const std::string> locks, std::size_t limit) {
    return readHeads(locks, limit, {!m_refusesIdleTime, !m_refusesNoTouch});
}

std::vector<Lookup<Head>> RedisInspector::readHeads(std::span<const std::string> keys, std::size_t limit,
                                                    Care care) {
    const std::string lastByte = std::to_string(limit - 1);
    const auto ask = [&](Connection& connection, const std::string& name) {
        if (limit * batchSize > longestReplies / 2) {
            connection.expectValue();
        }
        if (care.sparesIdleTime) {
            connection.queue({"CLIENT", "NO-TOUCH", "ON"});
        }
        if (care.asksIdleTime) {
            connection.queue({"OBJECT", "IDLETIME", name});
            connection.queue({"OBJECT", "REFCOUNT", name});
        }
        askFacts(connection, name, Asked::Size);
        connection.queue({"GETRANGE", name, "0", lastByte});
        connection.queue({"STRLEN", name});
        connection.queue({"PEXPIRETIME", name}); // Unknown before Redis 7, which leaves the stamp empty.
        if (care.sparesIdleTime) {
            connection.queue({"CLIENT", "NO-TOUCH", "OFF"});
        }
    };
    const auto read = [&](std::span<const Reply> replies, std::uint16_t node) {
        if (care.sparesIdleTime) {
            m_refusesNoTouch = replies.front().isError();
        }
        const auto rest = replies.subspan(care.sparesIdleTime ? 1 : 0);
        auto found = readHead(rest.subspan(care.asksIdleTime ? 2 : 0, 6), node, limit);
        if (Head* head = presentIn(found); head != nullptr && care.asksIdleTime) {
            m_refusesIdleTime = rest[0].isError() || rest[1].isError();
            head->idle = idleTimeIn(rest[0], rest[1]);
        }
        return found;
    };
    auto found = forEach<Head>(keys, ask, read);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (Head* head = presentIn(found[i]); head != nullptr && isCollection(head->facts.type)) {
            if (const auto members = readFirstMembers(*m_server, keys[i], *head, limit); !members) {
                found[i] = failure(members);
            }
        }
    }
    return found;
}

Result<std::vector<std::string>> RedisInspector::members(std::string_view key, KeyType type, std::size_t limit,
                                                         const std::stop_token& stop) {
    return readAllMembers(*m_server, key, type, limit, stop);
}

Result<std::shared_ptr<Pin>> RedisInspector::pin(std::string_view key) {
    auto watched = WatchPin::open(m_server, key);
    if (!watched && watched.error().code == ErrorCode::Forbidden) {
        if (auto scripted = ExpiryPin::open(m_server, key)) {
            return scripted;
        }
    }
    return watched;
}

Result<std::unique_ptr<WriteWatch>> RedisInspector::watch(std::span<const std::string> keys) {
    std::vector<std::string> names;
    std::ranges::transform(keys, std::back_inserter(names), std::bind_front(&Server::fullName, m_server));
    return KeyWatch::open(m_server, names);
}

Result<bool> RedisInspector::addCollection(std::string_view key, KeyType type,
                                           std::span<const std::string> members, Ttl ttl) {
    const std::string name = m_server->fullName(key);
    const auto queueWrites = [&](Connection& connection) {
        for (std::size_t i = 0; i + 1 < members.size(); i += 2) {
            if (type == KeyType::Hash) {
                connection.queue({"HSET", name, members[i], members[i + 1]});
            } else {
                connection.queue({"ZADD", name, members[i + 1], members[i]});
            }
        }
        if (ttl) {
            connection.queue({"PEXPIRE", name, std::to_string(ttl->count())});
        }
    };
    m_server->router.confirmPrimary();
    return KeyWatch::open(m_server, {&name, 1}).and_then([&](const std::unique_ptr<KeyWatch>& watch) {
        return m_server->call(name, {"PTTL", name}).and_then([&](const Reply& left) {
            return left.meansAbsent() ? watch->commit(queueWrites) : false;
        });
    });
}

Result<void> RedisInspector::listen(std::span<const std::string> globs, const ChangeSink& sink,
                                    const std::stop_token& stop) {
    return listenForChanges(*m_server, globs, sink, stop);
}

Result<void> RedisInspector::follow(const KeyEventSink& sink, const std::stop_token& stop) {
    return followByTracking(*m_server, sink, stop);
}

Result<std::vector<std::size_t>> RedisInspector::subscribers(std::span<const std::string> channels) {
    if (m_refusesSubscribers) {
        return failure(ErrorCode::Forbidden, "This server does not report who listens to a channel.");
    }
    std::vector<std::size_t> counts(channels.size());
    const auto addThoseOf = [&](Connection& connection, std::size_t first) {
        for (const std::string& channel :
             channels.subspan(first, std::min(batchSize, channels.size() - first))) {
            connection.queue({"PUBSUB", "NUMSUB", channel});
        }
        return connection.flush().and_then([&](const std::vector<Reply>& replies) -> Result<void> {
            for (std::size_t i = 0; i < replies.size(); ++i) {
                counts[first + i] += replies[i][1].count().value_or(0);
            }
            auto checked = connection.lastError().checked().map([](const Reply&) {});
            m_refusesSubscribers = !checked && checked.error().code != ErrorCode::Unreachable;
            return checked;
        });
    };
    return m_server->router.layout().and_then([&](const Router::SharedLayout& layout) {
        Result<void> going;
        for (Node* node : layout->primaries()) {
            for (std::size_t first = 0; going && first < channels.size(); first += batchSize) {
                going = node->pool.with([&](Connection& connection) { return addThoseOf(connection, first); });
            }
        }
        return going.map([&] { return counts; });
    });
}

Result<void> RedisInspector::wake(const WakeUp& wakeUp) {
    const std::string list = m_server->fullName(wakeUp.name);
    const auto send = [&](Connection& connection) {
        if (wakeUp.way == WakeUp::Way::Channel) {
            return connection.call({"PUBLISH", wakeUp.name, wakeUp.message});
        }
        // LTRIM rather than DEL: a key of another type is somebody's data, and is then left as it is.
        return connection.call({"LPUSH", list, wakeUp.message}).and_then([&](const Reply&) {
            connection.queue({"LTRIM", list, "0", "0"});
            return connection.call({"PEXPIRE", list, "1000"});
        });
    };
    return m_server->withKey(list, send, Call::Insistent).map([](const Reply&) {});
}

} // namespace herdlock::redis
