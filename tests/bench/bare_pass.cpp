#include "herdlock/net/socket.h"
#include "tests/bench/bench.h"

#include <hiredis/hiredis.h>

#include <algorithm>
#include <iostream>

namespace herdlock::bench {
namespace {

std::size_t scanAll(const Endpoint& server) {
    const std::unique_ptr<redisContext, void (*)(redisContext*)> context(
        redisConnect(server.host.c_str(), server.port), redisFree);
    std::size_t keys = 0;
    std::string cursor = "0";
    do {
        const std::unique_ptr<redisReply, void (*)(void*)> page(
            static_cast<redisReply*>(redisCommand(context.get(), "SCAN %s COUNT 1000", cursor.c_str())),
            freeReplyObject);
        cursor = page->element[0]->str;
        keys += page->element[1]->elements;
    } while (cursor != "0");
    return keys;
}

std::size_t dumpAll(const Endpoint& server) {
    Socket socket = Socket::open(server, Instant::clock::now() + 10min).value();
    std::ignore = socket.send("lru_crawler metadump hash\r\n");
    std::size_t lines = 0;
    // Only the last line ends in CRLF.
    for (std::string_view bytes; !bytes.ends_with("\r\n");) {
        bytes = socket.receive().value();
        lines += static_cast<std::size_t>(std::ranges::count(bytes, '\n'));
    }
    return lines - 1;
}

} // namespace

void barePass(const Url& url) {
    std::cout << (url.kind == ServerKind::Redis ? scanAll : dumpAll)(url.endpoints.front()) << '\n';
}

} // namespace herdlock::bench
