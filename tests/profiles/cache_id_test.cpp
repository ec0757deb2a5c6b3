#include "catalog/profiles/cache_id.h"
#include "tests/support/ctl.h"
#include "tests/support/operator_test.h"

namespace herdlock::test {

class CacheIdTest : public OperatorTest {
    Q_OBJECT

    static Url urlOf(const char* text) { return must(Url::parse(text)); }

    std::shared_ptr<ops::Session> openWithAnotherTimeout() {
        Url url = cache().url();
        url.timeout += 1s;
        return must(ops::Session::open({.url = url}, home(), {.clock = session().clock()}));
    }

private slots:
    void isMadeOfThePlaceAndThePrefix() {
        for (const auto& [one, other] :
             {std::pair("redis://cache", "rediss://ops:pw@CACHE:6379/0?timeout=5s&cacert=/ca.pem"),
              {"redis://localhost", "redis://127.0.0.1"},
              {"redis://cache", "redis://cache?map=cache=127.0.0.1:7001"},
              {"redis://localhost:7001", "redis://localhost?map=localhost=127.0.0.1:7001"},
              {"memcached://a,b", "memcached://b,a?distribution=ketama&weights=1,2"}}) {
            QCOMPARE(ops::cacheIdOf(urlOf(one)), ops::cacheIdOf(urlOf(other)));
        }
        for (const char* other : {"redis://cache:6380", "redis://cache/1", "redis://cache?prefix=a:",
                                  "memcached://cache:6379", "redis+sentinel://cache:6379/main"}) {
            QVERIFY2(ops::cacheIdOf(urlOf("redis://cache")) != ops::cacheIdOf(urlOf(other)), other);
        }
    }

    void agesAndWatchedKeysOutliveTheSpellingOfTheUrl() {
        cache().put("lock:hot", "1", 1h);
        must(session().watchList().add("hot"));
        watchFor(30s);
        const auto other = openWithAnotherTimeout();
        QCOMPARE(must(other->watchList().keys()), std::vector<std::string>{"hot"});
        QCOMPARE(must(must(other->locks().look("lock:hot"))).evidence.present, 30s);
    }

    void watchListsOfVersion1AreJoined() {
        const ops::Database old(home().watchList(),
                                {"CREATE TABLE watched (server TEXT, key TEXT, PRIMARY KEY (server, key))"});
        const QString respelt = openWithAnotherTimeout()->profile().address();
        for (const QVariantList& row :
             {QVariantList{session().profile().address(), "a"}, QVariantList{respelt, "a"},
              QVariantList{respelt, "b"}, QVariantList{"redis://other:6379?timeout=5s", "c"}}) {
            must(old.write([&](const ops::Database::Transaction& file) {
                return file.run("INSERT INTO watched VALUES (?, ?)", row).map([](const QSqlQuery&) {});
            }));
        }
        QCOMPARE(must(session().watchList().keys()), (std::vector<std::string>{"a", "b"}));
        QCOMPARE(must(ops::WatchList(home().watchList(), "redis://other:6379").keys()),
                 std::vector<std::string>{"c"});
    }

    void ofTwoAgesOfOneLockTheMigrationKeepsTheLater() {
        cache().put("lock:hot", "1", 1h);
        const ops::Database old(
            home().firstSeenFile(),
            {"CREATE TABLE sightings (server TEXT, lock TEXT, instance TEXT, first_seen_ms INTEGER, "
             "value_refreshed INTEGER, expiry_ms INTEGER, PRIMARY KEY (server, lock))"},
            2);
        const QString id = ops::cacheIdOf(cache().url());
        for (const QVariantList& row : {QVariantList{id, "a", 2},
                                        {id + "?timeout=5s", "a", 1},
                                        {id, "b", 3},
                                        {id + "?timeout=5s", "b", 4}}) {
            must(old.write([&](const ops::Database::Transaction& file) {
                return file.run("INSERT INTO sightings VALUES (?, ?, 'digest', ?, 0, NULL)", row)
                    .map([](const QSqlQuery&) {});
            }));
        }
        ops::FirstSeenStore migrated(home().firstSeenFile(), id);
        QCOMPARE(migrated.all().at("a").firstSeen, WallTime(2ms));
        QCOMPARE(migrated.all().at("b").firstSeen, WallTime(4ms));
    }

    void productionIsKnownThroughATunnelAndInABrokenFile() {
        writeFile(
            home().profiles() + "/shop.toml",
            "version = 1\nurl = 'redis://cache?map=cache=127.0.0.1:7001'\nproduction = true\nreadonly = yes");
        const auto nameFor = [this](const char* url) {
            return must(ops::Session::open({.url = urlOf(url)}, home(), {}))->profile().nameToConfirm();
        };
        QCOMPARE(nameFor("redis://cache"), "shop");
        QCOMPARE(nameFor("redis://cache/3"), "shop");
        QCOMPARE(nameFor("redis://localhost:7001"), "shop");
        QVERIFY(!nameFor("redis://localhost:7002"));
    }

    void aCacheThatIsSavedAsProductionIsSoByItsUrlToo() {
        const Ctl ctl(cache());
        Url saved = cache().url();
        saved.prefix = "app:";
        saved.timeout += 1s;
        QCOMPARE(ctl({"profiles", "add", "shop", "--url", addressOf(saved), "--production"}).code, 0);
        cache().put("app:hot", "old");
        VERIFY_ENDS(ctl({"invalidate", "app:hot", "--yes"}), 3, "'shop' is a production cache");
        VERIFY_ENDS(ctl({"regenerate", "app:hot"}, {"printf", "new"}), 3, "'shop' is a production cache");
        QCOMPARE(cache().get("app:hot"), "old");
        VERIFY_ENDS(ctl({"invalidate", "app:hot", "--yes", "--confirm", "shop"}), 0, "Deleted");
        QCOMPARE(ctl({"fetch", "app:hot"}, {"printf", "new"}).output, "new");
        saved.prefix = "other:";
        QCOMPARE(ctl({"regenerate", "hot", "--url", addressOf(saved)}, {"printf", "new"}).code, 0);
    }
};

HERDLOCK_TEST(CacheIdTest)

} // namespace herdlock::test

#include "cache_id_test.moc"
