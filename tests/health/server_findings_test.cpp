#include "herdlock/net/socket.h"
#include "tests/support/ctl.h"
#include "tests/support/monitored.h"

#include <QJsonArray>

namespace herdlock::test {

/// Each finding about a server is brought about on a real one, and seen to clear.
class ServerFindingsTest : public QObject {
    Q_OBJECT

    static Socket connectTo(const TestCache& cache) {
        return must(Socket::open(cache.nodes().front(), Instant::clock::now() + 1min));
    }

    /// False if the server refuses it.
    static bool addClient(const TestCache& cache, std::vector<Socket>& clients) {
        Socket socket = connectTo(cache);
        std::ignore = socket.send(cache.isRedis() ? "PING\r\n" : "mn\r\n");
        const auto reply = socket.receive();
        const bool isServed = reply == "+PONG\r\n" || reply == "MN\r\n";
        if (isServed) {
            clients.push_back(std::move(socket));
        }
        return isServed;
    }

    static void flush(const TestCache& cache) {
        Socket socket = connectTo(cache);
        must(socket.send(cache.isRedis() ? "FLUSHALL\r\n" : "flush_all\r\n"));
        VERIFY_MENTIONS(ops::displayText(must(socket.receive())), "OK");
    }

    static QStringList reasonsIn(const Ran& check) {
        QStringList reasons;
        for (const auto& each : check.objects().at(0)["findings"].toArray()) {
            const QJsonObject finding = each.toObject();
            reasons += finding["kind"].toString() + " " + finding["reason_code"].toString();
        }
        return reasons;
    }

    static TestCache withFewConnections(Topology topology) {
        return TestCache(topology, topology == Topology::Redis ? ops::Arguments{"--maxclients", "100"}
                                                               : ops::Arguments{"-c", "120"});
    }

private slots:
    void clientsNearTheLimitAndThenRefused() {
        for (const Topology topology : {Topology::Redis, Topology::Memcached}) {
            const TestCache cache = withFewConnections(topology);
            Monitored seen(cache.url());
            QCOMPARE(seen.look(), "");
            const NodeStats stats = must(must(seen.monitor.snapshot()->server).nodes.front().stats);
            std::vector<Socket> clients;
            while (clients.size() + must(stats.clients) < must(stats.clientLimit) * 93 / 100) {
                QVERIFY(addClient(cache, clients));
            }
            QCOMPARE(seen.look(), "warning clients-near-limit");
            VERIFY_MENTIONS(seen.words(), "connections in use");
            while (addClient(cache, clients)) {
            }
            QCOMPARE(seen.look(), "critical clients-near-limit");
            VERIFY_MENTIONS(seen.words(), "refused 1 of the new connections");
            const Ran newcomer = Ctl(cache)({"check", "--json"});
            QCOMPARE(reasonsIn(newcomer), QStringList("clients-near-limit no-connection-left"));
            QCOMPARE(newcomer.code, 2);
            clients.clear();
            await([&] { return must(seen.session->inspector().describe()).nodes.front().stats->clients < 20U; },
                  "the clients to go");
            QCOMPARE(seen.look(), "critical clients-near-limit");
            QCOMPARE(seen.look(6min), "");
        }
    }

