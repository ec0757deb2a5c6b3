#include "herdlock/net/node_streams.h"

#include <poll.h>

#include <algorithm>
#include <map>
#include <thread>

namespace herdlock {
namespace {

class NodeStreams {
public:
    explicit NodeStreams(const StreamSource& source) : m_source(source) {}

    Result<void> run(const KeyEventSink& sink, const std::stop_token& stop) {
        for (Instant checkDue; !stop.stop_requested();) {
            if (Instant::clock::now() >= checkDue) {
                if (auto checked = checkNodes(); !checked) {
                    return checked;
                }
                checkDue = Instant::clock::now() + 1s;
            }
            receive();
            std::vector<Error> gaps;
            for (const auto& [index, node] : m_nodes) {
                if (!node.stream) {
                    gaps.push_back(node.stream.error());
                }
            }
            if (gaps.size() == m_nodes.size()) {
                return tl::unexpected(gaps.at(0));
            }
            if (!sink({m_events, std::exchange(m_hasBroken, false), gaps})) {
                break;
            }
            m_events.clear();
        }
        return {};
    }

private:
    struct Followed {
        Result<std::unique_ptr<NodeStream>> stream = failure(ErrorCode::Unreachable, {});
        Instant heard{};    ///< Or when it was last tried.
        Instant provoked{}; ///< Later than `heard` while an answer is owed.
    };

    Result<void> checkNodes() {
        const auto indices = m_source.nodes();
        if (!indices) {
            return failure(indices);
        }
        std::erase_if(m_nodes, [&](const auto& each) { return std::ranges::count(*indices, each.first) == 0; });
        for (const std::uint16_t index : *indices) {
            Followed& node = m_nodes[index];
            const Instant now = Instant::clock::now();
            if (node.stream) {
                checkAlive(node, now);
            } else if (now - node.heard >= std::max<Millis>(5s, m_source.timeout) || node.heard == Instant()) {
                node.stream = m_source.open(index);
                node.heard = Instant::clock::now();
                m_hasBroken |= node.stream.has_value();
            }
        }
        return m_nodes.empty() ? failure(ErrorCode::Unreachable, "No node holds keys.") : Result<void>();
    }

    void checkAlive(Followed& node, Instant now) {
        Socket& socket = (*node.stream)->socket();
        if (node.provoked <= node.heard && now - node.heard >= 5s) {
            socket.setDeadline(now + m_source.timeout);
            node.provoked = now;
            if (const auto sent = (*node.stream)->provoke(); !sent) {
                lose(node, sent.error());
            }
        } else if (node.provoked > node.heard && now - node.provoked > m_source.timeout + 2s &&
                   socket.isQuiet()) {
            lose(node, socket.abandon("has gone silent").value());
        }
    }

    void lose(Followed& node, const Error& why) {
        node = {tl::unexpected(why)};
        m_hasBroken = true;
    }

    /// For one short while, so that a busy server's events come in batches.
    void receive() {
        const Instant end = Instant::clock::now() + 10ms;
        if (!receiveOnce(25ms)) {
            for (auto& [index, node] : m_nodes) {
                if (node.stream) {
                    (*node.stream)->flush(m_events);
                }
            }
            return;
        }
        std::this_thread::sleep_for(3ms);
        while (Instant::clock::now() < end && receiveOnce(0ms)) {
        }
    }

    bool receiveOnce(Millis patience) {
        std::vector<pollfd> watched;
        watched.reserve(m_nodes.size());
        for (auto& [index, node] : m_nodes) {
            watched.push_back({.fd = node.stream ? (*node.stream)->socket().descriptor() : -1,
                               .events = POLLIN,
                               .revents = 0});
        }
        if (poll(watched.data(), watched.size(), static_cast<int>(patience.count())) <= 0) {
            return false;
        }
        for (std::size_t i = 0; auto& [index, node] : m_nodes) {
            if (watched[i++].revents == 0) {
                continue;
            }
            node.heard = Instant::clock::now();
            (*node.stream)->socket().setDeadline(node.heard + m_source.timeout);
            if (const auto isWhole = (*node.stream)->receive(m_events)) {
                m_hasBroken |= !*isWhole;
            } else {
                lose(node, isWhole.error());
            }
        }
        return true;
    }

    const StreamSource& m_source;
    std::map<std::uint16_t, Followed> m_nodes;
    std::vector<KeyEvent> m_events;
    bool m_hasBroken = true;
};

} // namespace

Result<void> followNodes(const StreamSource& source, const KeyEventSink& sink, const std::stop_token& stop) {
    return NodeStreams(source).run(sink, stop);
}

} // namespace herdlock
