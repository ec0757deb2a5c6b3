#pragma once

#include "herdlock/store/inspector.h"

namespace herdlock::memcached {

/// Some keys of each node of a pool, to hold against where its URL says that they are.
class PlacementSample {
public:
    /// `url` must outlive it.
    explicit PlacementSample(const Url& url) : m_url(url), m_keys(url.endpoints.size()) {}

    /// False once the node has given enough.
    bool offer(std::uint16_t node, std::string_view stored);
    [[nodiscard]] std::size_t size() const;
    /// Nothing, unless more than a few strays are elsewhere.
    [[nodiscard]] std::optional<Misplacement> misplacement() const;

private:
    [[nodiscard]] std::size_t misplacedUnder(const Url& url) const;
    [[nodiscard]] bool fits(const Url& url) const;
    [[nodiscard]] std::optional<Url> fittingUrl() const;
    [[nodiscard]] std::string adviceOn(const std::optional<Url>& fitting) const;
    [[nodiscard]] std::vector<std::string> likelyPrefixes() const;
    /// The hosts in the order that modula would need.
    [[nodiscard]] std::vector<Endpoint> likelyOrder() const;

    const Url& m_url;
    std::vector<std::vector<std::string>> m_keys; ///< By node, with their prefix.
};

} // namespace herdlock::memcached
