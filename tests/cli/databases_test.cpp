#include "tests/support/ctl.h"

#include <QJsonArray>

namespace herdlock::test {

class DatabasesTest : public QObject {
    Q_OBJECT

    static void plantStale(const TestCache& cache, std::uint32_t database, const std::string& lock) {
        must(cache.database(database)->set(
            lock, {LockToken::issue(systemClock()->wallNow() - 50min, 1h).text(), 10min}));
    }

    static bool has(const TestCache& cache, std::uint32_t database, const std::string& key) {
        return must(cache.database(database)->peek(key)).has_value();
    }

private slots:
    void aUrlWithoutADatabaseCoversThemAll() {
        const TestCache cache(Topology::Redis);
        cache.put("hot", "only in database 0");
        plantStale(cache, 5, "lock:hot");
        const Ctl ctl(cache);
        const QJsonObject lock = ctl({"locks", "--json", "--observe", "0"}).objects().at(0);
        QCOMPARE(std::tuple(lock["database"], lock["verdict"], lock["blocking"]), std::tuple(5, "stale", true));
        VERIFY_MENTIONS(ctl({"locks", "--observe", "0"}).output,
                        QRegularExpression(R"(DB +LOCK.*\n.* 5 +lock:hot)"));

        const Ran check = ctl({"check", "--json", "--observe", "0"});
        const QJsonObject health = check.objects().at(0);
        QCOMPARE(check.code, 2);
        QCOMPARE(health["findings"][0]["database"], 5);
        VERIFY_MENTIONS(health["findings"][0]["message"].toString(), "Database 5: lock:hot is stale");
        QCOMPARE(health["keys_by_database"], (QJsonObject{{"0", 1}, {"5", 1}}));
        QVERIFY(!check.output.contains("other databases"));
    }

    void aUrlThatNamesOneStaysInItAndCountsTheRest() {
        const TestCache cache(Topology::Redis);
        plantStale(cache, 5, "lock:hot");
        plantStale(cache, 6, "lock:hot");
        const Ctl ctl(cache.url().inDatabase(0));
        const Ran check = ctl({"check", "--observe", "0"});
        VERIFY_MENTIONS(check.output, "2 keys in other databases");
        QCOMPARE(check.code, 0);
        VERIFY_ENDS(ctl({"locks", "--observe", "0"}), 0, "2 keys in other databases");
        VERIFY_ENDS(ctl({"release", "lock:hot", "--yes"}), 3, "There is no lock");
        VERIFY_ENDS(ctl({"release", "lock:hot", "--yes", "--database", "5"}), 2, "the URL names database 0");
        QCOMPARE(ctl({"profiles", "add", "zero"}).code, 0);
        QCOMPARE(ctl({"check", "--profile", "zero", "--observe", "0"}).code, 0);
    }

    void releaseFindsTheLockAndRestorePutsItBackThere() {
        const TestCache cache(Topology::Redis);
        plantStale(cache, 2, "lock:both");
        plantStale(cache, 5, "lock:both");
        plantStale(cache, 5, "lock:one");
        const Ctl ctl(cache);
        const QStringList now{"--yes", "--json", "--observe", "0"};
        VERIFY_ENDS(ctl(QStringList{"release", "lock:both"} + now), 2,
                    "databases 2, 5. Say which with --database N");
        QVERIFY(has(cache, 2, "lock:both") && has(cache, 5, "lock:both"));
        VERIFY_ENDS(ctl(QStringList{"release", "lock:both", "--database", "2"} + now), 0, "Released");
        QVERIFY(!has(cache, 2, "lock:both") && has(cache, 5, "lock:both"));

        const Ran released = ctl(QStringList{"release", "lock:one"} + now);
        QVERIFY(!has(cache, 5, "lock:one"));
        VERIFY_ENDS(ctl({"restore", QString::number(released.objects().at(0)["audit_id"].toInt()), "--yes"}), 0,
                    "Restored");
        QVERIFY(has(cache, 5, "lock:one") && !has(cache, 0, "lock:one"));
    }

    void aDatabaseThatIsSavedAsProductionStaysSoFromAnotherProfile() {
        const TestCache cache(Topology::Redis);
        plantStale(cache, 5, "lock:hot");
        const Ctl ctl(cache);
        QCOMPARE(ctl({"profiles", "add", "shop", "--production", "--database", "5"}).code, 0);
        QCOMPARE(ctl({"profiles", "add", "all"}).code, 0);
        for (const QStringList& way :
             {QStringList(), {"--profile", "all"}, {"--profile", "all", "--database", "5"}}) {
            VERIFY_ENDS(ctl(QStringList{"release", "lock:hot", "--yes", "--observe", "0"} + way), 3,
                        "'shop' is a production cache");
        }
        QVERIFY(has(cache, 5, "lock:hot"));
    }

    void aDatabaseThatMayNotBeEnteredIsUnknown() {
        const TestCache cache(Topology::Redis);
        plantStale(cache, 5, "lock:hot");
        cache.redis({"ACL", "SETUSER", "default", "-select"});
        const Ran check = Ctl(cache)({"check", "--observe", "0"});
        VERIFY_MENTIONS(check.output, "Database 5: Some locks cannot be seen");
        QCOMPARE(check.code, 3);
        VERIFY_MENTIONS(Ctl(cache)({"release", "lock:hot", "--yes"}).errors, "+select");
    }

    void aVerbThatStaysInDatabase0SaysWhereElseTheKeyIs() {
        const TestCache cache(Topology::Redis);
        must(cache.database(4)->set("hot", {std::string("v"), 1h}));
        VERIFY_ENDS(Ctl(cache)({"invalidate", "hot", "--yes"}), 0, "but hot is in database 4");
        QVERIFY(has(cache, 4, "hot"));
    }

    void manyDatabasesDoNotUseUpAServersConnections() {
        const TestCache cache(Topology::Redis, {"--maxclients", "10"});
        cache.redis({"EVAL",
                     "for i = 0, 15 do redis.call('SELECT', i) redis.call('SET', 'lock:a', '1', 'EX', 600) end",
                     "0"});
        const Ctl ctl(cache);
        QCOMPARE(ctl({"locks", "--json", "--observe", "0"}).objects().size(), 16);
        QCOMPARE(ctl({"check", "--observe", "0"}).code, 0);
        QCOMPARE(ctl({"release", "lock:a", "--yes"}).code, 2);
        QCOMPARE(cache.figure("rejected_connections"), 0);
    }

    void memcachedHasNone() {
        const TestCache cache(Topology::Memcached);
        cache.plantLock("lock:hot", 10min);
        QCOMPARE(Ctl(cache)({"locks", "--json", "--observe", "0"}).objects().at(0)["database"], QJsonValue());
        VERIFY_ENDS(Ctl(cache)({"locks", "--database", "1"}), 2, "memcached has no databases");
    }
};

HERDLOCK_TEST(DatabasesTest)

} // namespace herdlock::test

#include "databases_test.moc"
