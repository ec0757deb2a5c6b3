#include "herdlock/redis/tracking.h"

#include "herdlock/net/node_streams.h"

#include <algorithm>

namespace herdlock::redis {
namespace {

/// As a subscriber, because the server cuts off one that does not read. It would buffer without end for a
/// connection that tracks in RESP3.
class Tracking final : public NodeStream {
public:
    Tracking(std::unique_ptr<Connection> connection, std::string_view prefix)
        : m_connection(std::move(connection)), m_prefix(prefix) {}

    Result<void> start() {
        const auto track = [this](const Reply& id) {
            const std::string self = std::to_string(id.integer().value_or(0));
            return m_prefix.empty()
                       ? m_connection->call({"CLIENT", "TRACKING", "ON", "REDIRECT", self, "BCAST"})
                       : m_connection->call(
                             {"CLIENT", "TRACKING", "ON", "REDIRECT", self, "BCAST", "PREFIX", m_prefix});
        };
        return m_connection->call({"CLIENT", "ID"})
            .and_then(track)
            .and_then(
                [this](const Reply&) { return m_connection->call({"SUBSCRIBE", "__redis__:invalidate"}); })
            .map([](const Reply&) {})
            .map_error([](const Error& error) {
                return error.code == ErrorCode::Unreachable || error.code == ErrorCode::Forbidden
                           ? error
                           : Error{ErrorCode::Unsupported, error.message};
            });
    }

    Socket& socket() override { return m_connection->socket(); }

    Result<bool> receive(std::vector<KeyEvent>& events) override {
        return m_connection->receivePushed().map([&](const std::vector<Reply>& messages) {
            for (const Reply& message : messages) {
                if (message[0].text() == "message") {
                    take(message[2], events);
                }
            }
            return true;
        });
    }

    Result<void> provoke() override {
        m_connection->queue({"PING"});
        return m_connection->send();
    }

private:
    void take(const Reply& keys, std::vector<KeyEvent>& events) const {
        if (keys.isNil()) {
            events.push_back({KeyEvent::Kind::Flushed});
        }
        m_connection->ownTraffic().notifications += static_cast<std::int64_t>(keys.size());
        for (const std::string_view key : keys.texts()) {
            if (key.starts_with(m_prefix)) {
                events.push_back({KeyEvent::Kind::Touched, std::string(key.substr(m_prefix.size()))});
            }
        }
    }

    std::unique_ptr<Connection> m_connection;
    std::string_view m_prefix;
};

} // namespace

Result<void> followByTracking(Server& server, const KeyEventSink& sink, const std::stop_token& stop) {
    const auto primaries = [&] {
        return server.router.layout().and_then(
            [](const Router::SharedLayout& layout) -> Result<std::vector<std::uint16_t>> {
                std::vector<std::uint16_t> indices;
                std::ranges::transform(layout->primaries(), std::back_inserter(indices), &Node::index);
                if (layout->gap) {
                    return tl::unexpected(*layout->gap);
                }
                return indices;
            });
    };
    const auto open = [&](std::uint16_t index) {
        return server.router.nodes().at(index)->connect().and_then([&](std::unique_ptr<Connection> connection) {
            auto tracking = std::make_unique<Tracking>(std::move(connection), server.url.prefix);
            return tracking->start().map([&]() -> std::unique_ptr<NodeStream> { return std::move(tracking); });
        });
    };
    return followNodes({primaries, open, server.url.timeout}, sink, stop);
}

} // namespace herdlock::redis
