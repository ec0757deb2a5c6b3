#include "herdlock/redis/keyspace_scan.h"

#include "herdlock/redis/key_facts.h"
#include "herdlock/redis/pipeline.h"
#include "herdlock/store/text.h"

#include <algorithm>
#include <bitset>
#include <set>

namespace herdlock::redis {
namespace {

class KeyspaceScan {
public:
    KeyspaceScan(Server& server, std::string_view glob, Detail detail, const KeySink& sink,
                 std::stop_token stop)
        : m_server(server),
          m_match(globLiteral(server.url.prefix).append(glob)),
          m_asked(askedFor(detail)),
          m_sink(sink),
          m_stop(std::move(stop)) {}

    Result<ScanSummary> run(const Router::SharedLayout& start) {
        m_latest = start;
        for (std::size_t slot = 0; slot < start->owners.size(); ++slot) {
            entrust(start->owners[slot], slot);
        }
        for (std::size_t visitsLeft = (3 * m_pending.size()) + 2; !m_pending.empty();) {
            if (visitsLeft-- == 0) {
                addOnce(m_summary.gaps,
                        {ErrorCode::ServerFault, "The cluster kept moving keys while they were listed."});
                break;
            }
            Node& node = *m_pending.front();
            m_pending.pop_front();
            Visit& visit = m_visits[&node];
            visit.outcome = list(node, visit);
            if (m_summary.endedEarly) {
                return m_summary;
            }
            if (m_stop.stop_requested()) {
                return failure(ErrorCode::Cancelled, "The scan was cancelled.");
            }
            followKeys(node, visit);
        }
        return conclude();
    }

private:
    struct Visit {
        std::bitset<slotCount> slots{}; ///< Those whose keys it answers for.
        bool wasRelieved = false;       ///< It had some, and they have all gone to other nodes.
        Result<void> outcome{};
        std::optional<std::uint64_t> keys{};
    };

    struct Found {
        std::string cursor = "0";
        Reply names{};
    };

    struct Page {
        Reply names{};
        std::vector<Reply> facts{}; ///< As many for each name as `m_asked` says.
    };

    void schedule(Node* node) {
        if (node != nullptr && std::ranges::count(m_pending, node) == 0) {
            m_pending.push_back(node);
        }
    }

    void entrust(Node* node, std::size_t slot) {
        if (node != nullptr) {
            m_visits[node].slots.set(slot);
            m_visits[node].wasRelieved = false;
            schedule(node);
        }
    }

    static void addOnce(std::vector<Error>& errors, const Error& error) {
        if (std::ranges::count(errors, error.code, &Error::code) == 0) {
            errors.push_back(error);
        }
    }

    /// On one connection throughout, because a cursor means nothing to a server that has restarted.
    Result<void> list(Node& node, Visit& visit) {
        auto taken = node.connect();
        if (!taken) {
            return failure(taken);
        }
        Connection& connection = **taken;
        // The server has work nearly all the time: it gives a page's facts while the next names are read, and
        // finds the names after those while the page is passed on.
        std::optional<Connection::Exchange> scanning = beginScan(connection, "0");
        for (Reply names; scanning || names.size() > 0;) {
            auto asking = beginAsking(connection, names);
            const auto next = scanning ? finishScan(connection, std::move(*scanning)) : Found();
            auto facts = next.and_then([&](const Found&) { return connection.finish(std::move(asking)); });
            if (!facts) {
                return failure(facts);
            }
            // Not sooner, or Redis would hold the last facts back until it has found the names.
            scanning = next->cursor == "0" ? std::nullopt : std::optional(beginScan(connection, next->cursor));
            if (auto passed = passOnAll({std::exchange(names, next->names), std::move(*facts)}, node);
                !passed) {
                return passed;
            }
            if (m_summary.endedEarly || m_stop.stop_requested()) {
                break;
            }
        }
        connection.socket().setDeadline(m_server.nextDeadline());
        if (!scanning || connection.finish(std::move(*scanning))) {
            visit.keys = connection.call({"DBSIZE"}).value_or(Reply()).count();
        }
        node.pool.give(std::move(*taken));
        return {};
    }

    Connection::Exchange beginScan(Connection& connection, std::string_view cursor) const {
        connection.queue({"SCAN", cursor, "MATCH", m_match, "COUNT", std::to_string(batchSize)});
        connection.socket().setDeadline(m_server.nextDeadline());
        return connection.begin();
    }

    Connection::Exchange beginAsking(Connection& connection, const Reply& names) const {
        for (const std::string_view name : names.texts()) {
            askFacts(connection, name, m_asked);
        }
        connection.socket().setDeadline(m_server.nextDeadline());
        return connection.begin();
    }

    static Result<Found> finishScan(Connection& connection, Connection::Exchange scanning) {
        const auto found =
            connection.finish(std::move(scanning)).and_then([](const std::vector<Reply>& replies) {
                return replies.front().checked();
            });
        if (!found) {
            return failure(found);
        }
        if (!parseNumber<std::uint64_t>((*found)[0].text())) {
            return connection.socket().abandon("does not answer SCAN as Redis does");
        }
        return Found{std::string((*found)[0].text()), (*found)[1]};
    }

