#include "actions/warming/warm.h"
#include "tests/support/operator_test.h"
#include "tests/support/test_origin.h"

#include <future>

namespace herdlock::test {

class WarmTest : public OperatorTest {
    Q_OBJECT

    void useRecipe(const TestOrigin& origin, const QByteArray& more = {}) {
        writeFile(home().recipes() + "/products.toml", origin.recipe(more));
    }

    std::unique_ptr<ops::WarmRun> runOf(const QString& keys, const ops::Pace& pace = {}, bool all = false) {
        auto plan = must(planWarm(session(), {.list = must(ops::KeyList::ofText(keys)), .all = all}, {}));
        return std::make_unique<ops::WarmRun>(plan, pace, session().clock());
    }

    std::future<ops::Outcome> start(ops::WarmRun& run, const std::stop_token& cancel = {}) {
        return std::async(std::launch::async,
                          [&, cancel] { return applyWarm(session(), run, {"the sale"}, cancel); });
    }

    static QStringList outcomesOf(const ops::WarmRun& run) {
        QStringList names;
        for (std::size_t index = 0; index < run.plan()->targets.size(); ++index) {
            names += must(run.resultOf(index)).outcome.name();
        }
        return names;
    }

    int countOf(const char* glob) {
        int count = 0;
        must(cache().inspector().scan(glob, Detail::Name, [&](auto, auto) { return ++count > 0; }, {}));
        return count;
    }

private slots:
    void plansFirstThenDoesOnlyWhatIsNeeded() {
        const TestOrigin origin([](const auto& request) {
            return request.target == "/5" ? TestOrigin::Reply{500, "<html>"} : TestOrigin::echo(request);
        });
        useRecipe(origin);
        cache().put("product:2", "due", 30s);
        cache().put("product:3", "fresh");
        const LockToken theirs = cache().plantLock("lock:product:4", 59min);
        cache().put("product:5", "old", 30s);
        const auto run = runOf("product:{1..5}\nproduct:1\nother\nlock:product:4");
        QCOMPARE(run->plan()->summary(),
                 "7 keys: 2 missing, 2 due, 1 fresh, 1 without a recipe. Unusable: 1. Repeats left out: 1.");
        QCOMPARE(origin.calls(), 0U);

        QCOMPARE(start(*run).get().name(), "failed");
        QCOMPARE(outcomesOf(*run).join(' '), "regenerated regenerated fresh busy failed no-recipe invalid");
        QCOMPARE(cache().get("product:2"), "from /2");
        QCOMPARE(cache().get("product:3"), "fresh");
        QCOMPARE(cache().get("product:5"), "old");
        QCOMPARE(cache().get("lock:product:4"), theirs.text());
        QCOMPARE(countOf("lock:*"), 1);
        QCOMPARE(audited().size(), 1U);
        QCOMPARE(audited().at(0).reason, "the sale");
        VERIFY_MENTIONS(audited().at(0).message, "2 warmed, 2 skipped, 3 failed");

        QCOMPARE(start(*runOf("product:3", {}, true)).get().name(), "warmed");
        QCOMPARE(cache().get("product:3"), "from /3");
    }

    void leavesAKeyThatWasRebuiltAfterThePlan() {
        const TestOrigin origin;
        useRecipe(origin);
        const auto run = runOf("product:1");
        cache().put("product:1", "theirs");
        QCOMPARE(start(*run).get().name(), "warmed");
        QCOMPARE(cache().get("product:1"), "theirs");
        QCOMPARE(origin.calls(), 0U);
    }

    void aLoginPageDoesNotReplaceJson() {
        const TestOrigin origin([](const auto& request) {
            return TestOrigin::Reply{200, request.target == "/1" ? "<html>Sign in" : ""};
        });
        useRecipe(origin);
        cache().put("product:1", "{}", 30s);
        cache().put("product:2", "[]", 30s);
        VERIFY_MENTIONS(start(*runOf("product:{1..2}")).get().message, "2 failed");
        QCOMPARE(cache().get("product:1"), "{}");
        useRecipe(origin, "encoding = 'raw'\nallow_empty = true");
        VERIFY_MENTIONS(start(*runOf("product:{1..2}")).get().message, "2 warmed");
    }

