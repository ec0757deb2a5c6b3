#include "ops/locks/verdict.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class VerdictTest : public QObject {
    Q_OBJECT

    using State = ops::GuardedValue::State;

    static ops::Evidence own(Millis left) {
        return {.identity = {.convention = ops::conventionNamed(ops::Conventions::shipped(), "herdlock"),
                             .guards = "hot",
                             .token = LockToken{.lease = 30s}},
                .ttl = left,
                .watched = 0s};
    }

    static ops::Evidence classic(Ttl left, std::optional<Millis> watched) {
        return {.identity = {.convention = ops::conventionNamed(ops::Conventions::shipped(), "classic"),
                             .guards = "hot",
                             .subject = "hot"},
                .ttl = left,
                .age = watched.value_or(0s),
                .watched = watched};
    }

    static QString verdictOf(const ops::Evidence& evidence) {
        const ops::Judgement judgement = judge(evidence);
        return judgement.reasons.isEmpty() ? "(no reason given)" : nameOf(judgement.verdict);
    }

private slots:
    void ourOwnIsStaleUnderAThirdOfItsLease() {
        QCOMPARE(verdictOf(own(10s)), "active");
        QCOMPARE(verdictOf(own(9999ms)), "stale");
        ops::Evidence onMemcached = own(9s);
        onMemcached.tick = 1s;
        QCOMPARE(verdictOf(onMemcached), "active");
        onMemcached.ttl = 8s;
        QCOMPARE(verdictOf(onMemcached), "stale");
    }

    void aSkewedClockNeverAllowsARelease() {
        ops::Evidence evidence = own(25s);
        evidence.age = 10h;
        QCOMPARE(verdictOf(evidence), "active");
        evidence.value.state = State::Missing;
        QCOMPARE(verdictOf(evidence), "suspect");
        evidence.ttl = std::nullopt;
        QCOMPARE(verdictOf(evidence), "suspect");
    }

    void aBackOffIsFailed() {
        ops::Evidence evidence = own(1s);
        evidence.identity.token = LockToken{.lease = 30s, .state = LockToken::State::Failed};
        QCOMPARE(verdictOf(evidence), "failed");
    }

    void aForeignOneIsStaleOnceWatchedPastTheExpectedTime() {
        QCOMPARE(verdictOf(classic(1h, 20s)), "active");
        QCOMPARE(verdictOf(classic(std::nullopt, 20s)), "suspect");
        QCOMPARE(verdictOf(classic(1h, 21s)), "stale");
        QCOMPARE(verdictOf(classic(std::nullopt, 21s)), "stale");
        QCOMPARE(verdictOf(classic(std::nullopt, std::nullopt)), "suspect");
    }

    void renewalKeepsAForeignOneAlive() {
        ops::Evidence evidence = classic(30s, 1h);
        evidence.renewing = true;
        QCOMPARE(verdictOf(evidence), "active");
        evidence.value.state = State::Missing;
        QCOMPARE(verdictOf(evidence), "suspect");
    }

    void leftoverNeedsSignsOfFinishedWork() {
        ops::Evidence evidence = classic(15s, 1s);
        evidence.value = {State::Present, 590s};
        QCOMPARE(verdictOf(evidence), "active");
        evidence.refreshWindow = 590s;
        QCOMPARE(verdictOf(evidence), "active");
        evidence.refreshWindow = 100s;
        QCOMPARE(verdictOf(evidence), "leftover");
        evidence.refreshWindow = std::nullopt;
        evidence.valueRefreshed = true;
        QCOMPARE(verdictOf(evidence), "leftover");
        evidence.identity.convention = ops::Convention::unknown();
        QCOMPARE(verdictOf(evidence), "active");
    }

    void onlyAValueKnownToBeMissingIsBlocking() {
        ops::Evidence evidence = classic(15s, 1s);
        QVERIFY(!judge(evidence).blocking);
        evidence.value.state = State::Missing;
        QVERIFY(judge(evidence).blocking);
        VERIFY_MENTIONS(judge(evidence).reasons.back(), "hot, is missing");
    }
};

HERDLOCK_TEST(VerdictTest)

} // namespace herdlock::test

#include "verdict_test.moc"
