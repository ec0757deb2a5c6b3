#include "tests/support/ctl.h"

#include <QJsonArray>

namespace herdlock::test {

/// A Redis on which no lock can be taken.
class NoWritesTest : public QObject {
    Q_OBJECT

    static void verifyFound(const TestCache& cache, const QString& cause) {
        QVERIFY(!cache.store()->add("lock:probe", {"1", 1min}));
        cache.redis({"CONFIG", "RESETSTAT"});
        const Ran ran = Ctl(cache)({"check", "--json", "--observe", "1ms"});
        const QJsonValue finding = ran.objects().at(0)["findings"][0];
        QCOMPARE(finding["kind"], "no-writes");
        VERIFY_MENTIONS(finding["message"].toString(), cause);
        QCOMPARE(ran.code, 2);

        const QString statistics = ops::displayText(cache.redis({"INFO", "commandstats"}).text());
        QVERIFY(statistics.contains("cmdstat_scan"));
        for (const QRegularExpressionMatch& used :
             QRegularExpression(R"(cmdstat_(\w+))").globalMatch(statistics)) {
            const redis::Reply about = cache.redis({"COMMAND", "INFO", used.captured(1).toStdString()});
            for (std::size_t flag = 0; flag < about[0][2].size(); ++flag) {
                QVERIFY2(about[0][2][flag].text() != "write", qPrintable(used.captured(1)));
            }
        }
    }

    static int statusOf(const TestCache& cache) { return Ctl(cache)({"check", "--observe", "1ms"}).code; }

private slots:
    void outOfMemory() {
        const TestCache cache(Topology::Redis, {"--maxmemory", "1gb", "--maxmemory-policy", "noeviction"});
        QCOMPARE(statusOf(cache), 0);
        cache.redis({"CONFIG", "SET", "maxmemory", "1"});
        verifyFound(cache, "noeviction");
        cache.redis({"CONFIG", "SET", "maxmemory-policy", "volatile-lru"});
        verifyFound(cache, "only keys with an expiry");
    }

    void aFailedSave() {
        QTemporaryDir folder;
        const TestCache cache(Topology::Redis, {"--dir", folder.path().toStdString(), "--save", "86400", "1"});
        QVERIFY(folder.remove());
        cache.redis({"BGSAVE"});
        await([&] { return replyHas(cache.nodes()[0], {"INFO"}, "rdb_last_bgsave_status:err"); },
              "the save to fail");
        verifyFound(cache, "last save");
        cache.redis({"CONFIG", "SET", "stop-writes-on-bgsave-error", "no"});
        QCOMPARE(statusOf(cache), 0);
    }

    void tooFewReplicas() {
        const TestCache cache(Topology::Redis, {"--min-replicas-to-write", "2"});
        verifyFound(cache, "too few replicas: 0 in step, and min-replicas-to-write is 2");
    }

    void everyShapeOfLockIsReleasedOverMaxmemory() {
        const TestCache cache(Topology::Redis, {"--maxmemory-policy", "noeviction"});
        cache.plantLock("lock:own", 10min);
        cache.put("lock:eternal", "1", std::nullopt);
        cache.put("lock:expiring", "1");
        cache.put("lock:token", "q83vEjRWeJCrze8SNFZ4kKvN", std::nullopt);
        cache.redis({"HSET", "lock:hash", "0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f:17", "1"});
        cache.redis({"CONFIG", "SET", "maxmemory", "1"});
        const Ran ran = Ctl(cache)({"release", "lock:own", "lock:eternal", "lock:expiring", "lock:token",
                                    "lock:hash", "--expect", "1ms", "--observe", "50ms", "--yes"});
        VERIFY_ENDS(ran, 0, "Released");
        QCOMPARE(cache.redis({"DBSIZE"}).integer(), 0);
    }

    void overMaxmemoryASuccessorStillSurvives() {
        const TestCache cache(Topology::Redis, {"--maxmemory-policy", "noeviction"});
        cache.put("lock:hot", "1", std::nullopt);
        const auto pin = must(cache.inspector().pin("lock:hot"));
        cache.put("lock:hot", "1", std::nullopt);
        cache.redis({"CONFIG", "SET", "maxmemory", "1"});
        QVERIFY(!must(pin->swap(std::nullopt)));
        QCOMPARE(cache.get("lock:hot"), "1");
    }
};

HERDLOCK_TEST(NoWritesTest)

} // namespace herdlock::test

#include "no_writes_test.moc"
