#include "herdlock/redis/pipeline.h"

#include <algorithm>

namespace herdlock::redis {
namespace {

class Pipeline {
public:
    Pipeline(Server& server, std::span<const std::string> keys, const AskAboutKey& ask, const TakeReplies& take)
        : m_server(server), m_keys(keys), m_ask(ask), m_take(take) {}

    void run() {
        // The layout also tells of a proxy, which would hang up on some commands.
        const auto layout = m_server.router.layout();
        std::map<Node*, std::vector<std::size_t>> byNode;
        for (std::size_t i = 0; i < m_keys.size(); ++i) {
            if (const auto owner =
                    layout.and_then([&](const auto&) { return m_server.router.ownerOf(nameOf(i)); })) {
                byNode[*owner].push_back(i);
            } else {
                m_take(i, failure(owner));
            }
        }
        for (const auto& [node, indices] : byNode) {
            askNode(*node, indices);
        }
    }

private:
    [[nodiscard]] std::string nameOf(std::size_t index) const { return m_server.fullName(m_keys[index]); }

    static bool redirects(const Reply& reply) { return Redirect::in(reply).has_value(); }

    void askNode(Node& node, std::span<const std::size_t> left) {
        while (!left.empty()) {
            const auto batch = left.first(std::min(batchSize, left.size()));
            const auto replies = node.pool.with([&](Connection& connection) {
                std::ranges::for_each(batch, [&](std::size_t index) { m_ask(connection, nameOf(index)); });
                return connection.flush();
            });
            if (!replies) {
                // It is not asked again: each try could cost a whole timeout.
                std::ranges::for_each(left, [&](std::size_t index) { m_take(index, failure(replies)); });
                return;
            }
            const std::size_t each = replies->size() / batch.size();
            for (std::size_t i = 0; i < batch.size(); ++i) {
                if (const auto own = std::span(*replies).subspan(i * each, each);
                    std::ranges::any_of(own, redirects)) {
                    askAlone(batch[i]);
                } else {
                    m_take(batch[i], KeyReplies{own, node.index});
                }
            }
            left = left.subspan(batch.size());
        }
    }

    void askAlone(std::size_t index) {
        const std::string name = nameOf(index);
        const auto replies = m_server.withKey(name, [&](Connection& connection) {
            m_ask(connection, name);
            return connection.flush().and_then([](std::vector<Reply> all) -> Result<std::vector<Reply>> {
                const auto moved = std::ranges::find_if(all, redirects);
                return moved == all.end() ? Result<std::vector<Reply>>(all) : failure(moved->checked());
            });
        });
        m_take(index, replies.and_then([&](const std::vector<Reply>& all) {
            return m_server.router.ownerOf(name).map(
                [&](const Node* node) { return KeyReplies{all, node->index}; });
        }));
    }

    Server& m_server;
    std::span<const std::string> m_keys;
    const AskAboutKey& m_ask;
    const TakeReplies& m_take;
};

} // namespace

void askAboutEach(Server& server, std::span<const std::string> keys, const AskAboutKey& ask,
                  const TakeReplies& take) {
    if (!keys.empty()) {
        Pipeline(server, keys, ask, take).run();
    }
}

} // namespace herdlock::redis
