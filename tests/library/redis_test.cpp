#include "monitor/queries/key_scan.h"
#include "tests/support/test_cache.h"

namespace herdlock::test {

class RedisTest : public QObject {
    Q_OBJECT

    static Result<ServerInfo> reach(const Url& url) { return must(Backend::open(url)).inspector->describe(); }

private slots:
    void namesEachLoginProblemWithoutThePassword() {
        const TestCache locked(Topology::RedisOnSocket);
        VERIFY_MENTIONS(QString::fromStdString(must(reach(locked.url())).product()),
                        QRegularExpression(R"((Redis|Valkey) \d)"));
        Url url = locked.url();
        url.password = "hunter2";
        QCOMPARE(codeOf(reach(url)), ErrorCode::LoginRefused);
        QVERIFY(!messageOf(reach(url)).contains("hunter2"));
        url.user = url.password = "";
        VERIFY_MENTIONS(messageOf(reach(url)), "needs a password");
        url.password = "other";
        QVERIFY(reach(url));
        url.database = 99;
        VERIFY_MENTIONS(messageOf(reach(url)), "no database of that number");

        const TestCache withoutAuth(Topology::Redis, {"--rename-command", "AUTH", ""});
        url = withoutAuth.url();
        url.password = "hunter2";
        VERIFY_MENTIONS(messageOf(reach(url)), "disabled");
        QVERIFY(!messageOf(reach(url)).contains("hunter2"));
    }

    void theWrongPortIsNamed() {
        const TestCache redis(Topology::Redis);
        const TestCache memcached(Topology::Memcached);
        VERIFY_MENTIONS(messageOf(reach({.kind = ServerKind::Redis, .endpoints = memcached.url().endpoints})),
                        "does not answer as Redis");
        VERIFY_MENTIONS(messageOf(reach({.kind = ServerKind::Memcached, .endpoints = redis.url().endpoints})),
                        "does not answer as memcached");
    }

    void aLongValueIsNoOversizedReply() {
        const TestCache cache(Topology::Redis);
        cache.redis({"SETRANGE", "long", "20000000", "x"});
        QVERIFY(must(must(cache.inspector().head("long", 30'000'000))).whole);
        QCOMPARE(cache.get("long").size(), 20'000'001U);
    }

    void databasesAreApart() {
        const TestCache cache(Topology::RedisOnSocket);
        cache.put("k", "v");
        QCOMPARE(cache.redis({"GET", "a[p]p*:k"}).text(), "v");
        Url other = cache.url();
        other.database = 0;
        QVERIFY(!must(must(Backend::open(other)).store->read("k")));
    }

    void aDroppedConnectionIsMadeAgainButBreaksItsPin() {
        const TestCache cache(Topology::Redis);
        cache.put("k", "1", std::nullopt);
        const auto pin = must(cache.inspector().pin("k"));
        cache.redis({"CLIENT", "KILL", "TYPE", "normal"});
        QVERIFY(!pin->swap(std::nullopt).value_or(false));
        QCOMPARE(cache.get("k"), "1");
    }

    void withoutTransactionsNothingIsWrittenUnconditionally() {
        for (const char* command : {"MULTI", "WATCH"}) {
            const TestCache cache(Topology::Redis,
                                  {"--rename-command", command, "", "--rename-command", "EVAL", ""});
            cache.put("k", "v");
            QCOMPARE(codeOf(cache.store()->removeIf("k", {"v"})), ErrorCode::Forbidden);
            QCOMPARE(cache.get("k"), "v");
        }
    }

    void listingLeavesTheEvictionOrderAlone() {
        const TestCache cache(Topology::Redis, {"--maxmemory-policy", "allkeys-lfu", "--lfu-log-factor", "0",
                                                "--lfu-decay-time", "0"});
        cache.put("k", "value");
        const auto uses = [&] { return must(cache.redis({"OBJECT", "FREQ", "k"}).integer()); };
        const auto before = uses();
        QCOMPARE(must(ops::listKeys(cache.inspector(), *systemClock(), {}, {})).table.size(), 1U);
        QCOMPARE(uses(), before);
        QCOMPARE(cache.get("k"), "value");
        QVERIFY(uses() > before);
    }

    void showsCollectionsAndRefusesToReadThemAsValues() {
        const TestCache cache(Topology::Redis);
        cache.redis({"HSET", "hash", "field", "a\nb"});
        cache.redis({"RPUSH", "list", "x", "y"});
        cache.redis({"ZADD", "zset", "2", "m"});
        cache.redis({"SADD", "set", "m"});
        cache.redis({"XADD", "stream", "*", "f", "v"});
        for (const auto& [key, members] : std::map<std::string, std::string>{{"hash", "field = a\\x0ab\n"},
                                                                             {"list", "x\ny\n"},
                                                                             {"zset", "m = 2\n"},
                                                                             {"set", "m\n"},
                                                                             {"stream", ""}}) {
            const Head head = must(must(cache.inspector().head(key, 100)));
            QCOMPARE(nameOf(head.facts.type), key);
            QCOMPARE(head.value.bytes, members);
            QCOMPARE(head.length, key == "list" ? 2U : 1U);
            QCOMPARE(codeOf(cache.store()->read(key)), ErrorCode::WrongType);
        }
    }
};

HERDLOCK_TEST(RedisTest)

} // namespace herdlock::test

#include "redis_test.moc"