    void goesSourceBySourceUnderEachRecipesOwnLock() {
        std::vector<std::string> locks;
        const TestOrigin origin([&](const auto& request) {
            must(session().locks().sweep(ops::LockTracker::Depth::ByName, {}));
            locks.push_back(session().locks().poll().locks.at(0).name);
            return TestOrigin::echo(request);
        });
        useRecipe(origin, "lock_key = '{key}:mutex'");
        writeFile(home().recipes() + "/users.toml", origin.recipe().replace("product:", "user:"));
        start(*runOf("user:1\nproduct:1\nuser:2", {.concurrency = 1})).get();
        QCOMPARE(locks, (std::vector<std::string>{"lock:user:1", "lock:user:2", "product:1:mutex"}));
    }

    void jittersByATenthUnlessTheRecipeSaysOtherwise() {
        const TestOrigin origin;
        // The clock's chance is always a half.
        for (const auto& [setting, hours] : {std::pair("", 95), {"jitter = 0", 100}, {"jitter = 40", 80}}) {
            useRecipe(origin, QByteArray("ttl = '100h'\n") + setting);
            start(*runOf("product:1", {}, true)).get();
            QCOMPARE(std::chrono::round<std::chrono::hours>(must(cache().ttlOf("product:1"))).count(), hours);
        }
    }

    void pausesWithoutALockAndResumes() {
        TestOrigin origin;
        useRecipe(origin);
        origin.setShut(true);
        const auto run = runOf("product:{1..20}");
        auto outcome = start(*run);
        origin.awaitCalls(4);
        const int heldAtWork = countOf("lock:*");
        run->setPaused(true);
        origin.setShut(false);
        await([&] { return run->progress().running == 0; }, "the pause");
        const auto paused = std::tuple(origin.calls(), countOf("lock:*"), run->progress().pace());
        run->setPaused(false);
        QCOMPARE(outcome.get().name(), "warmed");
        QCOMPARE(heldAtWork, 4);
        QCOMPARE(paused, std::tuple(std::size_t{4}, 0, QString("4 of 20 · paused")));
        QCOMPARE(countOf("product:*"), 20);
    }

    void cancellingLeavesNoLock() {
        TestOrigin origin;
        useRecipe(origin);
        origin.setShut(true);
        std::stop_source cancel;
        const auto run = runOf("product:{1..20}");
        auto outcome = start(*run, cancel.get_token());
        origin.awaitCalls(4);
        cancel.request_stop();
        QCOMPARE(outcome.get().name(), "cancelled");
        QCOMPARE(run->problems().size(), 20U);
        QCOMPARE(countOf("*"), 0);
        QCOMPARE(audited().at(0).outcome, "cancelled");
    }

    void stopsAFailingSourceButNotForGapsOrForAnother() {
        const TestOrigin origin(
            [](const auto& request) { return TestOrigin::Reply{request.target.size() == 3 ? 404 : 500}; });
        useRecipe(origin);
        saveRecipe({"printf", "new"});
        const auto run = runOf("product:{50..999}\nhot", {.concurrency = 1});
        VERIFY_MENTIONS(start(*run).get().message, "1 warmed, 0 skipped, 70 failed, 880 not tried");
        QCOMPARE(origin.calls(), 70U);
        QCOMPARE(cache().get("hot"), "new");
    }

    void restsAsLongAsTheOriginAsks() {
        std::vector<Instant> times;
        const TestOrigin origin([&](const auto& request) {
            times.push_back(clock().now());
            return times.size() == 1 ? TestOrigin::Reply{429, {}, {"Retry-After: 9"}}
                                     : TestOrigin::echo(request);
        });
        useRecipe(origin);
        const auto run = runOf("product:1");
        auto outcome = start(*run);
        QCOMPARE(clock().runUntil(outcome).name(), "warmed");
        QVERIFY(times.at(1) - times.at(0) >= 9s);
    }

    void givesUpOnAnOriginThatStaysOverloaded() {
        const TestOrigin origin([](const auto&) { return TestOrigin::Reply{503}; });
        useRecipe(origin);
        const auto run = runOf("product:{1..100}", {.concurrency = 1});
        auto outcome = start(*run);
        VERIFY_MENTIONS(clock().runUntil(outcome).message, "stays overloaded");
        QCOMPARE(origin.calls(), 8U);
        QCOMPARE(countOf("*"), 0);
    }

    void aReadOnlyProfilePlansButNeverAsksTheOrigin() {
        const TestOrigin origin;
        useRecipe(origin);
        reopen({.readOnly = true});
        QCOMPARE(start(*runOf("product:1")).get().name(), "read-only");
        QCOMPARE(origin.calls(), 0U);
    }
};

HERDLOCK_TEST(WarmTest)

} // namespace herdlock::test

#include "warm_test.moc"
