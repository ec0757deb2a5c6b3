#include "herdlock/redis/key_facts.h"

namespace herdlock::redis {

void askFacts(Connection& connection, std::string_view name, Asked asked) {
    if (asked >= Asked::Ttl) {
        connection.queue({"PTTL", name});
    }
    if (asked >= Asked::Type) {
        connection.queue({"TYPE", name});
    }
    // Not STRLEN, which would change the eviction order.
    if (asked >= Asked::Size) {
        connection.queue({"MEMORY", "USAGE", name});
    }
}

Lookup<KeyFacts> readFacts(std::span<const Reply> replies, std::uint16_t node) {
    KeyFacts facts{.node = node};
    if (replies.empty()) {
        return facts;
    }
    if (replies[0].isError()) {
        return failure(replies[0].checked());
    }
    if (replies[0].meansAbsent() || (replies.size() > 1 && replies[1].text() == "none")) {
        return std::nullopt;
    }
    facts.ttl = replies[0].ttl();
    facts.type = replies.size() > 1 ? keyTypeNamed(replies[1].text()) : KeyType::Unknown;
    facts.size = replies.size() > 2 ? replies[2].count() : std::nullopt;
    return facts;
}

} // namespace herdlock::redis
