#include "herdlock/redis/lookup_counter.h"

#include <algorithm>
#include <array>

namespace herdlock::redis {

void LookupCounter::noteQueued(std::string_view command) {
    // Those that cannot tell follow one that can. Each of our scripts starts with a GET of a lock that we hold.
    static constexpr auto lookups =
        std::to_array<std::pair<std::string_view, Sign>>({{"GET", Sign::Nil},
                                                          {"OBJECT", Sign::Nil},
                                                          {"PTTL", Sign::MinusTwo},
                                                          {"PEXPIRETIME", Sign::MinusTwo},
                                                          {"TYPE", Sign::TypeNone},
                                                          {"GETRANGE", Sign::AsBefore},
                                                          {"STRLEN", Sign::AsBefore},
                                                          {"EVAL", Sign::AsBefore},
                                                          {"HLEN", Sign::AsBefore},
                                                          {"LLEN", Sign::AsBefore},
                                                          {"SCARD", Sign::AsBefore},
                                                          {"ZCARD", Sign::AsBefore},
                                                          {"XLEN", Sign::AsBefore},
                                                          {"LRANGE", Sign::AsBefore},
                                                          {"ZRANGE", Sign::AsBefore},
                                                          {"HSCAN", Sign::AsBefore},
                                                          {"SSCAN", Sign::AsBefore}});
    const auto* found = std::ranges::find(lookups, command, [](const auto& each) { return each.first; });
    m_queued.push_back(found == lookups.end() ? Sign::NoLookup : found->second);
}

bool LookupCounter::hasLookups() const {
    return std::ranges::any_of(m_queued, [](Sign sign) { return sign != Sign::NoLookup; });
}

void LookupCounter::count(std::span<const Reply> replies, OwnTraffic& ownTraffic) const {
    bool present = true;
    for (std::size_t i = 0; i < replies.size(); ++i) {
        const Reply& reply = replies[i];
        const Sign sign = m_queued.at(i);
        const auto errorText = reply.isError() ? std::optional(reply.checked().error().code) : std::nullopt;
        // Redis does not count a command that it turns away.
        if (errorText == ErrorCode::Forbidden || errorText == ErrorCode::Unreachable) {
            --ownTraffic.commands;
        }
        if (sign == Sign::NoLookup || (errorText && errorText != ErrorCode::WrongType)) {
            continue;
        }
        if (sign == Sign::TypeNone) {
            present = reply.text() != "none";
        } else if (sign != Sign::AsBefore) {
            present = !reply.isNil() && !reply.meansAbsent();
        }
        ownTraffic.noteLookup(present);
    }
}

} // namespace herdlock::redis
