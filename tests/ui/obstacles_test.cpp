#include "tests/ui/window_driver.h"

namespace herdlock::test {

/// A repair that is sure to fail is not offered, and the page says why.
class ObstaclesTest : public QObject {
    Q_OBJECT

    static bool offers(WindowDriver& driver, const char* button) {
        const auto* shown = driver.showing<QPushButton>(button);
        return shown != nullptr && shown->isEnabled();
    }

private slots:
    void aReplicaOffersNothing() {
        const TestCache primary(Topology::Redis, {"--repl-diskless-sync-delay", "0"});
        primary.plantLock("lock:hot", 10min);
        const TestCache replica(Topology::Redis,
                                {"--replicaof", "127.0.0.1", std::to_string(primary.nodes()[0].port)});
        awaitReplica(replica.nodes()[0]);
        WindowDriver driver;
        driver.connectTo(replica);
        driver.pickRow("Stale");
        driver.awaitText("This server is a replica");
        QVERIFY(!offers(driver, "release") && !offers(driver, "repair"));
        driver.press(Qt::Key_1, Qt::ControlModifier);
        driver.awaitText("lock:hot is stale");
        driver.awaitText("To change anything, connect to its primary");
        QVERIFY(offers(driver, "showLock") && !offers(driver, "release"));
    }

    void aFullRedisOffersOnlyWhatFreesMemory() {
        const TestCache cache(Topology::Redis);
        cache.put("big", "v");
        cache.plantLock("lock:hot", 10min);
        must(cache.redis({"CONFIG", "SET", "maxmemory", "1"}).checked());
        WindowDriver driver;
        driver.connectTo(cache);
        driver.pickRow("Stale");
        driver.awaitText("while the server is out of memory");
        QVERIFY(offers(driver, "release") && !offers(driver, "repair"));
        driver.press(Qt::Key_3, Qt::ControlModifier);
        driver.pickRow("big");
        driver.awaitText("while the server is out of memory");
        QVERIFY(offers(driver, "invalidate") && !offers(driver, "regenerate"));
        driver.press(Qt::Key_4, Qt::ControlModifier);
        driver.awaitText("while the server is out of memory");

        must(cache.redis({"CONFIG", "SET", "maxmemory", "0"}).checked());
        driver.press(Qt::Key_2, Qt::ControlModifier);
        driver.await([&] { return offers(driver, "repair"); }, "the repair");

        must(cache.redis({"CONFIG", "SET", "min-replicas-to-write", "1"}).checked());
        driver.awaitText("Nothing can be changed while the server refuses writes");
        QVERIFY(!offers(driver, "release"));
    }

    void aCacheThatIsDownOffersNothing() {
        TestCache cache(Topology::Memcached);
        cache.plantLock("lock:hot", 10min);
        WindowDriver driver;
        driver.connectTo(cache);
        driver.pickRow("Stale");
        QVERIFY(offers(driver, "release"));
        cache.stop();
        driver.awaitText("while the cache is down");
        QVERIFY(!offers(driver, "release"));
    }
};

HERDLOCK_TEST(ObstaclesTest)

} // namespace herdlock::test

#include "obstacles_test.moc"
