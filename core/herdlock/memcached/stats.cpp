#include "herdlock/memcached/stats.h"

#include "herdlock/store/text.h"

namespace herdlock::memcached {

Result<NodeStats> readStats(Link& link) {
    OwnTraffic& own = link.meta().ownTraffic();
    const auto paused = own.pauseLookups();
    const Instant start = Instant::clock::now();
    return link.stats().map([&](const Stats& stats) {
        const auto roundTrip = std::chrono::ceil<std::chrono::microseconds>(Instant::clock::now() - start);
        own.noteExchange(roundTrip, 1);
        if (link.dialect() == Dialect::Proxy) {
            return NodeStats{.product = "A memcached proxy",
                             .roundTrip = roundTrip,
                             .hidesTtls = true,
                             .whyNoTotals = "This is a proxy, which does not pass on stats."};
        }
        const auto sum = [&](std::initializer_list<std::string_view> names) {
            std::int64_t total = 0;
            for (const std::string_view name : names) {
                total += stats.number(name).value_or(0);
            }
            return total;
        };
        const auto amount = [&](std::string_view name) { return parseNumber<std::uint64_t>(stats.text(name)); };
        return NodeStats{
            .product = "memcached " + escapeKey(stats.text("version")),
            .roundTrip = roundTrip,
            .life = std::string(stats.text("pid")),
            .uptime = std::chrono::seconds(sum({"uptime"})),
            .totals = Totals{.hits = sum({"get_hits"}) - own.hits,
                             .misses = sum({"get_misses"}) - own.misses,
                             .commands = sum({"cmd_get", "cmd_set", "cmd_touch", "delete_hits", "delete_misses",
                                              "incr_hits", "incr_misses", "decr_hits", "decr_misses"}) -
                                         own.hits - own.misses,
                             .evictions = sum({"evictions"}),
                             // An item counts when memcached comes upon it, which may be long after its time.
                             .expiries = sum({"get_expired", "reclaimed", "crawler_reclaimed"})},
            .memory = amount("bytes"),
            .memoryLimit = amount("limit_maxbytes"),
            .keys = amount("curr_items"),
            .clients = amount("curr_connections"),
            .lifetimeHitRate = hitRateOf(sum({"get_hits"}) - own.hits, sum({"get_misses"})),
            .hidesTtls = link.dialect() != Dialect::Meta};
    });
}

} // namespace herdlock::memcached
