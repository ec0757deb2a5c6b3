#pragma once

#include "herdlock/net/own_traffic.h"
#include "herdlock/redis/reply.h"

#include <span>
#include <vector>

namespace herdlock::redis {

/// Works out which commands of a pipeline Redis counts as a hit or a miss. Even PTTL and TYPE are.
class LookupCounter {
public:
    void noteQueued(std::string_view command);
    [[nodiscard]] bool isEmpty() const { return m_queued.empty(); }
    [[nodiscard]] bool hasLookups() const;
    void count(std::span<const Reply> replies, OwnTraffic& ownTraffic) const;
    void clear() { m_queued.clear(); }

private:
    /// How a reply tells that the key was missing.
    enum class Sign { NoLookup, Nil, MinusTwo, TypeNone, AsBefore };

    std::vector<Sign> m_queued;
};

} // namespace herdlock::redis
