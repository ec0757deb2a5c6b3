#include "actions/invalidate/invalidate.h"
#include "actions/regenerate/regenerate.h"
#include "tests/support/gate.h"
#include "tests/support/operator_test.h"

#include <future>

namespace herdlock::test {

class RegenerateTest : public OperatorTest {
    Q_OBJECT

    std::future<ops::Outcome> regenerateUpTo(const Gate& gate,
                                             const std::optional<ops::ReleasePlan>& replacing = {},
                                             const std::stop_token& cancel = {}) {
        auto outcome = std::async(std::launch::async, [=, this, &gate] {
            return regenerate({.key = "hot", .command = gate.command("new"), .replacing = replacing}, cancel);
        });
        gate.awaitCalls(1);
        return outcome;
    }

private slots:
    void holdsTheLockAndTheOldValueUntilSuccess() {
        const Gate gate;
        cache().put("hot", "old");
        auto outcome = regenerateUpTo(gate);
        const auto during = std::tuple(
            cache().get("hot"), LockToken::parse(cache().get("lock:hot")).has_value(), audited().at(0).outcome);
        gate.open();
        QCOMPARE(during, std::tuple(std::string("old"), true, QString("started")));
        QCOMPARE(outcome.get().name(), "regenerated");
        QCOMPARE(cache().get("hot"), "new");
        QCOMPARE(cache().get("lock:hot"), absent);
        QCOMPARE(audited().at(0).outcome, "regenerated");
    }

    void usesTheMatchingRecipeUnderTheGivenSettings() {
        VERIFY_MENTIONS(regenerate({.key = "hot"}).message, "No recipe matches hot");
        saveRecipe({"printf", "%s", "{key}/{rest}"});
        QCOMPARE(regenerate({.key = "hot", .settings = {.ttl = 2h}}).name(), "regenerated");
        QCOMPARE(cache().get("hot"), "hot/ot");
        QVERIFY(cache().ttlOf("hot") > 1h);
    }

    void aFailureHarmsNothingAndLogsNoSecret() {
        cache().put("hot", "old");
        const ops::Outcome outcome = regenerate(
            {.key = "hot", .command = {"sh", "-c", "echo partial; echo bad login hunter2 >&2; exit 3"}});
        VERIFY_MENTIONS(outcome.message, "status 3.\nbad login");
        QCOMPARE(regenerate({.key = "hot", .command = {"sleep", "600"}, .settings = {.timeout = 50ms}}).name(),
                 "failed");
        QCOMPARE(
            regenerate(
                {.key = "hot", .command = {"echo", "<html>"}, .settings = {.encoding = ops::Encoding::Json}})
                .name(),
            "failed");
        QCOMPARE(cache().get("hot"), "old");
        QCOMPARE(cache().get("lock:hot"), absent);
        QCOMPARE(audited().size(), 3U);
        QVERIFY(!readFile(home().auditLog()).contains("hunter2"));
    }

    void cancellingReleasesTheLock() {
        const Gate gate;
        std::stop_source cancel;
        auto outcome = regenerateUpTo(gate, {}, cancel.get_token());
        cancel.request_stop();
        QCOMPARE(outcome.get().name(), "cancelled");
        QCOMPARE(cache().get("lock:hot"), absent);
    }

    void saysWhoHoldsTheLockEvenAStaleOne() {
        for (const Millis left : {Millis(59min), Millis(10min)}) {
            const LockToken token = cache().plantLock("lock:hot", left);
            const ops::Outcome outcome = regenerate({.key = "hot", .command = {"echo"}});
            QCOMPARE(outcome.name(), "busy");
            VERIFY_MENTIONS(outcome.message, "web-07 pid 2210");
            QCOMPARE(cache().get("lock:hot"), token.text());
        }
    }

    void swapsAFailedOrLeftoverLock() {
        saveRecipe({"printf", "new"});
        cache().plantLock("lock:hot", 1min, LockToken::State::Failed);
        QCOMPARE(regenerate({.key = "hot"}).name(), "regenerated");
        cache().put("lock:hot", "1", 1min);
        QCOMPARE(regenerate({.key = "hot"}).name(), "regenerated");
        QCOMPARE(cache().get("lock:hot"), absent);
    }

    void refusesAnotherFormatUnlessOneIsNamed() {
        cache().put("hot", "a:0:{}");
        QCOMPARE(regenerate({.key = "hot", .command = {"echo", "new"}}).name(), "format-mismatch");
        QCOMPARE(regenerate({.key = "hot", .command = {"echo", "new"}, .settings = {.flags = 4}}).name(),
                 "format-mismatch");
        QCOMPARE(cache().get("hot"), "a:0:{}");
        QCOMPARE(regenerate({.key = "hot", .command = {"printf", "N;"}, .settings = {.flags = 4}}).name(),
                 "regenerated");
        QCOMPARE(must(must(cache().store()->read("hot"))).value, Value("N;", cache().isRedis() ? 0 : 4));
        QCOMPARE(regenerate(
                     {.key = "hot", .command = {"printf", "new"}, .settings = {.encoding = ops::Encoding::Raw}})
                     .name(),
                 "regenerated");
        QCOMPARE(must(must(cache().store()->read("hot"))).value, Value("new"));
    }

