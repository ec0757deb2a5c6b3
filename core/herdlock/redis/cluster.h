#pragma once

#include "herdlock/redis/reply.h"
#include "herdlock/store/url.h"

/// What Redis Cluster says about itself. `teller` is the node that said it: it may leave out its own host.
namespace herdlock::redis {

inline constexpr std::size_t slotCount = 16384;

std::uint16_t slotOf(std::string_view name);

/// A MOVED or an ASK.
struct Redirect {
    static std::optional<Redirect> in(const Reply& reply);

    [[nodiscard]] Endpoint targetFor(const Endpoint& teller) const;

    bool isForGood;
    std::uint16_t slot;
    Endpoint target;
};

struct SlotRange {
    std::size_t first;
    std::size_t last;
    Endpoint primary;
    std::string id;
};

/// Of CLUSTER SLOTS.
Result<std::vector<SlotRange>> slotRangesIn(const Reply& reply, const Endpoint& teller);

/// A line of CLUSTER NODES.
struct Member {
    static std::vector<Member> allIn(const Reply& reply);

    std::string id;
    Endpoint address;
    bool isDown;
    bool hasSlots;
    bool isTakingKeys; ///< The teller is moving a slot to it.
};

} // namespace herdlock::redis
