#pragma once

#include "herdlock/backend.h"
#include "herdlock/guard/client.h"
#include "herdlock/guard/lock_token.h"
#include "herdlock/redis/connection.h"
#include "ops/sandbox/private_server.h"
#include "tests/support/certificates.h"
#include "tests/support/memory_store.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

enum class Topology {
    Redis,
    RedisWithoutScripts,
    RedisOnSocket,
    RedisOverTls, ///< With a client certificate, and by a name that only the address map knows.
    Memcached,
    MemcachedPool,
    MemoryAsRedis,
    MemoryAsMemcached
};

/// Those of real servers.
inline std::vector<Topology> everyTopology() {
    return {Topology::Redis,        Topology::RedisWithoutScripts, Topology::RedisOnSocket,
            Topology::RedisOverTls, Topology::Memcached,           Topology::MemcachedPool};
}

/// Real servers of one test's own, and shorthands for setting a scene on them.
class TestCache {
public:
    explicit TestCache(Topology topology, const ops::Arguments& options = {});

    [[nodiscard]] const Url& url() const { return m_url; }
    /// With the password.
    [[nodiscard]] QString address() const;
    /// Of RedisOverTls.
    [[nodiscard]] const Certificates& certificates() const { return *m_certificates; }
    [[nodiscard]] bool isRedis() const { return m_url.kind == ServerKind::Redis; }
    [[nodiscard]] const std::shared_ptr<Store>& store() const { return m_backend.store; }
    [[nodiscard]] Inspector& inspector() const { return *m_backend.inspector; }

    void put(std::string_view key, const Value& value, Ttl ttl = 600s) const;
    /// Quickly: `stem` and each number from 0.
    void fill(const std::string& stem, int count, const std::string& value = "v",
              std::chrono::seconds ttl = 600s) const;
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
    QTemporaryDir m_directory;
    std::unique_ptr<Certificates> m_certificates;
    std::vector<std::unique_ptr<ops::PrivateServer>> m_servers;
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
