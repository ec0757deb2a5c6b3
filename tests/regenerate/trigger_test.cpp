#include "actions/regenerate/regenerate.h"
#include "actions/regenerate/trial.h"
#include "tests/support/operator_test.h"
#include "tests/support/test_origin.h"

#include <future>

namespace herdlock::test {

class TriggerTest : public OperatorTest {
    Q_OBJECT

    ops::Outcome trigger(const TestOrigin& origin, const QByteArray& more = {}) {
        writeFile(home().recipes() + "/products.toml", origin.recipe("trigger = true\n" + more));
        const auto plan = must(planRegenerate(session(), {.key = "product:1"}));
        return applyRegenerate(session(), plan, {}, {});
    }

private slots:
    void runsUnderTheLockAndCountsEvenTheSameBytes() {
        cache().put("product:1", {"\x80\x04wrapped", 1});
        std::string lock;
        const TestOrigin application([&](const auto&) {
            lock = cache().get("lock:product:1");
            cache().put("product:1", {"\x80\x04wrapped", 1});
            return TestOrigin::Reply{200, "not the value"};
        });
        VERIFY_MENTIONS(trigger(application).message, "stored by the application");
        QVERIFY(LockToken::parse(lock));
        QCOMPARE(cache().get("product:1"), "\x80\x04wrapped");
        QCOMPARE(cache().get("lock:product:1"), absent);
    }

    void failsIfTheApplicationStoresNothing() {
        cache().put("product:1", "old");
        const TestOrigin application;
        auto outcome = std::async(std::launch::async, [&] { return trigger(application); });
        application.awaitCalls(1);
        VERIFY_MENTIONS(clock().runUntil(outcome).message, "did not store product:1");
        QCOMPARE(cache().get("product:1"), "old");
        QCOMPARE(cache().get("lock:product:1"), absent);
    }

    void canLeaveTheLockToTheApplication() {
        std::string lock;
        const TestOrigin application([&](const auto&) {
            lock = cache().get("mutex:product:1");
            cache().put("product:1", "new");
            return TestOrigin::Reply{204};
        });
        const QByteArray itsOwnLock = "locking = 'application'\nlock_key = 'mutex:{key}'";
        QCOMPARE(trigger(application, itsOwnLock).name(), "regenerated");
        QCOMPARE(lock, absent);
        cache().plantLock("mutex:product:1", 59min);
        QCOMPARE(trigger(application, itsOwnLock).name(), "busy");
        QCOMPARE(application.calls(), 1U);
    }

    void isNeverRunToBeTried() {
        const TestOrigin application;
        writeFile(home().recipes() + "/products.toml", application.recipe("trigger = true"));
        VERIFY_MENTIONS(
            messageOf(tryRecipe(session(), session().recipes().reload()->all.at(0), "product:1", {})),
            "cannot be tried");
        QCOMPARE(application.calls(), 0U);
    }
};

HERDLOCK_TEST(TriggerTest)

} // namespace herdlock::test

#include "trigger_test.moc"
