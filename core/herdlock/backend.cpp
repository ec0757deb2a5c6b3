#include "herdlock/backend.h"

#include "herdlock/guard/client.h"
#include "herdlock/herdlock.h"
#include "herdlock/memcached/memcached_inspector.h"
#include "herdlock/memcached/memcached_store.h"
#include "herdlock/redis/redis_inspector.h"
#include "herdlock/redis/redis_store.h"

namespace herdlock {
namespace {

Backend openRedis(const Url& url, const std::shared_ptr<redis::Peers>& peers,
                  const std::shared_ptr<Tunnel>& tunnel) {
    const auto server = std::make_shared<redis::Server>(url, peers, tunnel);
    return {std::make_shared<redis::RedisStore>(server), std::make_shared<redis::RedisInspector>(server),
            [url, peers, tunnel](std::uint32_t database) {
                return openRedis(url.inDatabase(database), peers, tunnel);
            }};
}

} // namespace

Result<Backend> Backend::open(const Url& url, const std::shared_ptr<Tunnel>& tunnel) {
    if (url.ssh && !tunnel) {
        return failure(
            ErrorCode::Unsupported,
            "ssh= is for the window and herdlockctl. The library starts no process, so give it an address map.");
    }
    if (url.kind == ServerKind::Redis) {
        return openRedis(url, std::make_shared<redis::Peers>(), tunnel);
    }
    const auto pool = std::make_shared<memcached::NodePool>(url, tunnel);
    return Backend{std::make_shared<memcached::MemcachedStore>(pool),
                   std::make_shared<memcached::MemcachedInspector>(pool)};
}

Result<std::shared_ptr<Client>> connect(std::string_view url) {
    return Url::parse(url)
        .and_then([](const Url& parsed) { return Backend::open(parsed); })
        .map([](const Backend& backend) { return std::make_shared<Client>(backend.store); });
}

} // namespace herdlock
