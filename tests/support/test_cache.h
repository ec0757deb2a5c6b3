#pragma once

#include "herdlock/backend.h"
#include "herdlock/guard/client.h"
#include "herdlock/guard/lock_token.h"
#include "tests/support/certificates.h"
#include "tests/support/deployment.h"
#include "tests/support/memory_store.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

enum class Topology {
    Redis,
    RedisWithoutScripts,
    RedisOnSocket,
    RedisOverTls, ///< With a client certificate, and by a name that only the address map knows.
    RedisCluster,
    RedisSentinel, ///< A primary and a replica, and two Sentinels of which the first is down.
    RedisBehindProxy,
    Memcached,
    MemcachedPool,
    MemcachedWithSasl,
    MemcachedBehindProxy,
    MemoryAsRedis,
    MemoryAsMemcached
};

/// Those of real servers.
inline std::vector<Topology> everyTopology() {
    std::vector<Topology> all;
    while (static_cast<Topology>(all.size()) != Topology::MemoryAsRedis) {
        all.push_back(static_cast<Topology>(all.size()));
    }
    return all;
}

/// Those on which the protocol takes different steps.
inline std::vector<Topology> faultTopologies() {
    return {Topology::Redis,         Topology::RedisWithoutScripts, Topology::RedisCluster,
            Topology::RedisSentinel, Topology::Memcached,           Topology::MemcachedWithSasl};
}

const char* nameOf(Topology topology);
/// With its passwords.
QString addressOf(const Url& url);

/// Real servers of one test's own, and shorthands for setting a scene on them.
class TestCache {
public:
    explicit TestCache(Topology topology, const ops::Arguments& options = {});

    [[nodiscard]] const Url& url() const { return m_url; }
    [[nodiscard]] QString address() const { return addressOf(m_url); }
    /// Those that a client reads and writes on.
    [[nodiscard]] std::vector<Endpoint> nodes() const;
    [[nodiscard]] Servers& servers() { return m_servers; }
    /// Of RedisSentinel.
    [[nodiscard]] const Endpoint& sentinel() const { return m_daemon->endpoint(); }
    [[nodiscard]] bool hidesTtls() const {
        return m_topology == Topology::MemcachedWithSasl || m_topology == Topology::MemcachedBehindProxy;
    }
    [[nodiscard]] bool canList() const { return !hidesTtls() && m_topology != Topology::RedisBehindProxy; }
    /// Of RedisOverTls.
    [[nodiscard]] const Certificates& certificates() const { return *m_certificates; }
    [[nodiscard]] bool isRedis() const { return m_url.kind == ServerKind::Redis; }
    [[nodiscard]] const std::shared_ptr<Store>& store() const { return m_backend.store; }
    [[nodiscard]] Inspector& inspector() const { return *m_backend.inspector; }

    void put(std::string_view key, const Value& value, Ttl ttl = 600s) const;
    /// Quickly: `stem` and each number from 0.
    void fill(const std::string& stem, int count, const std::string& value = "v",
              std::chrono::seconds ttl = 600s) const;
    /// Changes only the TTL of a key on one memcached, as the passing of time does. Its CAS stays.
    void touch(const std::string& key, Millis ttl) const;
    /// To go with injected time. Where a server does not tell when a key expires, a TTL that has not run down
    /// would look renewed.
    void runDownTtl(const std::string& key, Millis span) const;
    /// Keeps its Redis busy, with a script that is given this key and argument.
    void stall(Millis time, std::string_view key, std::string_view argument = {}) const;
    /// "(absent)" for a miss.
    [[nodiscard]] std::string get(std::string_view key) const;
    [[nodiscard]] Ttl ttlOf(std::string_view key) const;
    /// A Herdlock lock with a lease of an hour, of which this much is left. Gives its token.
    LockToken plantLock(std::string_view lock, Millis left,
                        LockToken::State state = LockToken::State::Held) const;

    /// Another database of its Redis.
    [[nodiscard]] std::shared_ptr<Store> database(std::uint32_t number) const {
        return m_backend.inDatabase(number).store;
    }
    redis::Reply redis(redis::Command command) const;
    /// A figure from INFO or `stats`, of the first node.
    [[nodiscard]] qint64 figure(const std::string& name) const;
    void stopNode(std::size_t node) { m_servers.at(node).reset(); }
    /// Every node is killed, and comes back empty on its port.
    void restart();
    void stop();
    void setFrozen(bool frozen) const;
    /// Another connection, which gives up sooner.
    [[nodiscard]] std::shared_ptr<Store> storeWithTimeout(Millis timeout) const;
    void signalNode(std::size_t node, int signal) const;

private:
    void startServers(const ops::Arguments& options);
    void describeServers();
    [[nodiscard]] std::vector<pid_t> processes() const;

    Topology m_topology;
    std::uint16_t m_tlsPort = ops::reservePort();
    QTemporaryDir m_directory;
    std::unique_ptr<Certificates> m_certificates;
    Servers m_servers;
    std::unique_ptr<Daemon> m_daemon; ///< The Sentinel, the proxy, or memcached with SASL.
    Url m_url;
    Backend m_backend;
    std::shared_ptr<MemoryStore> m_memory; ///< In place of servers. It has no inspector.
};

/// A host of its own, which shares no flight with any other.
inline std::shared_ptr<Client> hostOn(std::shared_ptr<Store> store,
                                      std::shared_ptr<Clock> clock = systemClock()) {
    return std::make_shared<Client>(std::move(store), std::move(clock));
}

inline constexpr const char* absent = "(absent)";

/// Runs each test once for each topology, on fresh servers.
class OnEachServer : public QObject {
    Q_OBJECT

protected:
    explicit OnEachServer(std::vector<Topology> topologies = {Topology::Redis, Topology::Memcached})
        : m_topologies(std::move(topologies)) {}

    TestCache& cache() { return *m_cache; }
    /// Called for each test, once its servers are up.
    virtual void prepare() {}
    /// Called for each test, while its servers are still up.
    virtual void finish() {}

private slots:
    void initTestCase_data();
    void init();
    void cleanup();

private:
    std::vector<Topology> m_topologies;
    std::unique_ptr<TestCache> m_cache;
};

} // namespace herdlock::test
