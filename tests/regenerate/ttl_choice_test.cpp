#include "actions/warming/keep_warm.h"
#include "actions/warming/warm.h"
#include "tests/support/ctl.h"
#include "tests/support/operator_test.h"

namespace herdlock::test {

class TtlChoiceTest : public OperatorTest {
    Q_OBJECT

    QString rebuild(const std::string& key, const ops::Settings& settings = {}) {
        return regenerate({.key = key, .command = {"printf", "new"}, .settings = settings}).message;
    }

    /// To the nearest minute. -1 for no expiry.
    qint64 minutesLeft(const std::string& key) {
        if (cache().get(key) != "new") {
            qFatal("%s was not rebuilt", key.c_str());
        }
        const Ttl ttl = cache().ttlOf(key);
        return ttl ? std::chrono::round<std::chrono::minutes>(*ttl).count() : -1;
    }

    QStringList warm(const QString& keys, const ops::Settings& settings = {}, bool all = false) {
        const auto plan =
            must(planWarm(session(), {must(ops::KeyList::ofText(keys)), {"printf", "new"}, settings, all}, {}));
        ops::WarmRun run(plan, {}, session().clock());
        applyWarm(session(), run, {}, {});
        return plan->ttls;
    }

private slots:
    void noKeyLosesTime() {
        cache().put("eternal", "old", std::nullopt);
        cache().put("daily", "old", 23h);
        cache().put("short", "old", 1min);
        VERIFY_MENTIONS(rebuild("eternal"), "without expiry (as before)");
        rebuild("daily");
        VERIFY_MENTIONS(rebuild("short"), "the default");
        rebuild("missing");
        QCOMPARE(minutesLeft("eternal"), -1);
        QCOMPARE(minutesLeft("daily"), 1380);
        QCOMPARE(minutesLeft("short"), 10);
        QCOMPARE(minutesLeft("missing"), 10);
    }

    void aNamedTtlIsTakenAsItIs() {
        cache().put("hot", "old", std::nullopt);
        rebuild("hot", {.ttl = 5min});
        QCOMPARE(minutesLeft("hot"), 5);
    }

    void theFamilyShowsTheUsualTtl() {
        for (int id = 1; id <= 20; ++id) {
            cache().put("product:" + std::to_string(id), "old", 6min * id - 1min);
        }
        cache().put("product:21", "an exception", 300h);
        cache().fill("product:1:reviews:", 30, "old", 24h);
        cache().fill("price:", 5, "old", 120s);
        cache().put("price:7", "an exception", 300h);
        for (const char* key : {"country:1", "country:2", "country:3", "terms:1"}) {
            cache().put(key, "old", std::nullopt);
        }
        VERIFY_MENTIONS(rebuild("terms:2"), "the default");
        for (const std::string key : {"product:1", "product:99", "price:99", "country:99"}) {
            VERIFY_MENTIONS(rebuild(key), "usual TTL of similar keys");
        }
        QCOMPARE(minutesLeft("product:1"), 120);
        QCOMPARE(minutesLeft("product:99"), 120);
        QCOMPARE(minutesLeft("price:99"), 2);
        QCOMPARE(minutesLeft("country:99"), -1);
    }

    void keysThatAreAllAboutToExpireShowNothing() {
        cache().fill("product:", 20, "old", 60s);
        QCOMPARE(warm("product:{0..19}", {.jitterPercent = 0}),
                 QStringList("20 keys: 10 min, the default, since no other TTL is set or seen."));
        QCOMPARE(minutesLeft("product:7"), 10);
    }

    void thePlanSaysWhichTtlAndJitterTakesNoTimeAway() {
        cache().fill("offer:", 40, "old", 100h);
        cache().put("banner", "old", std::nullopt);
        const QString said = warm("offer:{0..39}\nbanner", {}, true).join(' ');
        VERIFY_MENTIONS(said, "1 key: no expiry, as before. 40 keys: ");
        QCOMPARE(minutesLeft("banner"), -1);
        for (int id = 0; id < 40; ++id) {
            const qint64 left = minutesLeft("offer:" + std::to_string(id));
            QVERIFY(left >= 5998 && left <= 6000);
        }
    }

    void aJitterThatIsAskedForSpreadsACliffOnce() {
        cache().fill("offer:", 60, "old", 7200s);
        const auto latest = [this] {
            qint64 minutes = 0;
            for (int id = 0; id < 60; ++id) {
                minutes = std::max(minutes, minutesLeft("offer:" + std::to_string(id)));
            }
            return minutes;
        };
        for (int run = 0; run < 2; ++run) {
            // The program, because the test's clock draws the same chance each time.
            QCOMPARE(
                Ctl(cache())({"warm", "--range", "offer:{0..59}", "--all", "--jitter", "50"}, {"printf", "new"})
                    .code,
                0);
            QVERIFY(latest() > 140 && latest() <= 180);
        }
    }

    void aNameWithoutAnIdHasTheFamilyOfItsRecipe() {
        writeFile(home().recipes() + "/pages.toml",
                  "version = 1\npattern = 'h{rest}'\ncommand = ['printf', 'new']");
        cache().put("hot", "old", 60s);
        cache().put("hat", "old", 24h);
        QCOMPARE(regenerate({.key = "hot"}).name(), "regenerated");
        QCOMPARE(minutesLeft("hot"), 1440);
    }

    void keptKeysAreNotRefreshedWithoutEndInAFamilyWithAShortTtl() {
        cache().fill("price:", 5, "old", 60s);
        writeFile(home().recipes() + "/prices.toml",
                  "version = 1\npattern = 'price:{id}'\ncommand = ['printf', 'new']\nkeep = ['price:9']");
        ops::Schedule schedule(session(), session().recipes().reload()->all.at(0));
        schedule.refresh(must(schedule.look({})), [](const auto&, const auto&) {}, {});
        QCOMPARE(minutesLeft("price:9"), 1);
        QVERIFY(must(schedule.look({})).empty());
        clock().advance(46s);
        QCOMPARE(must(schedule.look({})).size(), 1U);
    }
};

HERDLOCK_TEST(TtlChoiceTest)

} // namespace herdlock::test

#include "ttl_choice_test.moc"
