#include "herdlock/guard/cost_table.h"
#include "herdlock/guard/lock_token.h"
#include "herdlock/guard/strategy.h"
#include "tests/support/test_case.h"

#include <rapidcheck.h>

namespace herdlock::test {

class StrategyTest : public QObject {
    Q_OBJECT

    static constexpr Capabilities coarse{.tick = 1s, .shortestLease = 3s};

private slots:
    void fillsInTheDefaults() {
        const ResolvedPolicy usual = must(ResolvedPolicy::from({}, {}));
        QCOMPARE(usual.refreshAt, 100s);
        QCOMPARE(usual.lease, 20s);
        QCOMPARE(must(ResolvedPolicy::from({.ttl = 4s}, {})).lease, 2s);
        const ResolvedPolicy brief = must(ResolvedPolicy::from({.ttl = 4s}, coarse));
        QCOMPARE(brief.lease, 3s);
        QCOMPARE(brief.lockTtl(brief.lease), 4s);
        QCOMPARE(brief.refreshAt, 1s);
    }

    void refusesWhatMakesNoSense() {
        VERIFY_MENTIONS(messageOf(ResolvedPolicy::from({.ttl = 10s, .lease = 10s}, {})),
                        "lease (10s) must be shorter than the TTL");
        VERIFY_MENTIONS(messageOf(ResolvedPolicy::from({.ttl = 10s, .refreshAt = 1min}, {})),
                        "refresh window (1m) must be shorter");
        VERIFY_MENTIONS(messageOf(ResolvedPolicy::from({.ttl = 0s}, {})), "TTL (0s)");
        VERIFY_MENTIONS(messageOf(ResolvedPolicy::from({.jitter = 1.5}, {})), "jitter");
        VERIFY_MENTIONS(messageOf(ResolvedPolicy::from({.beta = 0}, {})), "Beta");
        VERIFY_MENTIONS(messageOf(ResolvedPolicy::from({.localGenerations = 0}, {})), "Outage::Fail");
        for (const char* name : {"lock", "{key}", "{key}:{key}"}) {
            VERIFY_MENTIONS(messageOf(ResolvedPolicy::from({.lockName = name}, {})), "{key} once");
        }
    }

    void earlyFindsAValueDueInItsWindow() {
        const Window early = must(ResolvedPolicy::from({}, {})).window(1s, 0.5);
        QVERIFY(isDue(100s, early));
        QVERIFY(!isDue(100s + 1ms, early));
        QVERIFY(!isDue(std::nullopt, early));
        QVERIFY(!isDue(1s, must(ResolvedPolicy::from({.strategy = Strategy::Wait}, {})).window(1s, 0.5)));
    }

    void xfetchDrawsItsWindowFromTheCost() {
        const Policy policy{.strategy = Strategy::XFetch, .beta = 2};
        const ResolvedPolicy resolved = must(ResolvedPolicy::from(policy, {}));
        QCOMPARE(resolved.window(500ms, 0), 0ms);
        QCOMPARE(resolved.window(500ms, 0.5), 693ms);
        QCOMPARE(resolved.window(500ms, 0.99), 4605ms);
        QCOMPARE(resolved.window(std::nullopt, 0.5), 100s);
        QVERIFY(!isDue(policy.ttl, resolved.window(longestDuration, 0.999)));
        QCOMPARE(must(ResolvedPolicy::from(policy, coarse)).window(500ms, 0.5), 1693ms);
    }

    void costsAreKeptByKeyAndGuessedFromOthers() {
        CostTable costs;
        QCOMPARE(costs.estimate("slow"), std::nullopt);
        costs.record("slow", 8s);
        costs.record("quick", 0ms);
        QCOMPARE(costs.estimate("slow"), 8s);
        QCOMPARE(costs.estimate("quick"), 1ms);
        QCOMPARE(costs.estimate("other"), 7s);
    }

    void jitterNeverPublishesAValueThatIsDue() {
        QVERIFY(rc::check([] {
            const auto share = [] { return *rc::gen::inRange(0, 101) / 100.0; };
            const Millis ttl(*rc::gen::inRange(1, 100'000));
            const ResolvedPolicy resolved =
                must(ResolvedPolicy::from({.ttl = ttl,
                                           .refreshAt = Millis(*rc::gen::inRange<std::int64_t>(0, ttl.count())),
                                           .jitter = share()},
                                          *rc::gen::arbitrary<bool>() ? coarse : Capabilities()));
            const Millis published = resolved.valueTtl(share());
            RC_ASSERT(published.count() <= ttl.count());
            RC_ASSERT(!isDue(published, resolved.refreshAt));
        }));
        QCOMPARE(must(ResolvedPolicy::from({.jitter = 0.1}, {})).valueTtl(1), 540s);
    }

    void pollsInProportionToTheWait() {
        QCOMPARE(pollPause(0ms, 0.5), 10ms);
        QCOMPARE(pollPause(400ms, 0.5), 40ms);
        QCOMPARE(pollPause(1h, 0.5), 100ms);
    }

    void lockNamesGoBothWays() {
        const LockName name = must(LockName::parse("{{key}}:m*"));
        QCOMPARE(name.lockOf("a"), "{a}:m*");
        QCOMPARE(name.keyOf("{a}:m*"), "a");
        QCOMPARE(name.glob(), R"({*}:m\*)");
        QCOMPARE(LockName().keyOf("clock:a"), std::nullopt);
    }

    // Other programs and later releases read this line, so it is spelled out.
    void tokensKeepTheirFormat() {
        const std::string line =
            "herdlock/1 token=ab12 host=web%2007 pid=2210 at=1700000000000 lease=20000 state=failed";
        const LockToken token{"ab12", "web 07", 2210, WallTime(1'700'000'000s), 20s, LockToken::State::Failed};
        QCOMPARE(token.text(), line);
        QCOMPARE(LockToken::parse(line), token);
        QCOMPARE(LockToken::parse(line + " later=field"), token);
        for (const char* foreign : {"1", "", "herdlock/2 token=a pid=1 at=1 lease=1", "herdlock/1 token=a",
                                    "herdlock/1 token=a pid=1 at=1 lease=0"}) {
            QCOMPARE(LockToken::parse(foreign), std::nullopt);
        }
        QVERIFY(LockToken::issue({}, 1s).id != LockToken::issue({}, 1s).id);
    }
};

HERDLOCK_TEST(StrategyTest)

} // namespace herdlock::test

#include "strategy_test.moc"
