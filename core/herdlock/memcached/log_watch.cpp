#include "herdlock/memcached/log_watch.h"

#include "herdlock/net/node_streams.h"
#include "herdlock/store/text.h"

#include <numeric>

namespace herdlock::memcached {
namespace {

/// Any Herdlock reads it, so that its watcher hears something.
constexpr const char* pingKey = "herdlock:ping";

/// A node skips lines for a watcher that does not read, and says so.
class LogWatch final : public NodeStream {
public:
    LogWatch(std::unique_ptr<Link> link, NodePool& pool, std::uint16_t node)
        : m_link(std::move(link)), m_pool(pool), m_node(node), m_nextClient(std::uint64_t{node} << 48U) {
        ++ownMisses().takers;
    }
    LogWatch(const LogWatch&) = delete;
    LogWatch& operator=(const LogWatch&) = delete;
    ~LogWatch() override { --ownMisses().takers; }

    Result<void> start() {
        const std::string node = socket().peer();
        if (m_link->dialect() == Dialect::Binary || m_link->dialect() == Dialect::Proxy) {
            return failure(ErrorCode::Unsupported,
                           node + " has no `watch`: that takes a memcached without SASL or a proxy.");
        }
        MetaConnection& connection = m_link->meta();
        const auto ask = [&](std::string_view command) {
            return connection.send(command).and_then([&] { return connection.nextLine(); });
        };
        auto answer = ask("watch fetchers mutations connevents\r\n");
        const bool tellsOfConnections = answer == "OK";
        // Early releases of 1.6 have no events of connections.
        if (answer && !tellsOfConnections) {
            answer = ask("watch fetchers mutations\r\n");
        }
        if (answer && *answer != "OK") {
            return failure(ErrorCode::Forbidden,
                           node + " does not allow `watch`: " + quote(*answer) + ". It is switched off by -W.");
        }
        // Without those, a descriptor may be another client's by the time that it takes a lock.
        if (tellsOfConnections) {
            std::ignore = m_pool.links(m_node).with([this](Link& link) { return readAddresses(link.meta()); });
        }
        return answer.map([](std::string_view) {});
    }

    Socket& socket() override { return m_link->socket(); }

    Result<bool> receive(std::vector<KeyEvent>& events) override {
        MetaConnection& connection = m_link->meta();
        bool isWhole = true;
        std::int64_t lines = 0;
        auto going = connection.fill();
        for (; going && connection.hasLine(); ++lines) {
            going = connection.nextLine().map([&](std::string_view line) {
                isWhole &= line.starts_with("ts=");
                take(line);
            });
        }
        connection.ownTraffic().notifications += lines;
        deliver(events);
        return going.map([&] { return isWhole; });
    }

    void flush(std::vector<KeyEvent>& events) override {
        settleMiss();
        deliver(events);
    }

    /// A watcher cannot be spoken to, but it is told of every read.
    Result<void> provoke() override {
        return m_pool.links(m_node).with(
            [](Link& link) { return link.get(pingKey, "", 0).map([](const auto&) {}); });
    }

private:
    struct Client {
        std::uint64_t id;
        std::string address{};
        std::string refused{}; ///< The key of its last `add` that failed.
    };

    OwnMisses& ownMisses() { return m_link->meta().ownTraffic().expectedMisses; }

    Client& clientOn(int descriptor) {
        const auto [client, isNew] = m_clients.try_emplace(descriptor, m_nextClient + 1);
        m_nextClient += isNew ? 1 : 0;
        return client->second;
    }

    Result<void> readAddresses(MetaConnection& connection) {
        auto line = connection.send("stats conns\r\n").and_then([&] { return connection.nextLine(); });
        for (; line && line->starts_with("STAT "); line = connection.nextLine()) {
            const auto words = split(*line, ' ');
            const auto descriptor =
                words.size() == 3 && words[1].ends_with(":addr") && words[2].starts_with("tcp")
                    ? parseNumber<int>(words[1].substr(0, words[1].find(':')))
                    : std::nullopt;
            if (descriptor) {
                clientOn(*descriptor).address = words[2].substr(words[2].find(':') + 1);
            }
        }
        return line.map([](std::string_view) {});
    }

