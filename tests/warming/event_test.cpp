#include "tests/support/ctl.h"
#include "tests/support/test_origin.h"

namespace herdlock::test {

class EventTest : public OnEachServer {
    Q_OBJECT

    static void saveRecipe(const Ctl& ctl, const QByteArray& content) {
        writeFile(ctl.path("config/herdlock/recipes/products.toml"), content);
    }

private slots:
    void whatWouldExpireIsRebuiltAndJitterLeavesItTheTime() {
        const Ctl ctl(cache());
        const TestOrigin origin;
        saveRecipe(ctl, origin.recipe("ttl = '125m'\njitter = 50\nrefresh_at = '1m'"));
        cache().put("product:1", "old", 90min);
        cache().put("product:2", "old", 3h);
        cache().put("product:3", "old", std::nullopt);
        const Ran ran = ctl({"warm", "--range", "product:{1..30}", "--last-for", "2h"});
        VERIFY_ENDS(ran, 0, "27 missing, 1 due, 2 fresh");
        VERIFY_MENTIONS(ran.errors, "Cached now: 30 of 30 keys. Keys that will last for 2 h: 30.");
        QVERIFY(!ran.errors.contains("too short"));
        QCOMPARE(cache().get("product:1"), "from /1");
        QCOMPARE(cache().get("product:2"), "old");
        QCOMPARE(origin.calls(), 28U);
        VERIFY_MENTIONS(ctl({"audit", "--json"}).output, "To last for 2 h.");
    }

    void aTtlThatIsTooShortIsSaidUpFrontAndTakesNoTimeAway() {
        const Ctl ctl(cache());
        const TestOrigin origin;
        saveRecipe(ctl, origin.recipe("ttl = '10m'"));
        cache().put("product:1", "old", 1h);
        const QStringList warm{"warm", "--range", "product:{1..3}", "--last-for", "2h"};
        VERIFY_ENDS(ctl(warm + QStringList("--dry-run")), 0,
                    "for the recipe 'products' is too short: it is 10 min, so 3 keys will not last for 2 h");
        QCOMPARE(origin.calls(), 0U);
        VERIFY_ENDS(ctl(warm), 1, "Cached now: 3 of 3 keys. Keys that will last for 2 h: 0.");
        QCOMPARE(cache().get("product:1"), "old");
        VERIFY_ENDS(ctl(warm + QStringList{"--ttl", "3h"}), 0, "Keys that will last for 2 h: 3.");
    }

    void keysThatWillNotFitAreSaidUpFrontAndCountedAfterwards() {
        const TestCache small(cache().isRedis() ? Topology::Redis : Topology::Memcached,
                              cache().isRedis()
                                  ? ops::Arguments{"--maxmemory", "4mb", "--maxmemory-policy", "allkeys-lru"}
                                  : ops::Arguments{"-m", "4"});
        const Ctl ctl(small);
        const TestOrigin origin([](const auto&) { return TestOrigin::Reply{200, std::string(50'000, 'x')}; });
        saveRecipe(ctl, origin.recipe("ttl = '3h'"));
        const QStringList warm{"warm", "--range", "product:{1..200}", "--last-for", "2h", "--concurrency", "1"};
        VERIFY_ENDS(ctl(warm + QStringList("--dry-run")), 0,
                    QRegularExpression(R"(\(200\) need about 9\.\d MiB of memory.*will not fit)"));
        QCOMPARE(origin.calls(), 1U);
        VERIFY_ENDS(ctl(warm), 1, QRegularExpression(R"(Cached now: \d\d? of 200 keys)"));
        const std::size_t calls = origin.calls();
        VERIFY_ENDS(ctl({"warm", "--range", "product:{1..200}", "--dry-run"}), 0, "will not fit");
        QCOMPARE(origin.calls(), calls);
    }

    void theOriginIsTimedOnlyWhereThatIsAllowed() {
        const Ctl ctl(cache());
        const TestOrigin origin;
        saveRecipe(ctl, origin.recipe());
        const QStringList plan{"warm", "--range", "product:{1..600}", "--rate", "0.1", "--dry-run"};
        QVERIFY(!ctl(plan).errors.contains("About"));
        QCOMPARE(origin.calls(), 0U);
        VERIFY_ENDS(ctl(plan + QStringList("--estimate")), 0, "About 100 min for 600 keys");
        QCOMPARE(origin.calls(), 3U);
        QCOMPARE(cache().get("product:1"), absent);
    }
};

HERDLOCK_TEST(EventTest)

} // namespace herdlock::test

#include "event_test.moc"