    Result<void> passOnAll(const Page& page, const Node& node) {
        const auto names = page.names.texts();
        const auto each = static_cast<std::size_t>(m_asked);
        std::vector<std::string> moving;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (!names[i].starts_with(m_server.url.prefix)) {
                continue;
            }
            const std::string_view key = names[i].substr(m_server.url.prefix.size());
            const auto own = std::span(page.facts).subspan(i * each, each);
            if (each > 0 && Redirect::in(own.front())) {
                moving.emplace_back(key);
            } else if (auto passed = passOn(key, {own, node.index}); !passed) {
                return passed;
            }
        }
        Result<void> going;
        askAboutEach(
            m_server, moving,
            [asked = m_asked](Connection& to, const std::string& name) { askFacts(to, name, asked); },
            [&](std::size_t index, const Result<KeyReplies>& answer) {
                going = going.and_then([&] { return answer; }).and_then([&](const KeyReplies& own) {
                    return passOn(moving[index], own);
                });
            });
        return going;
    }

    Result<void> passOn(std::string_view key, const KeyReplies& answer) {
        auto found = readFacts(answer.replies, answer.node);
        if (const KeyFacts* facts = presentIn(found)) {
            noteMissingFacts(answer.replies);
            m_summary.endedEarly = m_summary.endedEarly || !m_sink(key, *facts);
        } else if (!found && found.error().code == ErrorCode::Forbidden) {
            addOnce(m_summary.gaps, {ErrorCode::Forbidden, "Some keys are left out. " + found.error().message});
        } else if (!found) {
            return failure(found);
        }
        return {};
    }

    /// A million refusals would cost the server more than a million answers.
    void noteMissingFacts(std::span<const Reply> replies) {
        const auto refused = std::ranges::find_if(replies, [](const Reply& reply) {
            return reply.isError() && reply.checked().error().code == ErrorCode::Forbidden;
        });
        if (const auto granted = static_cast<Asked>(refused - replies.begin());
            refused != replies.end() && granted < m_asked) {
            m_asked = granted;
            m_summary.notes.push_back(
                {ErrorCode::Forbidden,
                 (granted == Asked::Type ? "Sizes are unknown. " : "Types and sizes are unknown. ") +
                     refused->checked().error().message});
        }
    }

    /// Keys only move from a node to its heirs, so listing those after it misses none.
    void followKeys(Node& node, Visit& visit) {
        if (!m_server.router.canFailOver() || m_latest->gap) {
            return;
        }
        node.isSuspect = !visit.outcome && visit.outcome.error().code == ErrorCode::Unreachable;
        // A move that ends between these two questions shows in the second.
        if (m_latest->shape == Shape::Cluster && visit.outcome) {
            scheduleImportersFrom(node);
        }
        if (const auto now = m_server.router.refresh(&node)) {
            m_latest = *now;
        } else if (m_latest->shape == Shape::Cluster && visit.outcome) {
            addOnce(m_summary.gaps, now.error());
        }
        // A node that failed earlier may have been replaced by now.
        for (auto& [each, its] : m_visits) {
            if (each == &node || !its.outcome) {
                handOver(*each, its);
            }
        }
    }

    void handOver(const Node& node, Visit& visit) {
        for (std::size_t slot = 0; slot < m_latest->owners.size(); ++slot) {
            if (Node* heir = m_latest->owners[slot]; visit.slots[slot] && heir != &node && heir != nullptr) {
                entrust(heir, slot);
                visit.wasRelieved = visit.slots.reset(slot).none();
            }
        }
    }

    void scheduleImportersFrom(Node& node) {
        const auto members = node.call({"CLUSTER", "NODES"});
        if (!members) {
            addOnce(m_summary.gaps,
                    {members.error().code,
                     "Keys that are being resharded may have been missed. " + members.error().message});
        }
        for (const Member& member : Member::allIn(members.value_or(Reply()))) {
            if (member.isTakingKeys) {
                const auto known = m_latest->byId.find(member.id);
                schedule(known != m_latest->byId.end()
                             ? known->second
                             : m_server.router.nodeAt(member.address).value_or(nullptr));
            }
        }
    }

    Result<ScanSummary> conclude() {
        std::vector<Error> failures;
        m_summary.keysSwept = 0;
        for (const auto& [node, visit] : m_visits) {
            if (!visit.wasRelieved && !visit.outcome) {
                failures.push_back(visit.outcome.error());
            } else if (!visit.wasRelieved) {
                ++m_summary.nodesListed;
                m_summary.keysSwept = m_summary.keysSwept && visit.keys
                                          ? std::optional(*m_summary.keysSwept + *visit.keys)
                                          : std::nullopt;
            }
        }
        if (m_summary.nodesListed == 0 && !failures.empty()) {
            return tl::unexpected(failures.front());
        }
        m_summary.nodes = m_summary.nodesListed + failures.size();
        m_summary.gaps.insert(m_summary.gaps.begin(), failures.begin(), failures.end());
        if (const auto& gap = m_latest->gap) {
            m_summary.gaps.push_back(*gap);
        }
        return m_summary;
    }

    Server& m_server;
    const std::string m_match;
    Asked m_asked;
    const KeySink& m_sink;
    const std::stop_token m_stop;
    Router::SharedLayout m_latest;
    std::deque<Node*> m_pending;
    std::map<Node*, Visit> m_visits;
    ScanSummary m_summary;
};

} // namespace

Result<ScanSummary> scanKeyspace(Server& server, std::string_view glob, Detail detail, const KeySink& sink,
                                 const std::stop_token& stop) {
    if (stop.stop_requested()) {
        return failure(ErrorCode::Cancelled, "The scan was cancelled.");
    }
    return server.router.layout().and_then([&](const Router::SharedLayout& start) {
        return KeyspaceScan(server, glob, detail, sink, stop).run(start);
    });
}

} // namespace herdlock::redis
