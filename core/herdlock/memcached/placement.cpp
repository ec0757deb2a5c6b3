#include "herdlock/memcached/placement.h"

#include "herdlock/memcached/hasher.h"
#include "herdlock/store/text.h"

#include <algorithm>

namespace herdlock::memcached {

bool PlacementSample::offer(std::uint16_t node, std::string_view stored) {
    constexpr std::size_t enough = 200;
    auto& keys = m_keys[node];
    if (keys.size() < enough && stored.size() > m_url.prefix.size() && stored.starts_with(m_url.prefix)) {
        keys.emplace_back(stored);
    }
    return keys.size() < enough;
}

std::size_t PlacementSample::size() const {
    std::size_t count = 0;
    std::ranges::for_each(m_keys, [&](const auto& keys) { count += keys.size(); });
    return count;
}

std::optional<Misplacement> PlacementSample::misplacement() const {
    if (fits(m_url)) {
        return std::nullopt;
    }
    const auto fitting = fittingUrl();
    return Misplacement{
        {ErrorCode::InvalidArgument,
         std::to_string(misplacedUnder(m_url)) + " of " + std::to_string(size()) +
             " sampled keys are on other nodes than " + std::string(nameOf(m_url.distribution)) +
             " predicts, so values and locks would be written to the wrong node. " + adviceOn(fitting)},
        fitting};
}

std::size_t PlacementSample::misplacedUnder(const Url& url) const {
    const Hasher hasher(url.endpoints, url.distribution);
    std::size_t count = 0;
    for (std::size_t node = 0; node < m_keys.size(); ++node) {
        for (const std::string_view key : m_keys[node]) {
            count +=
                url.endpoints[hasher.nodeOf(key.substr(url.prefix.size()))] == m_url.endpoints[node] ? 0U : 1U;
        }
    }
    return count;
}

// A wrong distribution misplaces half of the keys or more. A few are left over from another list of hosts.
bool PlacementSample::fits(const Url& url) const {
    return misplacedUnder(url) * 20 <= size();
}

std::optional<Url> PlacementSample::fittingUrl() const {
    Url other = m_url;
    for (const std::string& prefix : likelyPrefixes()) {
        other.prefix = prefix;
        for (const auto distribution : {Distribution::Modula, Distribution::Consistent, Distribution::Ketama}) {
            other.distribution = distribution;
            if (fits(other)) {
                return other;
            }
        }
    }
    other = m_url;
    other.distribution = Distribution::Modula;
    other.endpoints = likelyOrder();
    const bool isFitting = std::ranges::is_permutation(other.endpoints, m_url.endpoints) && fits(other);
    return isFitting ? std::optional(other) : std::nullopt;
}

std::string PlacementSample::adviceOn(const std::optional<Url>& fitting) const {
    if (!fitting) {
        return "No distribution fits: give all hosts, and their weights, as the application spells them. If the keys are "
               "left over from before a change to the pool, add placement=unchecked to the URL.";
    }
    return "They fit " + std::string(nameOf(fitting->distribution)) +
           (fitting->prefix == m_url.prefix ? "" : " with another prefix") +
           (fitting->endpoints == m_url.endpoints ? "" : " with the hosts in another order") + ": use " +
           fitting->text();
}

std::vector<std::string> PlacementSample::likelyPrefixes() const {
    // Among so many guesses, one would fit a handful of keys by chance.
    constexpr std::size_t leastKeys = 20;
    std::vector prefixes{m_url.prefix};
    if (size() < leastKeys) {
        return prefixes;
    }
    std::optional<std::string_view> shared;
    for (const auto& keys : m_keys) {
        for (const std::string_view key : keys) {
            const std::string_view before = shared.value_or(key.substr(0, key.size() - 1));
            shared = {before.begin(), std::ranges::mismatch(before, key.substr(0, key.size() - 1)).in1};
        }
    }
    for (std::size_t length = 0; length <= shared.value_or("").size(); ++length) {
        prefixes.emplace_back(shared.value_or("").substr(0, length));
    }
    return prefixes;
}

std::vector<Endpoint> PlacementSample::likelyOrder() const {
    const Hasher hasher(m_url.endpoints, Distribution::Modula);
    std::vector<Endpoint> order = m_url.endpoints;
    for (std::size_t node = 0; node < m_keys.size(); ++node) {
        std::vector<std::size_t> votes(order.size());
        for (const std::string_view key : m_keys[node]) {
            ++votes[hasher.nodeOf(key.substr(m_url.prefix.size()))];
        }
        order[static_cast<std::size_t>(std::ranges::max_element(votes) - votes.begin())] =
            m_url.endpoints[node];
    }
    return order;
}

} // namespace herdlock::memcached
