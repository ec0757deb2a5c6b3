#include "herdlock/redis/router.h"

#include <algorithm>

namespace herdlock::redis {
namespace {

/// While a node is failing, every call for its keys would ask who has taken over.
constexpr Millis leastPause = 100ms;

Instant ago(Millis time) {
    return Instant::clock::now() - time;
}

} // namespace

std::vector<Node*> Layout::primaries() const {
    std::vector<Node*> all;
    for (Node* previous = nullptr; Node * owner : owners) {
        if (std::exchange(previous, owner) != owner && owner != nullptr &&
            std::ranges::count(all, owner) == 0) {
            all.push_back(owner);
        }
    }
    return all;
}

Router::Router(const Url& url, std::shared_ptr<Peers> peers, std::shared_ptr<Tunnel> tunnel)
    : m_url(url), m_peers(std::move(peers)), m_dialer(url, std::move(tunnel)) {
    if (url.hasSentinels()) {
        m_sentinels.emplace(url, m_dialer);
    } else {
        m_owners = {nodeAt(url.endpoints.front()).value_or(nullptr)};
    }
}

Result<Router::SharedLayout> Router::layout() {
    if (!known()) {
        return refresh();
    }
    if (canFailOver()) {
        refreshIfOlder(ago(1s));
    }
    return known();
}

Result<Router::SharedLayout> Router::refresh(Node* first) {
    if (auto settled = known(); settled && !canFailOver()) {
        return settled;
    }
    const Instant wanted = Instant::clock::now();
    const std::scoped_lock lock(m_asking);
    // Those who queued behind one question share its answer, or each would wait out a timeout of its own.
    return first == nullptr && m_asked.load() > wanted ? m_answer : discover(first);
}

void Router::refreshIfOlder(Instant recently) {
    if (const std::unique_lock lock(m_asking, std::try_to_lock); lock && isDue(recently)) {
        std::ignore = discover(nullptr);
    }
}

// Those who do not answer cost a timeout, which must not be spent on every call.
bool Router::isDue(Instant recently) const {
    return m_asked.load() < (m_hasFailed ? std::min(recently, ago(1s)) : recently);
}

Result<Node*> Router::ownerOf(std::string_view name) {
    const auto lookUp = [&]() -> Node* {
        const std::scoped_lock lock(m_mutex);
        if (m_owners.empty()) {
            return nullptr;
        }
        Node* owner = m_owners[m_owners.size() == 1 ? 0 : slotOf(name)];
        return owner != nullptr ? owner : &m_nodes.front();
    };
    Node* owner = lookUp();
    if (owner == nullptr) {
        return refresh().map([&](const SharedLayout&) { return lookUp(); });
    }
    if (!owner->isSuspect) {
        return owner;
    }
    refreshIfOlder(ago(leastPause));
    return lookUp();
}

void Router::confirmPrimary() {
    const Instant recently = ago(leastPause);
    if (!m_sentinels || !known() || !isDue(recently)) {
        return;
    }
    // Writes wait for the answer, unless the last question went without one.
    if (m_hasFailed) {
        refreshIfOlder(recently);
    } else if (const std::scoped_lock lock(m_asking); isDue(recently)) {
        std::ignore = discover(nullptr);
    }
}

Result<Node*> Router::follow(const Redirect& redirect, const Node& teller) {
    return nodeAt(redirect.targetFor(teller.endpoint)).map([&](Node* target) {
        const auto before = known();
        if (!before) {
            std::ignore = refresh();
        } else if (redirect.isForGood) {
            refreshIfOlder(ago(leastPause));
        }
        if (redirect.isForGood) {
            const std::scoped_lock lock(m_mutex);
            m_owners.resize(slotCount, m_owners.front());
            m_owners[redirect.slot] = target;
        }
        return target;
    });
}

bool Router::canFailOver() {
    const std::scoped_lock lock(m_mutex);
    return m_sentinels || m_owners.size() > 1;
}

Result<Node*> Router::nodeAt(const Endpoint& endpoint) {
    constexpr std::size_t mostNodes = 10'000;
    const std::scoped_lock lock(m_mutex);
    if (const auto found = std::ranges::find(m_nodes, endpoint, &Node::endpoint); found != m_nodes.end()) {
        return &*found;
    }
    if (m_nodes.size() == mostNodes) {
        return failure(ErrorCode::TooBig, "This Redis has named over " + std::to_string(mostNodes) + " nodes.");
    }
    const Node::Setup setup{
        m_dialer, m_peers->named(endpoint.name()), {m_url.user, m_url.password, m_url.database}, m_url.timeout};
    return &m_nodes.emplace_back(endpoint, static_cast<std::uint16_t>(m_nodes.size()), setup);
}

std::vector<Node*> Router::nodes() {
    const std::scoped_lock lock(m_mutex);
    std::vector<Node*> all;
    std::ranges::transform(m_nodes, std::back_inserter(all), [](Node& node) { return &node; });
    return all;
}

std::vector<std::string> Router::weaknesses() {
    std::vector<std::string> spares;
    if (m_sentinels) {
        if (const std::scoped_lock lock(m_asking); !m_answer) {
            return {"A failover would not be followed. " + m_answer.error().message};
        }
        spares = m_sentinels->replicasDown();
    } else if (const auto layout = known(); layout && layout->shape == Shape::Cluster) {
        const auto primaries = layout->primaries();
        const auto sound = std::ranges::find_if(primaries, [](const Node* node) { return !node->isSuspect; });
        const auto reply = sound == primaries.end() ? Reply() : (*sound)->call({"CLUSTER", "NODES"});
        for (const Member& member : Member::allIn(reply.value_or(Reply()))) {
            if (member.isDown && !member.hasSlots) {
                spares.push_back(member.address.name());
            }
        }
    }
    for (std::string& spare : spares) {
        spare += " is down. Another node serves its keys.";
    }
    return spares;
}

Result<Router::SharedLayout> Router::discover(Node* first) {
    auto found = [&] {
        if (m_sentinels) {
            return askSentinels(*m_sentinels);
        }
        return canFailOver() ? askCluster(first) : askSeed();
    }();
    m_answer = found.map([this](Layout& layout) {
        const std::scoped_lock lock(m_mutex);
        m_owners = layout.owners;
        return m_layout = std::make_shared<const Layout>(std::move(layout));
    });
    m_asked = Instant::clock::now();
    m_hasFailed = !m_answer;
    return m_answer;
}

Result<Layout> Router::askSentinels(Sentinels& sentinels) {
    const auto before = known();
    const auto accept = [&](const Endpoint& named) {
        return nodeAt(named).and_then([&](Node* node) -> Result<void> {
            // A Sentinel that was cut off still names the old primary.
            const bool isNew = !before || before->owners.front() != node;
            if ((isNew || node->isSuspect) && isReplica(*node).value_or(false)) {
                return failure(ErrorCode::Unreachable,
                               "The Sentinels name " + named.name() + " as the primary, but it is a replica.");
            }
            return {};
        });
    };
    return sentinels.findPrimary(accept, before ? Sentinels::Search::Brief : Sentinels::Search::Thorough)
        .and_then([this](const Endpoint& primary) { return nodeAt(primary); })
        .map([](Node* primary) { return Layout{.shape = Shape::Single, .owners = {primary}}; });
}

Result<Layout> Router::askSeed() {
    Node* seed = nodes().front();
    return shapeOf(*seed).and_then([&](Shape shape) {
        return shape == Shape::Cluster ? askCluster(seed) : Layout{.shape = shape, .owners = {seed}};
    });
}

Result<Layout> Router::askCluster(Node* first) {
    // Those that hold slots go before those that once did, and those that answer before those that did not.
    const auto before = known();
    const auto primaries = before ? before->primaries() : std::vector<Node*>();
    std::multimap<std::tuple<bool, bool, bool>, Node*> candidates;
    for (Node* node : nodes()) {
        candidates.emplace(
            std::tuple(node->isSuspect.load(), node != first, std::ranges::count(primaries, node) == 0), node);
    }
    const Instant deadline = Instant::clock::now() + m_url.timeout;
    Result<Layout> found;
    for (const auto& [rank, node] : candidates) {
        found =
            node->call({"CLUSTER", "SLOTS"})
                .and_then([teller = node](const Reply& reply) { return slotRangesIn(reply, teller->endpoint); })
                .and_then([this](const std::vector<SlotRange>& ranges) { return layoutOf(ranges); });
        if (!found && found.error().code == ErrorCode::Forbidden) {
            // Redirects still lead to each key.
            const std::scoped_lock lock(m_mutex);
            Layout partial{.shape = Shape::Cluster, .owners = m_owners};
            partial.owners.resize(slotCount, m_owners.front());
            partial.gap = {ErrorCode::Forbidden,
                           "This is a cluster, and its other nodes cannot be found. " + found.error().message};
            return partial;
        }
        node->isSuspect = !found;
        if (found || Instant::clock::now() >= deadline) {
            break;
        }
    }
    return found;
}

Result<Layout> Router::layoutOf(const std::vector<SlotRange>& ranges) {
    Layout layout{.shape = Shape::Cluster, .owners = std::vector<Node*>(slotCount)};
    for (const SlotRange& range : ranges) {
        const auto node = nodeAt(range.primary);
        if (!node) {
            return failure(node);
        }
        layout.byId[range.id] = *node;
        std::ranges::fill(std::span(layout.owners).subspan(range.first, range.last - range.first + 1), *node);
    }
    return layout;
}

Router::SharedLayout Router::known() {
    const std::scoped_lock lock(m_mutex);
    return m_layout;
}

} // namespace herdlock::redis
