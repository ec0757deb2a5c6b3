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
        const auto flags = readFlags();
        if (!flags && flags.error().code == ErrorCode::Unreachable) {
            return failure(flags);
        }
        const auto has = [&](const char* any) { return flags->find_first_of(any) != std::string::npos; };
        if (flags && !(has("KE") && has("A$") && has("Ag"))) {
            return failure(
                ErrorCode::Unsupported,
                "This Redis sends no keyspace notifications for locks: notify-keyspace-events needs K$gx.");
        }
        const auto opened = Connection::open(m_server, m_server.pool.nextDeadline());
        if (!opened) {
            return failure(opened);
        }
        subscribe(**opened, globs, flags && !has("K"));
        m_trustsSilence = flags.has_value();

        Result<void> going = (*opened)->send();
        for (Instant recheck = Instant::clock::now() + 30s; going && !stop.stop_requested();) {
            going = takeMessages(**opened);
            if (going && m_live && !sink(std::exchange(m_changes, {}))) {
                break;
            }
            if (flags && Instant::clock::now() > recheck) {
                recheck += 30s;
                if (readFlags() != flags) {
                    break;
                }
            }
        }
        return going;
    }

private:
    Result<std::string> readFlags() {
        return m_server.pool.with([](Connection& connection) {
            return connection.call({"CONFIG", "GET", "notify-keyspace-events"}).map([](const Reply& pair) {
                return std::string(pair[1].text());
            });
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

    Result<void> takeMessages(Connection& connection) {
        pollfd watched{.fd = connection.socket().descriptor(), .events = POLLIN, .revents = 0};
        if (poll(&watched, 1, 100) <= 0) {
            return {};
        }
        connection.socket().setDeadline(m_server.pool.nextDeadline());
        return connection.receivePushed().map([this](const std::vector<Reply>& messages) {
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
    bool m_trustsSilence = false; ///< Where CONFIG is forbidden, only a message shows that messages come.
    bool m_live = false;
    std::vector<KeyChange> m_changes;
};

} // namespace

Result<void> listenForChanges(Server& server, std::span<const std::string> globs, const ChangeSink& sink,
                              const std::stop_token& stop) {
    return Notifications(server).run(globs, sink, stop);
}

} // namespace herdlock::redis
