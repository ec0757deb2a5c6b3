#include "herdlock/memcached/stats.h"

#include "herdlock/store/text.h"

namespace herdlock::memcached {
namespace {

std::optional<std::uint64_t> amountIn(const Stats& stats, std::string_view name) {
    return parseNumber<std::uint64_t>(stats.text(name));
}

NodeStats figuresOf(const Stats& stats, const OwnTraffic& own) {
    const auto sum = [&](std::initializer_list<std::string_view> names) {
        std::int64_t total = 0;
        for (const std::string_view name : names) {
            total += stats.number(name).value_or(0);
        }
        return total;
    };
    NodeStats node{
        .product = "memcached " + escapeKey(stats.text("version")),
        // In a container the process id is always the same, so the time of the start goes with it.
        .life = std::string(stats.text("pid")) + "@" + std::to_string(sum({"time"}) - sum({"uptime"})),
        .uptime = std::chrono::seconds(sum({"uptime"})),
        .totals = Totals{.hits = sum({"get_hits"}) - own.hits,
                         .misses = sum({"get_misses"}) - own.misses,
                         .commands = sum({"cmd_get", "cmd_set", "cmd_touch", "delete_hits", "delete_misses",
                                          "incr_hits", "incr_misses", "decr_hits", "decr_misses"}) -
                                     own.hits - own.misses,
                         .evictions = sum({"evictions"}),
                         // An item counts when memcached comes upon it, which may be long after its time.
                         .expiries = sum({"get_expired", "reclaimed", "crawler_reclaimed"})},
        .memory = amountIn(stats, "bytes"),
        .memoryLimit = amountIn(stats, "limit_maxbytes"),
        .keys = amountIn(stats, "curr_items"),
        .clients = amountIn(stats, "curr_connections"),
        .lifetimeHitRate = hitRateOf(sum({"get_hits"}) - own.hits, sum({"get_misses"})),
        .lifetime = {.refusedClients = sum({"rejected_connections", "listen_disabled_num"}),
                     .refusedWrites = sum({"store_no_memory"}),
                     .flushes = stats.number("cmd_flush"),
                     .itemsStored = stats.number("total_items")}};
    if (const std::uint64_t keys = node.keys.value_or(0); keys > 0) {
        node.keysByDatabase[0] = keys;
    }
    // The limit is one of file descriptors, of which memcached keeps some for itself.
    if (const auto most = amountIn(stats, "max_connections")) {
        node.clientLimit = *most - std::min(amountIn(stats, "reserved_fds").value_or(0), *most);
    }
    return node;
}

std::vector<SlabClass> slabsOf(const Stats& slabs, const Stats& items) {
    constexpr int mostClasses = 64;
    std::vector<SlabClass> classes;
    for (int number = 1; number < mostClasses; ++number) {
        const std::string id = std::to_string(number) + ":";
        if (const auto size = amountIn(slabs, id + "chunk_size")) {
            classes.push_back({.chunkSize = *size,
                               .pages = amountIn(slabs, id + "total_pages").value_or(0),
                               .chunks = amountIn(slabs, id + "total_chunks").value_or(0),
                               .usedChunks = amountIn(slabs, id + "used_chunks").value_or(0),
                               .evictions = amountIn(items, "items:" + id + "evicted").value_or(0),
                               .oldest = std::chrono::seconds(
                                   parseNumber<std::uint32_t>(items.text("items:" + id + "age")).value_or(0))});
        }
    }
    return classes;
}

} // namespace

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
        NodeStats node = figuresOf(stats, own);
        node.roundTrip = roundTrip;
        node.hidesTtls = link.dialect() != Dialect::Meta;
        // A managed server has none of these groups.
        if (const auto settings = link.settings(); settings && !(*settings)->text("evictions").empty()) {
            node.evicts = (*settings)->text("evictions") == "off" ? Evicts::Nothing : Evicts::AnyKey;
            node.evictionPolicy = node.evicts == Evicts::Nothing ? "none (-M)" : "least recently used";
            node.slabs = slabsOf(link.stats("slabs").value_or(Stats()), link.stats("items").value_or(Stats()));
        }
        return node;
    });
}

} // namespace herdlock::memcached
