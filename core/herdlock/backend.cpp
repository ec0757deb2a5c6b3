#include "herdlock/backend.h"

#include "herdlock/guard/client.h"
#include "herdlock/herdlock.h"
#include "herdlock/memcached/memcached_inspector.h"
#include "herdlock/memcached/memcached_store.h"
#include "herdlock/redis/redis_inspector.h"
#include "herdlock/redis/redis_store.h"

namespace herdlock {
namespace {

Backend openRedis(const Url& url, const std::shared_ptr<redis::Peers>& peers) {
    const auto server = std::make_shared<redis::Server>(url, peers);
    return {std::make_shared<redis::RedisStore>(server), std::make_shared<redis::RedisInspector>(server),
            [url, peers](std::uint32_t database) { return openRedis(url.inDatabase(database), peers); }};
}

} // namespace

Result<Backend> Backend::open(const Url& url) {
    if (url.kind == ServerKind::Redis) {
        return openRedis(url, std::make_shared<redis::Peers>());
    }
    const auto pool = std::make_shared<memcached::NodePool>(url);
    return Backend{std::make_shared<memcached::MemcachedStore>(pool),
                   std::make_shared<memcached::MemcachedInspector>(pool)};
}

Result<std::shared_ptr<Client>> connect(std::string_view url) {
    return Url::parse(url).and_then(Backend::open).map([](const Backend& backend) {
        return std::make_shared<Client>(backend.store);
    });
}

} // namespace herdlock
