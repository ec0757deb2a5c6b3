add_library(herdlock_core STATIC
    backend.cpp
    guard/background.cpp
    guard/concurrency_limiter.cpp
    guard/cost_table.cpp
    guard/event_counters.cpp
    guard/generation.cpp
    guard/guard.cpp
    guard/holder.cpp
    guard/lease.cpp
    guard/lock_attempt.cpp
    guard/lock_name.cpp
    guard/lock_token.cpp
    guard/read_through.cpp
    guard/recent_ttls.cpp
    guard/single_flight.cpp
    guard/strategy.cpp
    guard/subject.cpp
    guard/updater.cpp
    guard/waiter.cpp
    memcached/dialect.cpp
    memcached/discovery.cpp
    memcached/library_client.cpp
    memcached/link.cpp
    memcached/log_watch.cpp
    memcached/lookups.cpp
    memcached/memcached_inspector.cpp
    memcached/memcached_store.cpp
    memcached/meta_connection.cpp
    memcached/metadump.cpp
    memcached/node_pool.cpp
    memcached/placement.cpp
    memcached/stats.cpp
    net/dialer.cpp
    net/node_streams.cpp
    net/resolver.cpp
    net/socket.cpp
    net/tls.cpp
    redis/cluster.cpp
    redis/connection.cpp
    redis/expiry_pin.cpp
    redis/info.cpp
    redis/key_facts.cpp
    redis/key_watch.cpp
    redis/keyspace_scan.cpp
    redis/lookup_counter.cpp
    redis/members.cpp
    redis/node.cpp
    redis/notifications.cpp
    redis/pipeline.cpp
    redis/redis_inspector.cpp
    redis/redis_store.cpp
    redis/reply.cpp
    redis/router.cpp
    redis/sentinels.cpp
    redis/server.cpp
    redis/shape.cpp
    redis/slow_log.cpp
    redis/stats.cpp
    redis/subscriber.cpp
    redis/tracking.cpp
    redis/watch_pin.cpp
    store/clock.cpp
    store/duration.cpp
    store/inspector.cpp
    store/node_stats.cpp
    store/text.cpp
    store/url.cpp
    store/url_parser.cpp)
add_library(Herdlock::core ALIAS herdlock_core)

# These headers are a promise to every program built against them. All others are free to change.
target_sources(herdlock_core PUBLIC FILE_SET HEADERS BASE_DIRS .. FILES
    herdlock.h
    guard/events.h
    guard/guard.h
    guard/lease.h
    guard/policy.h
    guard/updater.h
    store/error.h
    store/value.h)

set_target_properties(herdlock_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE ON)
target_compile_features(herdlock_core PUBLIC cxx_std_20)
target_link_libraries(herdlock_core
    PUBLIC tl::expected
    PRIVATE PkgConfig::herdlock_backends Threads::Threads)
if(OpenSSL_FOUND)
    target_compile_definitions(herdlock_core PRIVATE HERDLOCK_OPENSSL)
    target_link_libraries(herdlock_core PRIVATE OpenSSL::SSL)
endif()
target_precompile_headers(herdlock_core PRIVATE
    <algorithm> <chrono> <condition_variable> <functional> <memory> <stop_token> <tl/expected.hpp>)