    void memoryThatCannotBeEvictedWithTheTimeLeft() {
        const TestCache cache(Topology::Redis, {"--maxmemory", "40mb"});
        const auto fillTo = [&](qint64 percent) {
            while (cache.figure("used_memory") * 100 < (40 << 20) * percent) {
                cache.put("big:" + std::to_string(cache.figure("used_memory")), std::string(200'000, 'x'),
                          std::nullopt);
            }
        };
        Monitored seen(cache.url());
        fillTo(85);
        QCOMPARE(seen.look(), "");
        fillTo(93);
        QCOMPARE(seen.look(10min), "warning memory-near-limit");
        VERIFY_MENTIONS(
            seen.words(),
            QRegularExpression(
                R"(\(9[34]%\), and cannot evict. Its policy is noeviction. At this rate it is full in \d+ min)"));
        cache.redis({"CONFIG", "SET", "maxmemory-policy", "volatile-lru"});
        cache.put("expiring", "v");
        QCOMPARE(seen.look(2min), "warning memory-near-limit");
        cache.redis({"CONFIG", "SET", "maxmemory-policy", "allkeys-lru"});
        QCOMPARE(seen.look(), "warning memory-near-limit");
        QCOMPARE(seen.look(1min), "");
    }

    void aMemcachedThatMayNotEvict() {
        const TestCache cache(Topology::Memcached, {"-m", "32", "-M"});
        Monitored seen(cache.url());
        QCOMPARE(seen.look(), "");
        int stored = 0;
        while (cache.store()->set("big:" + std::to_string(stored), {std::string(20'000, 'x'), std::nullopt})) {
            ++stored;
        }
        QCOMPARE(seen.look(), "critical no-writes, warning memory-near-limit");
        for (int number = 0; number < stored / 3; ++number) {
            must(cache.store()->remove("big:" + std::to_string(number)));
        }
        QCOMPARE(seen.look(6min), "");
    }

    void keysThatAreLostBetweenTwoChecks() {
        for (const Topology topology : {Topology::Redis, Topology::Memcached}) {
            TestCache cache(topology);
            const Ctl ctl(cache);
            const auto check = [&] { return ctl({"check", "--json", "--observe", "0"}); };
            const auto refill = [&] {
                cache.fill("product:", 2000, "v", 7 * 24h);
                return check().code;
            };
            QCOMPARE(refill(), 0);
            flush(cache);
            QCOMPARE(reasonsIn(check()), QStringList("keys-lost flushed"));
            cache.fill("product:", 50, "v", 7 * 24h);
            const Ran later = check();
            VERIFY_MENTIONS(later.output, QRegularExpression("50 keys, down from 2,?000"));
            QCOMPARE(later.code, 1);
            QCOMPARE(refill(), 0);
            cache.restart();
            QCOMPARE(reasonsIn(check()), QStringList("keys-lost restarted-cold"));
            QCOMPARE(refill(), 0);
        }
    }

    void aFlushCountsOnlyInADatabaseThatTheUrlCovers() {
        const TestCache cache(Topology::Redis);
        cache.fill("product:", 2000, "v", 7 * 24h);
        cache.redis(
            {"EVAL", "redis.call('SELECT', 3) for i = 1, 200 do redis.call('SET', 'k' .. i, 'v') end", "0"});
        Monitored all(cache.url());
        Monitored one(cache.url().inDatabase(0));
        QCOMPARE(all.look() + one.look(), "");
        cache.redis({"EVAL", "redis.call('SELECT', 3) redis.call('FLUSHDB')", "0"});
        QCOMPARE(one.look(), "");
        QCOMPARE(all.look(), "warning keys-lost");
        VERIFY_MENTIONS(all.words(), "Database 3 has 0 keys, down from 200.");
        QCOMPARE(all.look(15min), "");
    }

    void aReplicaThatLagsOrLosesItsLink() {
        const TestCache primary(Topology::Redis, {"--repl-diskless-sync-delay", "0"});
        const std::string port = std::to_string(primary.nodes().front().port);
        const TestCache replica(Topology::Redis, {"--replicaof", "127.0.0.1", port});
        const auto awaitInfo = [](const TestCache& cache, const QString& pattern) {
            await(
                [&] {
                    return ops::displayText(cache.redis({"INFO", "replication"}).text())
                        .contains(QRegularExpression(pattern));
                },
                qPrintable(pattern));
        };
        const auto awaitInStep = [&] {
            awaitInfo(primary, R"(state=online,offset=\d+,lag=[01]\D)");
            awaitInfo(replica, "master_link_status:up");
        };
        awaitInStep();
        Monitored ofPrimary(primary.url());
        Monitored ofReplica(replica.url());
        QCOMPARE(ofPrimary.look() + ofReplica.look(), "");

        replica.setFrozen(true);
        awaitInfo(primary, R"(lag=([5-9]|\d\d))");
        QCOMPARE(ofPrimary.look(), "warning replication");
        VERIFY_MENTIONS(ofPrimary.words(), "lags");
        replica.setFrozen(false);
        awaitInStep();
        QCOMPARE(ofPrimary.look(1min), "");

        primary.redis({"ACL", "SETUSER", "default", "-psync", "-sync"});
        primary.redis({"CLIENT", "KILL", "TYPE", "replica"});
        awaitInfo(replica, "master_link_status:down");
        QCOMPARE(ofReplica.look(), "warning replication");
        QCOMPARE(ofPrimary.look(), "warning replication");
        VERIFY_MENTIONS(ofPrimary.words(), "no longer linked");
        primary.redis({"ACL", "SETUSER", "default", "+psync", "+sync"});
        awaitInStep();
        QCOMPARE(ofPrimary.look(1min) + ofReplica.look(1min), "");
    }

    void aBackupIsNoReplica() {
        const TestCache cache(Topology::Redis);
        Socket backup = connectTo(cache);
        must(backup.send("SYNC\r\n"));
        await([&] { return replyHas(cache.nodes().front(), {"INFO"}, "port=0,"); }, "the backup");
        QCOMPARE(Monitored(cache.url()).look(), "");
    }

    void slowCommandsAreNamedWithoutTheirArguments() {
        const TestCache cache(Topology::Redis);
        const auto stall = [&](std::string_view key) { cache.stall(110ms, key, "secret-argument"); };
        Monitored seen(cache.url());
        stall("report:secret-id");
        QCOMPARE(seen.look(), "");
        stall("secret-name");
        stall("5ecret:1");
        cache.redis({"CONFIG", "SET", "slowlog-log-slower-than", "0"});
        for (int quick = 0; quick < 60; ++quick) {
            cache.redis({"PING"});
        }
        cache.redis({"CONFIG", "SET", "slowlog-log-slower-than", "-1"});
        QCOMPARE(seen.look(), "warning slow-commands");
        VERIFY_MENTIONS(seen.words(), "EVAL on report:*");
        for (const QString& said :
             {seen.words(), QString(Ctl(cache)({"health", "--json", "--observe", "0"}).output)}) {
            QVERIFY2(said.contains("EVAL") && !said.contains("ecret") && !said.contains("TIME"),
                     qPrintable(said));
        }
        cache.redis({"SLOWLOG", "RESET"});
        QCOMPARE(seen.look(), "warning slow-commands");
        QCOMPARE(seen.look(1min), "");
    }

    void aScriptThatDoesNotEnd() {
        const TestCache cache(Topology::Redis, {"--lua-time-limit", "10", "--slowlog-log-slower-than", "-1"});
        Monitored seen(cache.url());
        QCOMPARE(seen.look(), "");
        Socket looping = connectTo(cache);
        must(looping.send("EVAL \"while true do end\" 0\r\n"));
        await([&] { return !tryCommand(cache.nodes().front(), {"PING"}); }, "BUSY");
        QCOMPARE(seen.look(), "critical busy-script");
        VERIFY_MENTIONS(seen.words(), "SCRIPT KILL");
        QCOMPARE(reasonsIn(Ctl(cache)({"check", "--json"})), QStringList("busy-script busy-script"));
        Socket killer = connectTo(cache);
        must(killer.send("SCRIPT KILL\r\n"));
        must(looping.receive());
        QCOMPARE(seen.look(), "");
    }

    void aBusyCacheThatIsFullAndEvictsSteadilyIsWell() {
        for (const Topology topology : {Topology::Redis, Topology::Memcached}) {
            const TestCache cache(
                topology, topology == Topology::Redis
                              ? ops::Arguments{"--maxmemory", "8mb", "--maxmemory-policy", "allkeys-lru"}
                              : ops::Arguments{"-m", "8"});
            const auto evicted = [&] { return cache.figure(cache.isRedis() ? "evicted_keys" : "evictions"); };
            const std::jthread traffic([&](const std::stop_token& stop) {
                for (int number = 0; !stop.stop_requested(); ++number) {
                    cache.put("page:" + std::to_string(number), std::string(2000, 'x'), std::nullopt);
                    must(cache.store()->peek("page:" + std::to_string(number)));
                }
            });
            await([&] { return evicted() > 2000; }, "evictions");
            const Ctl ctl(cache);
            for (int run = 0; run < 2; ++run) {
                const Ran ran = ctl({"check", "--json", "--observe", "1s"});
                QCOMPARE(reasonsIn(ran), QStringList("evictions evicting"));
                QCOMPARE(ran.code, 0);
            }
        }
    }

    void aDataFolderThatCannotBeWrittenIsSaid() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        writeFile(ctl.path("data/herdlock/nodes.sqlite"), "not a database, and long enough to be read as none");
        const Ran ran = ctl({"check", "--json", "--observe", "0"});
        QCOMPARE(reasonsIn(ran), QStringList("unseen not-remembered"));
        QCOMPARE(ran.code, 0);
    }
};

HERDLOCK_TEST(ServerFindingsTest)

} // namespace herdlock::test

#include "server_findings_test.moc"
