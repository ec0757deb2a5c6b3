#include "tests/support/ctl.h"
#include "tests/support/listened.h"

#include <csignal>

namespace herdlock::test {

class HearingTest : public QObject {
    Q_OBJECT

    /// Again and again, since a node that has only just come back is not heard yet.
    static void awaitHeard(const TestCache& cache, const Listened& listened, const std::string& stem) {
        for (int number = 0; number < 12; ++number) {
            const std::string key = stem + std::to_string(number);
            await(
                [&] {
                    std::ignore = cache.store()->set(key, {std::string("v"), 600s});
                    return listened.key(key).has_value();
                },
                key.c_str());
        }
    }

private slots:
    void everyNodeIsHeard_data() {
        QTest::addColumn<Topology>("topology");
        for (const Topology each : {Topology::RedisCluster, Topology::RedisOverTls, Topology::MemcachedPool}) {
            QTest::newRow(nameOf(each)) << each;
        }
    }
    void everyNodeIsHeard() {
        QFETCH(const Topology, topology);
        const TestCache cache(topology);
        const Listened listened(cache.url());
        listened.awaitHearing();
        for (int number = 0; number < 30; ++number) {
            cache.put("page:" + std::to_string(number), "v");
        }
        await([&] { return listened.hearing().activity->keys.size() == 30; }, "the keys of all nodes");
        QCOMPARE(listened.hearing().activity->families.at(0).writes, 30U);
    }

    void aLostNodeIsAGapAndIsHeardAgain() {
        TestCache cache(Topology::MemcachedPool);
        const Listened listened(cache.url());
        listened.awaitHearing();
        const QString port = QString::number(cache.nodes().at(1).port);
        cache.servers().at(1)->kill();
        await([&] { return listened.hearing().gaps.size() == 1; }, "the gap");
        VERIFY_MENTIONS(listened.hearing().limitText(), port);
        must(cache.servers().at(1)->restart());
        listened.awaitHearing();
        awaitHeard(cache, listened, "after:");
    }

    void itFollowsAFailover() {
        TestCache cache(Topology::RedisSentinel);
        const Listened listened(cache.url());
        listened.awaitHearing();
        const Endpoint replica = endpointOf(*cache.servers().at(1));
        await(
            [&] {
                return tryCommand(cache.sentinel(), {"SENTINEL", "FAILOVER", sentinelGroup}, sentinelPassword)
                    .has_value();
            },
            "a failover");
        await([&] { return replyHas(replica, {"INFO", "replication"}, "role:master"); }, "the promotion");
        cache.stopNode(0);
        awaitHeard(cache, listened, "after:");
        QVERIFY(replyHas(replica, {"INFO", "clients"}, "tracking_clients:1"));
    }

    void aLockThatCameWhileTheConnectionWasLostIsSwept() {
        const TestCache cache(Topology::Redis);
        const Listened listened(cache.url());
        listened.awaitHearing();
        await([&] { return listened.monitor.snapshot()->sweep().has_value(); }, "the first sweep");
        const Instant swept = must(listened.monitor.snapshot()->sweep()).finished;
        sendLines(cache.nodes().front(),
                  "MULTI\r\nCLIENT KILL TYPE pubsub\r\nSET lock:unheard 1 EX 600\r\nEXEC\r\n");
        listened.awaitLock("lock:unheard");
        QVERIFY(must(listened.monitor.snapshot()->sweep()).finished - swept < 1min);
    }

    void aShortObservationGoesOnAfterALostConnectionAndSaysSo() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        const auto activity = ctl.start({"activity", "--observe", "6s"});
        const auto health = ctl.start({"health", "--observe", "6s"});
        const auto awaitBoth = [&] {
            await([&] { return cache.redis({"PUBSUB", "NUMSUB", "__redis__:invalidate"})[1].integer() == 2; },
                  "both to listen");
        };
        awaitBoth();
        cache.redis({"CLIENT", "KILL", "TYPE", "pubsub"});
        awaitBoth();
        cache.put("afterwards", "v");
        const Ran ranked = Ctl::finish(*activity);
        VERIFY_ENDS(ranked, 1, "Listening was interrupted");
        VERIFY_MENTIONS(ranked.output, "afterwards");
        VERIFY_MENTIONS(Ctl::finish(*health).output, "A stampede may have been missed");
    }

