#include "herdlock/herdlock.h"
#include "herdlock/store/clock.h"
#include "tests/bench/bench.h"

#include <unistd.h>

#include <atomic>
#include <fstream>
#include <iostream>
#include <latch>
#include <thread>

namespace herdlock::bench {
namespace {

void onThreads(int count, const std::function<void()>& work) {
    std::vector<std::jthread> threads;
    while (std::ssize(threads) < count) {
        threads.emplace_back(work);
    }
}

std::int64_t residentBytes() {
    std::int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

} // namespace

void crowd(const Url& url) {
    constexpr int threads = 1000;
    const Guard guard(connect(url.text()).value(), {.outage = Outage::Fail});
    std::atomic<int> calls = 0;
    std::latch gathered(threads);
    onThreads(threads, [&] {
        gathered.arrive_and_wait();
        guard
            .fetch("crowd",
                   [&](const std::stop_token&) {
                       ++calls;
                       std::this_thread::sleep_for(300ms);
                       return "value";
                   })
            .value();
    });
    std::cout << calls << '\n';
}

void steady(const Url& url, std::string_view variant, Millis duration) {
    const Policy policy{.strategy = variant == "early" ? Strategy::Early : Strategy::XFetch,
                        .ttl = 20s,
                        .outage = Outage::Fail,
                        .cost = variant == "xfetch-given" ? std::optional(500ms) : std::nullopt};
    std::atomic<int> running = 0;
    std::atomic<int> overlaps = 0;
    const Generator origin = [&](const std::stop_token&) {
        overlaps += ++running > 1 ? 1 : 0;
        std::this_thread::sleep_for(500ms);
        --running;
        return "value";
    };
    Guard(connect(url.text()).value(), policy).fetch(variant, origin).value();

    std::atomic<std::uint64_t> requests = 0;
    std::atomic<std::uint64_t> misses = 0;
    std::atomic<std::uint64_t> rebuilds = 0;
    const auto clock = systemClock();
    const Instant end = clock->now() + duration;
    onThreads(50, [&] {
        const Guard guard(connect(url.text()).value(), policy);
        for (; clock->now() < end; ++requests) {
            std::this_thread::sleep_for(1s * clock->chance());
            guard.fetch(variant, origin).value();
        }
        const Counters counted = guard.counters();
        misses += counted.waited + counted.generated;
        rebuilds += counted.refreshed + counted.generated;
    });
    std::cout << requests << ' ' << misses << ' ' << rebuilds << ' ' << overlaps << '\n';
}

void distinct(const Url& url, std::uint64_t keys) {
    // XFetch is the one strategy that remembers something of a key. The TTL is short for the server's sake.
    const Guard guard(connect(url.text()).value(),
                      {.strategy = Strategy::XFetch, .ttl = 10s, .outage = Outage::Fail});
    std::atomic<std::uint64_t> next = 0;
    for (const std::uint64_t last : {keys / 10, keys}) {
        onThreads(8, [&] {
            while (next < last) {
                guard.fetch("key:" + std::to_string(next++), [](const std::stop_token&) { return "value"; })
                    .value();
            }
        });
        std::cout << residentBytes() << ' ';
    }
    std::cout << guard.counters().generated << '\n';
}

} // namespace herdlock::bench
