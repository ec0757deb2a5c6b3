#include "herdlock/redis/notifications.h"

#include "herdlock/store/text.h"

#include <poll.h>

#include <algorithm>
#include <array>

namespace herdlock::redis {
namespace {

/// The writes that take a lock, and all that ends one.
constexpr auto lockEvents =
    std::to_array<std::pair<std::string_view, KeyChange::Kind>>({{"set", KeyChange::Kind::Written},
                                                                 {"hincrby", KeyChange::Kind::Written},
                                                                 {"zadd", KeyChange::Kind::Written},
                                                                 {"del", KeyChange::Kind::Removed},
                                                                 {"expired", KeyChange::Kind::Expired},
                                                                 {"evicted", KeyChange::Kind::Evicted}});

class Notifications {
public:
    explicit Notifications(Server& server)
        : m_server(server),
          m_keyspace("__keyspace@" + std::to_string(server.url.database) + "__:"),
          m_keyevent("__keyevent@" + std::to_string(server.url.database) + "__:") {}

    Result<void> run(std::span<const std::string> globs, const ChangeSink& sink, const std::stop_token& stop) {
        const auto setting = readSetting();
        if (!setting) {
            return failure(setting);
        }
        Result<void> going;
        for (const auto& [node, flags] : *setting) {
            going = going.and_then([&, &each = *node, &its = flags] { return join(each, its, globs); });
        }
        const Millis pause = m_server.router.canFailOver() ? 5s : 30s;
        for (Instant recheck = Instant::clock::now() + pause; going && !stop.stop_requested();) {
            going = takeMessages();
            if (going && m_live && !sink(std::exchange(m_changes, {}))) {
                break;
            }
            if (Instant::clock::now() > recheck) {
                recheck += pause;
                if (readSetting() != setting) {
                    break;
                }
            }
        }
        return going;
    }

private:
    /// Nothing where CONFIG is forbidden.
    using Flags = std::optional<std::string>;
    /// Each primary tells only of its own keys.
    using Setting = std::map<Node*, Flags>;

    Result<Setting> readSetting() {
        return m_server.router.layout().and_then([](const Router::SharedLayout& layout) -> Result<Setting> {
            Setting setting;
            for (Node* node : layout->primaries()) {
                const auto pair = node->call({"CONFIG", "GET", "notify-keyspace-events"});
                if (!pair && pair.error().code == ErrorCode::Unreachable) {
                    return failure(pair);
                }
                setting[node] = pair ? Flags((*pair)[1].text()) : std::nullopt;
            }
            return layout->gap ? tl::unexpected(*layout->gap) : Result<Setting>(setting);
        });
    }

    Result<void> join(Node& node, const Flags& flags, std::span<const std::string> globs) {
        const auto has = [&](const char* any) {
            return flags.value_or("").find_first_of(any) != std::string::npos;
        };
        if (flags && !(has("KE") && has("A$") && has("Ag"))) {
            return failure(
                ErrorCode::Unsupported,
                "This Redis sends no keyspace notifications for locks: notify-keyspace-events needs K$gx.");
        }
        m_trustsSilence &= flags.has_value();
        return node.connect().and_then([&](std::unique_ptr<Connection> connection) {
            subscribe(*connection, globs, flags && !has("K"));
            return m_connections.emplace_back(std::move(connection))->send();
        });
    }

    /// By key where possible, because the server then sends nothing about other keys.
    void subscribe(Connection& connection, std::span<const std::string> globs, bool byEvent) const {
        if (byEvent) {
            for (const auto& [event, kind] : lockEvents) {
                connection.queue({"PSUBSCRIBE", std::string(m_keyevent).append(event)});
            }
            return;
        }
        for (const std::string& glob : globs) {
            connection.queue({"PSUBSCRIBE", m_keyspace + globLiteral(m_server.url.prefix) + glob});
        }
    }

    Result<void> takeMessages() {
        std::vector<pollfd> watched;
        watched.reserve(m_connections.size());
        for (const auto& connection : m_connections) {
            watched.push_back({.fd = connection->socket().descriptor(), .events = POLLIN, .revents = 0});
        }
        poll(watched.data(), watched.size(), 100);
        Result<void> going;
        for (std::size_t i = 0; going && i < watched.size(); ++i) {
            going = watched[i].revents == 0 ? going : takeMessages(*m_connections[i]);
        }
        return going;
    }

    Result<void> takeMessages(Connection& connection) {
        connection.socket().setDeadline(m_server.nextDeadline());
        return connection.receivePushed().map([&](const std::vector<Reply>& messages) {
            connection.ownTraffic().notifications += std::ssize(messages);
            for (const Reply& message : messages) {
                const bool isNews = message[0].text() == "pmessage";
                m_live |= isNews || m_trustsSilence;
                if (isNews) {
                    note(message[2].text(), message[3].text());
                }
            }
        });
    }

    void note(std::string_view channel, std::string_view payload) {
        const std::string_view subject = channel.substr(std::min(m_keyspace.size(), channel.size()));
        const auto [key, event] =
            channel.starts_with(m_keyspace) ? std::pair(subject, payload) : std::pair(payload, subject);
        const auto* known = std::ranges::find(lockEvents, event, [](const auto& each) { return each.first; });
        if (known != lockEvents.end() && key.starts_with(m_server.url.prefix)) {
            m_changes.push_back({known->second, std::string(key.substr(m_server.url.prefix.size()))});
        }
    }

    Server& m_server;
    std::string m_keyspace;
    std::string m_keyevent;
    std::vector<std::unique_ptr<Connection>> m_connections;
    bool m_trustsSilence = true; ///< Where CONFIG is forbidden, only a message shows that messages come.
    bool m_live = false;
    std::vector<KeyChange> m_changes;
};

} // namespace

Result<void> listenForChanges(Server& server, std::span<const std::string> globs, const ChangeSink& sink,
                              const std::stop_token& stop) {
    return Notifications(server).run(globs, sink, stop);
}

} // namespace herdlock::redis
