#include "herdlock/memcached/memcached_inspector.h"

#include "herdlock/memcached/metadump.h"
#include "herdlock/memcached/node_stats.h"
#include "herdlock/store/text.h"

#include <fnmatch.h>

namespace herdlock::memcached {
namespace {

/// Every write gets a new CAS, so remembering it is all the grip that is needed.
class CasPin final : public Pin {
public:
    CasPin(std::shared_ptr<NodePool> pool, std::string_view key) : m_pool(std::move(pool)), m_key(key) {}

    Result<void> grip() {
        return currentCas().map([this](std::uint64_t cas) { m_cas = cas; });
    }

    Result<bool> intact() override {
        return currentCas().map([this](std::uint64_t cas) { return cas != 0 && cas == m_cas; });
    }

    Result<bool> swap(const std::optional<Write>& write) override {
        return m_pool->withKey(
            m_key, [&](Link& link, const std::string& stored) { return link.swap(stored, m_cas, write); });
    }

private:
    Result<std::uint64_t> currentCas() {
        return m_pool->withKey(m_key, [](Link& link, const std::string& stored) {
            return link.get(stored, "c u", 0).map([](const std::optional<Head>& item) {
                return item ? item->stamp.value_or(0) : 0;
            });
        });
    }

    std::shared_ptr<NodePool> m_pool;
    std::string m_key;
    std::uint64_t m_cas = 0;
};

/// Reads the reply to `me`, which unlike `mg` leaves the hit counters alone.
Lookup<KeyFacts> nextFacts(MetaConnection& connection, std::uint16_t node) {
    return connection.nextLine().and_then([&](std::string_view line) -> Lookup<KeyFacts> {
        if (line == "EN") {
            return std::nullopt;
        }
        // The key is skipped: it could itself read like a field.
        const std::string_view fields = line.substr(std::min(line.find(' ', 3), line.size()));
        const auto expiry = numberField<std::int32_t>(fields, "exp");
        if (!line.starts_with("ME ") || !expiry) {
            return connection.reject(line);
        }
        // 1.6.18 prints the time left negated, and later releases do not.
        return KeyFacts{.type = KeyType::String,
                        .ttl = *expiry == -1 ? Ttl() : std::chrono::abs(std::chrono::seconds(*expiry)),
                        .size = numberField<std::uint64_t>(fields, "size"),
                        .node = node};
    });
}

} // namespace

template <class T, class Read>
std::vector<Lookup<T>> MemcachedInspector::forEach(std::span<const std::string> keys, const std::string& verb,
                                                   const std::string& options, Read read) {
    // Small enough for the socket buffers, so that sending never waits for our own reading.
    constexpr std::size_t batchSize = 100;
    struct Request {
        std::size_t index;
        std::string command;
    };
    std::vector<Lookup<T>> found(keys.size());
    std::vector<std::vector<Request>> byNode(m_pool->size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (const auto placed = m_pool->place(keys[i])) {
            byNode[placed->node].push_back({i, std::string(verb).append(placed->stored).append(options)});
        } else {
            found[i] = failure(placed);
        }
    }
    for (std::uint16_t node = 0; node < m_pool->size(); ++node) {
        Result<void> healthy;
        for (std::span<const Request> left = byNode[node]; !left.empty();) {
            const auto batch = left.first(std::min(batchSize, left.size()));
            left = left.subspan(batch.size());
            const auto exchange = [&](Link& link) {
                std::string commands;
                for (const Request& request : batch) {
                    commands += request.command;
                }
                const auto looking = link.meta().footprint().looking();
                Result<void> going = link.meta().send(commands);
                for (const Request& request : batch) {
                    going = going.and_then(
                        [&] { return (found[request.index] = read(link.meta(), node)).map([](auto&) {}); });
                }
                return going;
            };
            // After one failure the node is not asked again: each try could cost a whole timeout.
            healthy = healthy.and_then([&] { return m_pool->links(node).with(exchange); });
            for (const Request& request : healthy ? batch.first(0) : batch) {
                found[request.index] = failure(healthy);
            }
        }
    }
    return found;
}

std::vector<std::string> MemcachedInspector::nodes() const {
    std::vector<std::string> names;
    std::ranges::transform(m_pool->url.endpoints, std::back_inserter(names), &Endpoint::name);
    return names;
}

std::uint64_t MemcachedInspector::commandsSent() const {
    std::int64_t sent = 0;
    for (const Footprint& node : m_pool->footprints()) {
        sent += node.commands;
    }
    return static_cast<std::uint64_t>(sent);
}

Result<ServerInfo> MemcachedInspector::describe() {
    ServerInfo server;
    for (std::uint16_t node = 0; node < m_pool->size(); ++node) {
        server.nodes.push_back(m_pool->links(node).with([](Link& link) { return readVitals(link.meta()); }));
    }
    if (server.missingNodes().size() == m_pool->size()) {
        return failure(server.nodes.front());
    }
    return server;
}

Result<ScanSummary> MemcachedInspector::scan(std::string_view glob, Detail /*detail*/, const KeySink& sink,
                                             const std::stop_token& stop) {
    const std::string& prefix = m_pool->url.prefix;
    const std::string pattern(glob);
    const bool everything = pattern == "*";
    ScanSummary summary;
    std::uint64_t swept = 0;
    std::string key;
    for (std::uint16_t node = 0; node < m_pool->size(); ++node) {
        const auto filter = [&](std::string_view stored, KeyFacts facts) {
            ++swept;
            if (!stored.starts_with(prefix)) {
                return true;
            }
            key = stored.substr(prefix.size());
            facts.node = node;
            return (!everything && fnmatch(pattern.c_str(), key.c_str(), 0) != 0) || sink(key, facts);
        };
        const auto finished = m_pool->links(node).with(
            [&](Link& link) { return metadump(link.meta(), m_pool->url.timeout, filter, stop); });
        if (!finished) {
            summary.missingNodes.push_back(finished.error());
            if (finished.error().code == ErrorCode::Cancelled ||
                summary.missingNodes.size() == m_pool->size()) {
                return failure(finished);
            }
        } else if (!*finished) {
            summary.endedEarly = true;
            return summary;
        }
    }
    summary.keysSwept = swept;
    return summary;
}

std::vector<Lookup<KeyFacts>> MemcachedInspector::facts(std::span<const std::string> keys, Detail /*detail*/) {
    auto found = forEach<KeyFacts>(keys, "me ", "\r\n", nextFacts);

    // Where the time left is negated, -1 is either no expiry or one second. Only `mg` can tell which.
    std::vector<std::string> unsure;
    std::vector<KeyFacts*> targets;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (KeyFacts* facts = presentIn(found[i]); facts != nullptr && !facts->ttl) {
            unsure.push_back(keys[i]);
            targets.push_back(facts);
        }
    }
    const auto items = forEach<Head>(unsure, "mg ", " t u\r\n", [](MetaConnection& connection, std::uint16_t) {
        return connection.nextItem(0);
    });
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (const auto& item = items[i]) {
            targets[i]->ttl = item->value_or(Head{.facts = {.ttl = 0ms}}).facts.ttl;
        }
    }
    return found;
}

std::vector<Lookup<Head>> MemcachedInspector::heads(std::span<const std::string> keys, std::size_t limit) {
    return forEach<Head>(keys, "mg ", " v t f c u\r\n", [&](MetaConnection& connection, std::uint16_t node) {
        return connection.nextItem(limit).map([&](std::optional<Head> item) {
            if (item) {
                item->facts.node = node;
            }
            return item;
        });
    });
}

Result<std::shared_ptr<Pin>> MemcachedInspector::pin(std::string_view key) {
    auto pin = std::make_shared<CasPin>(m_pool, key);
    return pin->grip().map([&]() -> std::shared_ptr<Pin> { return pin; });
}

Result<void> MemcachedInspector::listen(std::span<const std::string> /*globs*/, const ChangeSink& /*sink*/,
                                        const std::stop_token& /*stop*/) {
    return failure(ErrorCode::Unsupported, "memcached sends no keyspace notifications.");
}

Result<void> MemcachedInspector::wake(const WakeUp& /*wakeUp*/) {
    // It has neither lists nor channels, so whoever waits on it polls.
    return {};
}

} // namespace herdlock::memcached