    void releaseAndRegenerateSwapsTheLockForOurs() {
        const Gate gate;
        auto outcome = regenerateUpTo(gate, ops::ReleasePlan{staleClassicLock(std::nullopt), false});
        const bool ours = LockToken::parse(cache().get("lock:hot")).has_value();
        gate.open();
        QVERIFY(ours);
        QCOMPARE(outcome.get().name(), "regenerated");
        QCOMPARE(cache().get("hot"), "new");
        QCOMPARE(cache().get("lock:hot"), absent);
        QCOMPARE(audited().at(0).action, "release-and-regenerate");
    }

    void releaseAndRegenerateLeavesASuccessorButGoesOnIfTheLockWent() {
        const ops::RegenerateRequest request{.key = "hot",
                                             .command = {"printf", "new"},
                                             .replacing =
                                                 ops::ReleasePlan{staleClassicLock(std::nullopt), false}};
        cache().put("lock:hot", "1", std::nullopt);
        QCOMPARE(regenerate(request).name(), "changed");
        QCOMPARE(cache().get("lock:hot"), "1");
        QCOMPARE(cache().get("hot"), absent);
        must(cache().store()->remove("lock:hot"));
        QCOMPARE(regenerate(request).name(), "regenerated");
    }

    void aMissingProgramIsFoundBeforeTheLockIsTouched() {
        VERIFY_MENTIONS(regenerate({.key = "hot",
                                    .command = {"no-such-program"},
                                    .replacing = ops::ReleasePlan{staleClassicLock(1h), false}})
                            .message,
                        "not found");
        QCOMPARE(cache().get("lock:hot"), "1");
    }

    void aMismatchCanBeFoundBeforeTheLockIsTouched() {
        saveRecipe({"printf", "text"});
        cache().put("hat", "a:0:{}");
        QCOMPARE(
            regenerate(
                {.key = "hot", .replacing = ops::ReleasePlan{staleClassicLock(1h), false}, .triesSource = true})
                .name(),
            "format-mismatch");
        QCOMPARE(cache().get("lock:hot"), "1");
    }

    void aLockIsNoValue() {
        VERIFY_MENTIONS(regenerate({.key = "lock:hot", .command = {"echo"}}).message, "release it");
        QVERIFY(!planInvalidate(session(), "lock:hot"));
        QCOMPARE(cache().get("lock:hot"), absent);
    }

    void aBrokenRecipeDoesNotFallThroughToABroaderOne() {
        saveRecipe({"printf", "broad"});
        writeFile(home().recipes() + "/narrow.toml", "version = 1\npattern = 'hot*'\nttl = 'soon'");
        VERIFY_MENTIONS(regenerate({.key = "hot"}).message, "narrow.toml");
        QCOMPARE(regenerate({.key = "hat"}).name(), "regenerated");
        writeFile(home().recipes() + "/narrow.toml", "version = 1\r\nPattern = 'hot*'\r\ncommand = ['a'");
        QCOMPARE(regenerate({.key = "hot"}).name(), "invalid");
        QCOMPARE(regenerate({.key = "hat"}).name(), "regenerated");
        writeFile(home().recipes() + "/narrow.toml", "pattern =");
        QCOMPARE(regenerate({.key = "hat"}).name(), "invalid");
        QCOMPARE(regenerate({.key = "hot", .command = {"echo", "new"}}).name(), "regenerated");
    }

    void onlyTheCommandThatWasShownRuns() {
        saveRecipe({"printf", "edited"});
        QCOMPARE(regenerate({.key = "hot", .shownSource = ops::CommandSource{{"printf", "shown"}}}).name(),
                 "changed");
        QCOMPARE(cache().get("hot"), absent);
    }

    void aGuessedWindowDoesNotMakeALeftoverOfALiveLock() {
        reopen({.refreshAt = 5min});
        saveRecipe({"printf", "new"});
        cache().put("hot", "due", 4min);
        cache().put("lock:hot", "1", 1min);
        QCOMPARE(regenerate({.key = "hot"}).name(), "busy");
    }

    void aFailureAfterTheSwapSaysThatTheLockWent() {
        const ops::ReleasePlan stale{staleClassicLock(std::nullopt), false};
        VERIFY_MENTIONS(regenerate({.key = "hot", .command = {"false"}, .replacing = stale}).message,
                        "Released lock:hot, but");
    }

    void anInvalidationMeanwhileWins() {
        const Gate gate;
        auto outcome = regenerateUpTo(gate);
        const ops::Outcome invalidated = applyInvalidate(session(), {"hot"}, {});
        gate.open();
        VERIFY_MENTIONS(invalidated.message, "rebuild in progress");
        QCOMPARE(outcome.get().name(), "fenced");
        QCOMPARE(cache().get("hot"), absent);
    }
};

HERDLOCK_TEST(RegenerateTest)

} // namespace herdlock::test

#include "regenerate_test.moc"