    /// By the node's clock. That is set against ours by the line that came soonest.
    Instant timeOf(std::string_view line) {
        // The microseconds come without their leading zeros.
        const std::string_view stamp = field(line, "ts").value_or("");
        const std::size_t dot = std::min(stamp.find('.'), stamp.size());
        const Instant then(
            std::chrono::seconds(parseNumber<std::uint32_t>(stamp.substr(0, dot)).value_or(0)) +
            std::chrono::microseconds(
                parseNumber<std::uint32_t>(stamp.substr(std::min(dot + 1, stamp.size()))).value_or(0)));
        const auto offset = Instant::clock::now() - then;
        if (!m_offset || offset < *m_offset || offset > *m_offset + 2s) {
            m_offset = offset;
        }
        return then;
    }

    /// All by one offset, so that they stay in order.
    void deliver(std::vector<KeyEvent>& events) {
        // Each thread of the node has a log of its own, and the node sends one after the other.
        std::ranges::stable_sort(m_taken, {}, &KeyEvent::at);
        for (KeyEvent& event : std::exchange(m_taken, {})) {
            event.at += m_offset.value_or(0s);
            events.push_back(std::move(event));
        }
    }

    void settleMiss() {
        auto read = std::exchange(m_miss, std::nullopt);
        if (read && !ownMisses().take(read->key)) {
            pass(std::move(*read));
        }
    }

    void take(std::string_view line) {
        const auto type = field(line, "type");
        const int descriptor = numberField<int>(line, "cfd").value_or(-1);
        if (type == "item_store") {
            takeStore(line, clientOn(descriptor), timeOf(line));
            return;
        }
        settleMiss();
        if (type == "item_get" && field(line, "status") != "found") {
            m_miss = {KeyEvent::Kind::Missed, percentDecode(field(line, "key").value_or("")), timeOf(line),
                      clientOn(descriptor).id};
        } else if (type == "conn_new" || type == "conn_close") {
            if (auto gone = m_clients.extract(descriptor); gone && !gone.mapped().refused.empty()) {
                pass({KeyEvent::Kind::Left, std::move(gone.mapped().refused), timeOf(line), gone.mapped().id});
            }
            if (type == "conn_new" && field(line, "transport") == "tcp") {
                clientOn(descriptor).address = Endpoint{std::string(field(line, "rip").value_or("")),
                                                        numberField<std::uint16_t>(line, "rport").value_or(0)}
                                                   .name();
            }
        }
    }

    /// A store looks its key up first, and the line before is that look-up.
    void takeStore(std::string_view line, Client& client, Instant at) {
        KeyEvent event{KeyEvent::Kind::Modified, percentDecode(field(line, "key").value_or("")), at, client.id};
        const bool wasMissing = m_miss && m_miss->key == event.key && m_miss->client == client.id;
        if (wasMissing) {
            m_miss.reset();
        }
        settleMiss();
        const auto command = field(line, "cmd");
        if (field(line, "status") != "stored") {
            event.kind = KeyEvent::Kind::Refused;
            if (command != "add") {
                return;
            }
            client.refused = event.key;
        } else if (command == "add") {
            event.kind = KeyEvent::Kind::Created;
            event.address = client.address;
        } else if (command == "set" || command == "replace") {
            event.kind = wasMissing ? KeyEvent::Kind::Created : KeyEvent::Kind::Overwritten;
        }
        pass(std::move(event));
    }

    void pass(KeyEvent event) {
        if (event.key.starts_with(m_pool.url.prefix) && event.key != pingKey) {
            event.key.erase(0, m_pool.url.prefix.size());
            m_taken.push_back(std::move(event));
        }
    }

    std::unique_ptr<Link> m_link;
    NodePool& m_pool;
    std::uint16_t m_node;
    std::uint64_t m_nextClient;
    std::unordered_map<int, Client> m_clients; ///< By their descriptors on the node.
    std::optional<KeyEvent> m_miss;            ///< Until the next line shows whether it was a read.
    std::vector<KeyEvent> m_taken;
    std::optional<Instant::duration> m_offset;
};

} // namespace

Result<void> followByWatching(NodePool& pool, const KeyEventSink& sink, const std::stop_token& stop) {
    std::vector<std::uint16_t> all(pool.size());
    std::iota(all.begin(), all.end(), std::uint16_t{0});
    const auto open = [&](std::uint16_t node) {
        return pool.links(node).take(pool.links(node).nextDeadline()).and_then([&](std::unique_ptr<Link> link) {
            auto watch = std::make_unique<LogWatch>(std::move(link), pool, node);
            return watch->start().map([&]() -> std::unique_ptr<NodeStream> { return std::move(watch); });
        });
    };
    return followNodes({[&] { return all; }, open, pool.url.timeout}, sink, stop);
}

} // namespace herdlock::memcached
