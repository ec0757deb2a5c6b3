#include "tests/support/ctl.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace herdlock::test {

class MonitoringTest : public QObject {
    Q_OBJECT

    static QString verdictOf(const Ctl& ctl, const QStringList& options = {}) {
        const Ran ran = ctl(QStringList{"check", "--observe", "50ms"} + options);
        return QString::number(ran.code) + " " + ran.output.split('\n').front();
    }

private slots:
    void checkEndsAsAMonitoringPluginDoes() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        cache.put("hot", "v");
        cache.put("lock:hot", "1", std::nullopt);
        cache.plantLock("lock:busy", 1h);
        VERIFY_MENTIONS(verdictOf(ctl),
                        "0 HERDLOCK OK - The cache is healthy. | stale=0 suspect=0 failed=0 active=1");
        VERIFY_MENTIONS(verdictOf(ctl, {"--watch", "hot", "--watch", "a|b"}),
                        "1 HERDLOCK WARNING - The watched key a\\x7cb is missing. |");
        VERIFY_MENTIONS(verdictOf(ctl, {"--expect", "10ms"}), "1 HERDLOCK WARNING - lock:hot is stale");
        must(cache.store()->remove("hot"));
        VERIFY_MENTIONS(verdictOf(ctl), "1 HERDLOCK WARNING - lock:hot may be a stuck lock");
        cache.plantLock("lock:dead", 10min);
        VERIFY_MENTIONS(verdictOf(ctl), "2 HERDLOCK CRITICAL - lock:dead is stale");
    }

    void checkWatchesAConstantThatWasThereAtAnEarlierCheck() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        cache.put("lock:hot", "1", std::nullopt);
        QCOMPARE(ctl({"locks", "--observe", "0"}).code, 0);
        VERIFY_MENTIONS(ctl({"locks", "--observe", "0"}).output, "present at every check since");
        VERIFY_MENTIONS(verdictOf(ctl, {"--expect", "1s"}), "2 HERDLOCK CRITICAL - lock:hot is stale");
    }

    void aNodeDownIsCritical() {
        TestCache pool(Topology::MemcachedPool);
        const Ctl ctl(pool);
        pool.stopNode(1);
        VERIFY_MENTIONS(verdictOf(ctl), "2 HERDLOCK CRITICAL - A node is down: " +
                                            ops::displayText(pool.url().endpoints[1].name()));
        const Ran partial = ctl({"health", "--prometheus", "--observe", "50ms"});
        VERIFY_ENDS(partial, 4, "incomplete");
        QCOMPARE(QString(partial.output).count(QRegularExpression("herdlock_node_up\\{.*\\} 1")), 2);
        pool.stop();
        VERIFY_MENTIONS(verdictOf(ctl), "2 HERDLOCK CRITICAL - The cache is down");
    }

    void whatKeepsItFromTellingIsUnknown() {
        const TestCache locked(Topology::Redis, {"--requirepass", "hunter2"});
        VERIFY_MENTIONS(verdictOf(Ctl(locked)), "3 HERDLOCK UNKNOWN - Redis needs a password");
        VERIFY_MENTIONS(verdictOf(Ctl()), "3 HERDLOCK UNKNOWN - Name a cache");
        VERIFY_MENTIONS(verdictOf(Ctl(), {"--nonsense"}), "3 HERDLOCK UNKNOWN");

        const TestCache blind(Topology::Redis,
                              {"--rename-command", "SCAN", "", "--rename-command", "INFO", ""});
        VERIFY_MENTIONS(verdictOf(Ctl(blind)), "3 HERDLOCK UNKNOWN - Some locks cannot be seen");
        QCOMPARE(Ctl(blind)({"health", "--json", "--observe", "1ms"}).objects().at(0)["locks"], QJsonValue());
        blind.plantLock("lock:hot", 10min);
        VERIFY_MENTIONS(verdictOf(Ctl(blind), {"--watch", "hot"}), "2 HERDLOCK CRITICAL - lock:hot is stale");
    }

    void healthSaysTheSameInEachForm() {
        const TestCache cache(Topology::Memcached);
        const Ctl ctl(cache);
        cache.fill("offer:", 500, "v", 300s);
        cache.plantLock("lock:dead", 10min);
        const QStringList health{"health", "--observe", "50ms"};
        const Ran text = ctl(health);
        QCOMPARE(text.code, 0);
        QCOMPARE(text.errors, "");
        VERIFY_MENTIONS(text.output, "500 keys like offer:* expire together");

        const QJsonObject json = ctl(health + QStringList("--json")).objects().at(0);
        QCOMPARE(json["status"], "critical");
        QCOMPARE(json["locks"]["stale"], 1);
        QCOMPARE(json["hit_ratio"], QJsonValue());
        QCOMPARE(json["findings"][1]["kind"], "expiry-cliff");
        QCOMPARE(json["nodes"][0]["keys"], 501);

        const QString metrics = ctl(health + QStringList("--prometheus")).output;
        for (const char* line :
             {"\nherdlock_status 2\n", "\nherdlock_locks{verdict=\"stale\",blocking=\"true\"} 1\n",
              "\nherdlock_keys_expiring{within=\"600\"} 500\n"}) {
            VERIFY_MENTIONS(metrics, line);
        }
        const QRegularExpression sound(
            "\\A(# (HELP|TYPE) herdlock_\\w+ .+\\n|herdlock_\\w+(\\{(\\w+=\"[^\"]*\",?)+\\})? [\\d.e+-]+\\n)+\\z");
        VERIFY_MENTIONS(metrics, sound);
    }

    void aMaskedNameIsAllThatIsPrintedAndIsTakenBack() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        const std::string session = "PHPREDIS_SESSION:k3v9q2m8x7c4b6n1z5a0s8d7f6";
        cache.put(session, "cart|i:3;");
        cache.put(session + "_LOCK", "web-07|2210", std::nullopt);
        cache.plantLock("lock:dead", 10min);
        const QJsonObject lock = ctl({"locks", "--json", "--observe", "1ms"}).objects().at(1);
        QCOMPARE(lock["holder"], "web-07 pid 2210");
        for (const QStringList& line : {QStringList{"keys", "--long"},
                                        {"show", lock["guards"].toString()},
                                        {"health", "--observe", "1ms"},
                                        {"release", lock["lock"].toString(), "lock:dead", "--observe", "50ms",
                                         "--expect", "10ms", "--yes"},
                                        {"invalidate", ops::displayText(session), "--yes"},
                                        {"audit", "--json"}}) {
            const Ran ran = ctl(line);
            const QString printed = ran.output + ran.errors;
            VERIFY_MENTIONS(printed, lock["guards"].toString());
            QVERIFY2(ran.code == 0 && !printed.contains("k3v9q2"), qPrintable(printed));
        }
        QCOMPARE(ctl({"keys"}).output, "");
    }

    void aBrokenConventionIsNeverPassedOver() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        QCOMPARE(ctl({"conventions", "--json"}).objects().at(0)["name"], "bull-job");
        writeFile(ctl.path("config/herdlock/conventions/mine.toml"), "version = 1\npattern = 'job:*'");
        VERIFY_ENDS(ctl({"conventions"}), 2, "mine.toml");
        VERIFY_ENDS(ctl({"locks"}), 0, "mine.toml");
        VERIFY_MENTIONS(verdictOf(ctl), "3 HERDLOCK UNKNOWN");
        QCOMPARE(ctl({"conventions", "remove", "mine"}).code, 0);
        writeFile(ctl.path("config/herdlock/recipes/hot.toml"),
                  "version = 1\npattern = 'hot'\nexpect = 'long'");
        VERIFY_MENTIONS(verdictOf(ctl), QRegularExpression("^3 HERDLOCK UNKNOWN.*hot.toml"));
    }
};

HERDLOCK_TEST(MonitoringTest)

} // namespace herdlock::test

#include "monitoring_test.moc"
