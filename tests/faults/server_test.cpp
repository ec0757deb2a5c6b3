#include "tests/support/ctl.h"
#include "tests/support/gate.h"

namespace herdlock::test {

/// Real processes on a server that comes to grief.
class ServerTest : public QObject {
    Q_OBJECT

    static void onEach(std::vector<Topology> topologies = {Topology::RedisCluster}) {
        topologies.insert(topologies.end(), {Topology::Redis, Topology::RedisOverTls, Topology::RedisSentinel,
                                             Topology::Memcached, Topology::MemcachedWithSasl});
        QTest::addColumn<Topology>("topology");
        for (const Topology topology : topologies) {
            QTest::newRow(nameOf(topology)) << topology;
        }
    }

    static TestCache smallCache(const std::string& redisPolicy, const std::string& memcachedOption) {
        QFETCH(Topology, topology);
        return TestCache(topology, topology < Topology::Memcached
                                       ? ops::Arguments{"--maxmemory", "2mb", "--maxmemory-policy", redisPolicy}
                                       : ops::Arguments{"-m", "2", memcachedOption});
    }

    /// Stores items of a lock's size, which on memcached compete with locks, for as long as `goOn` says.
    static void fill(const TestCache& cache, const std::function<bool(const Result<void>&)>& goOn) {
        const Value likeALock = LockToken::issue(systemClock()->wallNow(), 5min).text();
        for (int i = 0; goOn(cache.store()->set("f:" + std::to_string(100'000 + i), {likeALock, 2h})); ++i) {
            QVERIFY(i < 500'000);
        }
    }

    /// A holder is at work when `accident` takes its lock. That costs one more generation, and no more.
    static void checkThatTheSuccessorWins(const TestCache& cache, const std::function<void()>& accident) {
        const Ctl ctl(cache);
        const Gate gate;
        const auto holder = ctl.start({"fetch", "hot", "--lease", "5m"}, gate.command("older"));
        gate.awaitCalls(1);
        accident();
        QCOMPARE(ctl({"fetch", "hot"}, {"printf", "newer"}).output, "newer");
        gate.open();
        const Ran late = Ctl::finish(*holder);
        VERIFY_ENDS(late, 0, "its lock was lost");
        QCOMPARE(late.output, "older");
        QCOMPARE(cache.get("hot"), "newer");
    }

    /// No lock can be had: "due" is served as it is, and "cold" is left to the caller's policy.
    static void checkThatThePolicyDecides(const TestCache& cache, int exitCode, const QString& cause) {
        const Ctl ctl(cache);
        const Ran due = ctl({"fetch", "due"}, {"printf", "new"});
        VERIFY_ENDS(due, 0, cache.hidesTtls() ? QString() : cause);
        QCOMPARE(due.output, "old");
        VERIFY_ENDS(ctl({"fetch", "cold"}, {"printf", "local"}), exitCode, cause);
        QCOMPARE(ctl({"fetch", "cold", "--fail-open"}, {"printf", "local"}).output, "local");
        VERIFY_ENDS(ctl({"regenerate", "cold"}, {"printf", "unguarded"}), exitCode, cause);
    }

private slots:
    void evictsTheLock_data() { onEach({}); }
    void evictsTheLock() {
        const TestCache cache = smallCache("volatile-ttl", "-ono_lru_maintainer");
        const std::array<std::string, 1> lock{"lock:hot"};
        checkThatTheSuccessorWins(cache, [&] {
            // Under SASL a look counts as a use, so the lock is given time to sink.
            int stored = 0;
            fill(cache, [&](const Result<void>&) {
                ++stored;
                return (cache.hidesTtls() && stored % 30'000 != 0) ||
                       must(cache.inspector().facts(lock, Detail::Expiry).front()).has_value();
            });
            // Leaves room, or the successor's lock would be the next to go. The oldest may be gone already.
            for (int i = std::max(stored - 4000, 0); i < stored; ++i) {
                must(cache.store()->remove("f:" + std::to_string(100'000 + i)));
            }
        });
    }

    void restarts_data() { onEach(); }
    void restarts() {
        QFETCH(Topology, topology);
        TestCache cache(topology);
        checkThatTheSuccessorWins(cache, [&] { cache.restart(); });
    }

    void freezes_data() { onEach(); }
    void freezes() {
        QFETCH(Topology, topology);
        const TestCache cache(topology);
        Url hasty = cache.url();
        hasty.timeout = 1s;
        const Ctl ctl(hasty);
        const Gate gate;
        const auto holder = ctl.start({"fetch", "hot", "--lease", "3s"}, gate.command("older"));
        gate.awaitCalls(1);
        cache.setFrozen(true);
        gate.open();
        VERIFY_ENDS(ctl({"fetch", "hot"}, {"printf", "local"}), 4, "did not answer in time");
        QCOMPARE(ctl({"fetch", "hot", "--fail-open"}, {"printf", "local"}).output, "local");
        QCOMPARE(Ctl::finish(*holder).output, "older");
        cache.setFrozen(false);
        // Whether the write that was on its way lands or not, the key is not left locked.
        const QByteArray after = Ctl(cache)({"fetch", "hot"}, {"printf", "newer"}).output;
        QVERIFY(after == "older" || after == "newer");
        QCOMPARE(cache.get("hot"), after.toStdString());
        QTRY_COMPARE(cache.get("lock:hot"), absent);
    }

    void runsOutOfMemory_data() { onEach({}); }
    void runsOutOfMemory() {
        const TestCache cache = smallCache("noeviction", "-M");
        cache.put("due", "old", 90s);
        cache.plantLock("lock:held", 1h);
        fill(cache, &Result<void>::has_value);
        if (cache.isRedis()) {
            // Its buffers come and go, so only this keeps it over the limit.
            cache.redis(
                {"EVAL", "redis.call('DEL', 'f:100000') redis.call('SETRANGE', 'big', 4000000, 'x')", "0"});
        }
        checkThatThePolicyDecides(cache, 1, "memory");
        QCOMPARE(cache.get("cold"), absent);
        if (cache.isRedis()) {
            VERIFY_ENDS(Ctl(cache)({"invalidate", "held", "--yes"}), 0, "");
            QCOMPARE(cache.get("lock:held"), absent);
        }
    }

    void isAReadOnlyReplica() {
        const TestCache primary(Topology::Redis, {"--repl-diskless-sync-delay", "0"});
        const Endpoint& source = primary.url().endpoints.front();
        const TestCache replica(Topology::Redis, {"--replicaof", source.host, std::to_string(source.port)});
        primary.put("due", "old", 90s);
        await([&] { return replica.store()->peek("due").value_or(std::nullopt).has_value(); }, "the replica");
        checkThatThePolicyDecides(replica, 3, "read-only replica");
    }

    void forgetsItsScripts() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        const Gate gate;
        const auto holder = ctl.start({"fetch", "hot"}, gate.command("kept"));
        gate.awaitCalls(1);
        cache.redis({"SCRIPT", "FLUSH"});
        gate.open();
        QCOMPARE(Ctl::finish(*holder).errors, "");
        QCOMPARE(cache.get("hot"), "kept");
    }

    void isDownBehindItsProxy() {
        for (const Topology topology : {Topology::RedisBehindProxy, Topology::MemcachedBehindProxy}) {
            TestCache cache(topology);
            cache.put("k", "v");
            cache.servers().clear();
            QVERIFY(!cache.store()->read("k"));
            QVERIFY(!cache.store()->add("k", {"v", 1min}));
        }
    }

    void losesOneNodeOfAPool() {
        TestCache cache(Topology::MemcachedPool);
        const Ctl ctl(cache);
        cache.stopNode(1);
        const auto keyWith = [&](bool valueUp, bool lockUp) {
            for (std::string key = "k";; key += 'k') {
                if (cache.store()->read(key).has_value() == valueUp &&
                    cache.store()->read("lock:" + key).has_value() == lockUp) {
                    return key;
                }
            }
        };
        const auto fetch = [&](const std::string& key) {
            return ctl({"fetch", QString::fromStdString(key)}, {"printf", "new"});
        };
        QCOMPARE(fetch(keyWith(true, true)).output, "new");
        // Neither the value nor the lock moves to another node.
        QCOMPARE(fetch(keyWith(false, true)).code, 4);
        const std::string withoutLock = keyWith(true, false);
        QCOMPARE(fetch(withoutLock).code, 4);
        cache.put(withoutLock, "old", 50s);
        QCOMPARE(fetch(withoutLock).output, "old");
        QCOMPARE(ctl({"invalidate", QString::fromStdString(withoutLock), "--yes"}).code, 4);
        QCOMPARE(cache.get(withoutLock), absent);
    }
};

HERDLOCK_TEST(ServerTest)

} // namespace herdlock::test

#include "server_test.moc"