    void aNewLockNeedsNoSweep_data() {
        QTest::addColumn<Topology>("topology");
        QTest::newRow("redis") << Topology::Redis;
        QTest::newRow("memcached") << Topology::Memcached;
    }
    void aNewLockNeedsNoSweep() {
        QFETCH(const Topology, topology);
        // Neither server will list its keys.
        const TestCache cache(topology, topology == Topology::Redis
                                            ? ops::Arguments{"--rename-command", "scan", "hidden"}
                                            : ops::Arguments{"-X"});
        const Listened listened(cache.url());
        listened.awaitHearing();
        cache.put("lock:new", "1");
        QCOMPARE(listened.awaitLock("lock:new").identity().guards, "new");
    }

    void aRefusalIsNamedAndAllElseWorks_data() {
        QTest::addColumn<Topology>("topology");
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("cause");
        QTest::newRow("acl") << Topology::Redis
                             << QStringList{"--user", "default", "on", "nopass", "~*", "&*", "+@all", "-client"}
                             << "+client|tracking";
        QTest::newRow("channels") << Topology::RedisOnSocket << QStringList() << "&__redis__:invalidate";
        QTest::newRow("-W") << Topology::Memcached << QStringList{"-W"} << "watch";
        QTest::newRow("redis proxy") << Topology::RedisBehindProxy << QStringList() << "cannot listen";
        QTest::newRow("memcached proxy") << Topology::MemcachedBehindProxy << QStringList() << "cannot listen";
        QTest::newRow("sasl") << Topology::MemcachedWithSasl << QStringList() << "cannot listen";
    }
    void aRefusalIsNamedAndAllElseWorks() {
        QFETCH(const Topology, topology);
        QFETCH(const QStringList, options);
        QFETCH(const QString, cause);
        ops::Arguments arguments;
        std::ranges::transform(options, std::back_inserter(arguments), &QString::toStdString);
        const TestCache cache(topology, arguments);
        const Ctl ctl(cache);
        VERIFY_ENDS(ctl({"activity", "--observe", "1s"}), 1, cause);
        if (cache.canList()) {
            const Ran health = ctl({"health"});
            VERIFY_MENTIONS(health.output, cause);
            QCOMPARE(ctl({"check"}).code, 0);
            const Listened listened(cache.url());
            cache.put("lock:swept", "1");
            listened.awaitLock("lock:swept");
            await([&] { return listened.hearing().isRefused; }, "the refusal");
        }
    }

    void aboveTheLoadLimitItListensInTurns() {
        const TestCache cache(Topology::Redis);
        const Listened listened(cache.url());
        listened.session->budget().limit = 0.001;
        await(
            [&] {
                cache.fill("busy:", 2000);
                return listened.hearing().share < 1 && cache.figure("tracking_clients") == 0;
            },
            "a pause");
        VERIFY_MENTIONS(listened.hearing().limitText(),
                        QRegularExpression(R"(listens only [\d.]+% of the time)"));
    }

    void inTheBackgroundItDoesNotListen() {
        const TestCache cache(Topology::Redis);
        Listened listened(cache.url());
        listened.awaitHearing();
        QCOMPARE(cache.figure("pubsub_channels"), 1);
        listened.monitor.setInBackground(true);
        await([&] { return cache.figure("tracking_clients") == 0; }, "the connection to close");
    }
};

HERDLOCK_TEST(HearingTest)

} // namespace herdlock::test

#include "hearing_test.moc"
