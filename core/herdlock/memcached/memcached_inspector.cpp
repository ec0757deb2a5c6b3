#include "herdlock/memcached/memcached_inspector.h"

#include "herdlock/memcached/cas_pin.h"
#include "herdlock/memcached/discovery.h"
#include "herdlock/memcached/log_watch.h"
#include "herdlock/memcached/metadump.h"
#include "herdlock/memcached/stats.h"
#include "herdlock/store/text.h"

#include <fnmatch.h>

namespace herdlock::memcached {

std::vector<std::string> MemcachedInspector::nodes() const {
    std::vector<std::string> names;
    std::ranges::transform(m_pool->url.endpoints, std::back_inserter(names), &Endpoint::name);
    return names;
}

Load MemcachedInspector::load() const {
    Load load;
    std::ranges::for_each(m_pool->ownTraffic(), [&](const OwnTraffic& node) { node.addTo(load); });
    return load;
}

Result<ServerInfo> MemcachedInspector::describe() {
    ServerInfo server;
    for (std::uint16_t node = 0; node < m_pool->size(); ++node) {
        server.nodes.push_back({m_pool->url.endpoints[node].name(), m_pool->links(node).with(readStats)});
    }
    return ServerInfo::ifAnyAnswers(std::move(server));
}

Result<void> MemcachedInspector::checkWritesLand() {
    const auto found = misplacement();
    return found ? tl::unexpected(found->cause) : Result<void>();
}

Result<void> MemcachedInspector::checkRemovalsLand() {
    // What it learns decides where keys are sought.
    std::ignore = misplacement();
    return {};
}

std::optional<Misplacement> MemcachedInspector::unnamedNodes() {
    const Url& url = m_pool->url;
    if (const std::scoped_lock lock(m_mutex);
        !url.checksPlacement || Instant::clock::now() < m_discoveredUntil) {
        return m_unnamedNodes;
    }
    const auto nodes = m_pool->links(0).with(discoverNodes);
    const std::scoped_lock lock(m_mutex);
    m_discoveredUntil = Instant::clock::now() + (nodes ? 10min : 10s);
    if (nodes && nodes->size() > url.endpoints.size()) {
        Url whole = url;
        whole.endpoints = *nodes;
        whole.addressMap.clear();
        m_unnamedNodes = {
            {ErrorCode::InvalidArgument, url.endpoints.front().name() + " is one node of a pool of " +
                                             std::to_string(nodes->size()) + ", and the URL names only " +
                                             std::to_string(url.endpoints.size()) + ". Use " + whole.text()},
            whole,
            true};
    } else if (nodes) {
        m_unnamedNodes.reset();
    }
    return m_unnamedNodes;
}

std::optional<Misplacement> MemcachedInspector::misplacement() {
    if (auto unnamed = unnamedNodes()) {
        return unnamed;
    }
    if (const std::scoped_lock lock(m_mutex); !checksPlacement() || Instant::clock::now() < m_judgedUntil) {
        return m_misplacement;
    }
    constexpr int mostLines = 100'000;
    PlacementSample sample(m_pool->url);
    for (std::uint16_t node = 0; node < m_pool->size(); ++node) {
        const auto take = [&, lines = 0](std::string_view stored, const KeyFacts&) mutable {
            return sample.offer(node, stored) && ++lines < mostLines;
        };
        // A node that cannot be listed gives no sign either way, and must not hold up a repair.
        std::ignore = m_pool->links(node).with(
            [&](Link& link) { return metadump(link, {m_pool->url.timeout, 2s}, take, {}); });
    }
    return judge(sample, false);
}

std::optional<Misplacement> MemcachedInspector::judge(const PlacementSample& sample, bool isWhole) {
    const bool isConvincing = sample.size() >= 20;
    const auto found = checksPlacement() ? sample.misplacement() : std::nullopt;
    const std::scoped_lock lock(m_mutex);
    m_misplacement = found || isWhole || isConvincing ? found : m_misplacement;
    m_judgedUntil = Instant::clock::now() + (!m_misplacement && isConvincing ? 10min : 10s);
    return m_misplacement;
}

Result<ScanSummary> MemcachedInspector::scan(std::string_view glob, Detail /*detail*/, const KeySink& sink,
                                             const std::stop_token& stop) {
    const std::string& prefix = m_pool->url.prefix;
    const std::string pattern(glob);
    const bool everything = pattern == "*";
    ScanSummary summary{.nodes = m_pool->size()};
    PlacementSample sample(m_pool->url);
    std::uint64_t swept = 0;
    for (std::uint16_t node = 0; node < m_pool->size(); ++node) {
        const auto filter = [&](std::string_view stored, KeyFacts facts) {
            ++swept;
            if (!stored.starts_with(prefix)) {
                return true;
            }
            sample.offer(node, stored);
            const std::string_view key = stored.substr(prefix.size());
            facts.node = node;
            return (!everything && fnmatch(pattern.c_str(), std::string(key).c_str(), 0) != 0) ||
                   sink(key, facts);
        };
        const auto finished = m_pool->links(node).with(
            [&](Link& link) { return metadump(link, {m_pool->url.timeout, 20s}, filter, stop); });
        if (!finished) {
            summary.gaps.push_back(finished.error());
            if (finished.error().code == ErrorCode::Cancelled || summary.gaps.size() == m_pool->size()) {
                return failure(finished);
            }
        } else if (!*finished) {
            summary.endedEarly = true;
            return summary;
        }
    }
    summary.keysSwept = swept;
    summary.nodesListed = summary.nodes - summary.gaps.size();
    const auto misplaced = judge(sample, summary.gaps.empty());
    const auto unnamed = unnamedNodes();
    summary.misplacement = unnamed ? unnamed : misplaced;
    return summary;
}

Search MemcachedInspector::search(Search usual) {
    const std::scoped_lock lock(m_mutex);
    return m_misplacement ? Search::EveryNode : usual;
}

std::vector<Lookup<KeyFacts>> MemcachedInspector::facts(std::span<const std::string> keys, Detail /*detail*/) {
    // A copy that is left on another node must not pass for a value that the application can read.
    auto found = factsOf(*m_pool, keys, search(Search::ByHash));
    const std::scoped_lock lock(m_mutex);
    for (auto& each : found) {
        if (m_unnamedNodes && each && !*each) {
            each = failure(ErrorCode::Unsupported, m_unnamedNodes->cause.message);
        }
    }
    return found;
}

std::vector<Lookup<Head>> MemcachedInspector::heads(std::span<const std::string> keys, std::size_t limit) {
    const Search first = search(Search::ByHash);
    auto found = headsOf(*m_pool, keys, limit, first);
    // A key is only missing if the pool is hashed as the URL says.
    const bool isInDoubt = first == Search::ByHash && checksPlacement() &&
                           std::ranges::any_of(found, [](const auto& each) { return each && !*each; });
    return isInDoubt && misplacement() ? headsOf(*m_pool, keys, limit, Search::EveryNode) : std::move(found);
}

std::vector<Lookup<Head>> MemcachedInspector::headsOfLocks(std::span<const std::string> locks,
                                                           std::size_t limit) {
    auto found = headsOf(*m_pool, locks, limit, search(Search::AlsoElsewhere));
    const std::scoped_lock lock(m_mutex);
    for (auto& each : found) {
        if (Head* head = presentIn(each)) {
            head->isOutOfStoresReach |= m_misplacement || m_unnamedNodes;
        }
    }
    return found;
}

Result<std::vector<std::string>> MemcachedInspector::members(std::string_view /*key*/, KeyType /*type*/,
                                                             std::size_t /*limit*/,
                                                             const std::stop_token& /*stop*/) {
    return failure(ErrorCode::Unsupported, "memcached holds only plain values.");
}

Result<std::shared_ptr<Pin>> MemcachedInspector::pin(std::string_view key) {
    auto pin = std::make_shared<CasPin>(m_pool, key);
    return pin->grip(search(Search::AlsoElsewhere)).map([&]() -> std::shared_ptr<Pin> { return pin; });
}

Result<std::unique_ptr<WriteWatch>> MemcachedInspector::watch(std::span<const std::string> /*keys*/) {
    return failure(ErrorCode::Unsupported, "memcached shows a write only by its CAS.");
}

Result<bool> MemcachedInspector::addCollection(std::string_view /*key*/, KeyType /*type*/,
                                               std::span<const std::string> /*members*/, Ttl /*ttl*/) {
    return failure(ErrorCode::Unsupported, "memcached holds only plain values.");
}

Result<void> MemcachedInspector::listen(std::span<const std::string> /*globs*/, const ChangeSink& /*sink*/,
                                        const std::stop_token& /*stop*/) {
    return failure(ErrorCode::Unsupported, "memcached sends no keyspace notifications.");
}

Result<void> MemcachedInspector::follow(const KeyEventSink& sink, const std::stop_token& stop) {
    return followByWatching(*m_pool, sink, stop);
}

Result<std::vector<std::size_t>> MemcachedInspector::subscribers(std::span<const std::string> /*channels*/) {
    return failure(ErrorCode::Unsupported, "memcached has no channels.");
}

Result<void> MemcachedInspector::wake(const WakeUp& /*wakeUp*/) {
    // It has neither lists nor channels, so whoever waits on it polls.
    return {};
}

} // namespace herdlock::memcached
