#include "herdlock/backend.h"
#include "herdlock/guard/client.h"
#include "tests/bench/bench.h"

#include <hiredis/hiredis.h>
#include <libmemcached/memcached.h>

#include <iostream>

namespace herdlock::bench {
namespace {

constexpr std::size_t valueSize = 100;

/// Reads a key, and gives the size of its value.
using Read = std::function<std::size_t(const std::string& key)>;

std::int64_t nanoseconds() {
    return std::chrono::nanoseconds(Instant::clock::now().time_since_epoch()).count();
}

Read bareHiredis(const Endpoint& server) {
    const std::shared_ptr<redisContext> context(redisConnect(server.host.c_str(), server.port), redisFree);
    return [context](const std::string& key) {
        std::array<const char*, 2> words{"GET", key.c_str()};
        const std::array<std::size_t, 2> lengths{3, key.size()};
        const std::unique_ptr<void, void (*)(void*)> reply(
            redisCommandArgv(context.get(), 2, words.data(), lengths.data()), freeReplyObject);
        return reply ? static_cast<redisReply*>(reply.get())->len : 0;
    };
}

Read bareLibmemcached(const Endpoint& server) {
    const std::shared_ptr<memcached_st> client(memcached_create(nullptr), memcached_free);
    memcached_behavior_set(client.get(), MEMCACHED_BEHAVIOR_TCP_NODELAY, 1);
    memcached_server_add(client.get(), server.host.c_str(), server.port);
    return [client](const std::string& key) {
        std::size_t length = 0;
        std::uint32_t flags = 0;
        memcached_return_t code{};
        const std::unique_ptr<void, void (*)(void*)> value(
            memcached_get(client.get(), key.data(), key.size(), &length, &flags, &code), std::free);
        return length;
    };
}

} // namespace

void contend(std::string_view name, const Url& url) {
    const Backend backend = Backend::open(url).value();
    const Guard guard(std::make_shared<Client>(backend.store), {.outage = Outage::Fail});
    std::int64_t originEnded = 0;
    const Generator origin = [&](const std::stop_token&) {
        std::this_thread::sleep_for(300ms);
        originEnded = nanoseconds();
        return std::string(valueSize, 'v');
    };
    Read read = [&](const std::string& key) { return guard.fetch(key, origin).value().value.bytes.size(); };
    if (name == "herdlock") {
        guard.peek("connect").value();
    } else if (name == "herdlock-seldom") {
        // Each guard sees the key too seldom to go by the TTL that it was told last.
        std::vector<Guard> guards;
        std::generate_n(std::back_inserter(guards), 500,
                        [client = std::make_shared<Client>(backend.store)] { return Guard(client); });
        read = [&, guards, turn = std::size_t{0}](const std::string& key) mutable {
            return guards[turn++ % guards.size()].fetch(key, origin).value().value.bytes.size();
        };
    } else {
        read = (name == "hiredis" ? bareHiredis : bareLibmemcached)(url.endpoints.front());
    }
    const auto checkedRead = [&](const std::string& key) {
        if (read(key) != valueSize) {
            throw std::runtime_error("The value did not come back.");
        }
    };

    const std::int64_t sentBefore = backend.inspector->load().commands;
    std::cout << "ready\n";
    std::string order;
    std::string key;
    for (std::int64_t number = 0; std::cin >> order >> key >> number;) {
        if (order == "cold") {
            std::this_thread::sleep_until(Instant(std::chrono::nanoseconds(number)));
            checkedRead(key);
            std::cout << nanoseconds() << ' ' << originEnded << ' '
                      << backend.inspector->load().commands - sentBefore << '\n';
        } else {
            const std::int64_t started = nanoseconds();
            for (; number > 0; --number) {
                checkedRead(key);
            }
            std::cout << nanoseconds() - started << '\n';
        }
    }
}

} // namespace herdlock::bench
