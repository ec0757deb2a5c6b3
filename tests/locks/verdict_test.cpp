#include "diagnosis/locks/reason_text.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class VerdictTest : public QObject {
    Q_OBJECT

    using Kind = ops::LockKind;
    using State = ops::GuardedValue::State;

    static ops::Evidence own(Millis left) {
        return {.identity = {.convention = ops::conventionNamed(ops::Conventions::shipped(), "herdlock"),
                             .kind = Kind::Rebuild,
                             .usual = 20s,
                             .guards = "hot",
                             .token = LockToken{.lease = 30s}},
                .ttl = left,
                .unchanged = 0s};
    }

    static ops::Evidence foreign(Kind kind, Ttl left, Millis unchanged) {
        return {.identity = {.kind = kind, .usual = usualTimeOf(kind), .guards = "hot", .subject = "hot"},
                .now = WallTime(1000h),
                .ttl = left,
                .present = unchanged,
                .unchanged = unchanged};
    }

    static ops::Evidence declared(ops::Evidence evidence, Millis longest) {
        evidence.identity.declared = {longest};
        evidence.identity.usual = longest;
        return evidence;
    }

    static QString verdictOf(const ops::Evidence& evidence) {
        const ops::Judgement judgement = judge(evidence);
        return judgement.reasons.empty() ? "(no reason given)" : nameOf(judgement.verdict);
    }

    static QString wordsOf(const ops::Evidence& evidence) {
        QStringList sentences;
        for (const ops::Reason reason : judge(evidence).reasons) {
            sentences += ops::textOf(reason, evidence);
        }
        return sentences.join(' ');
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

    void aTokenThatIsNotRenewedMissesNoRenewal() {
        ops::Evidence evidence = own(1s);
        evidence.identity.token = LockToken{.lease = 30s, .renews = false};
        QCOMPARE(verdictOf(evidence), "active");
        VERIFY_MENTIONS(wordsOf(evidence), "clears by itself in 1");
    }

    void aSkewedClockNeverMakesOurOwnStale() {
        ops::Evidence evidence = own(25s);
        evidence.identity.takenAt = evidence.now - 10h;
        QCOMPARE(verdictOf(evidence), "active");
        evidence.value.state = State::Missing;
        QCOMPARE(verdictOf(evidence), "suspect");
    }

    void aBackOffIsFailed() {
        ops::Evidence evidence = own(1s);
        evidence.identity.token = LockToken{.lease = 30s, .state = LockToken::State::Failed};
        QCOMPARE(verdictOf(evidence), "failed");
    }

    void withoutADeclarationOnlyARebuildLockTurnsStaleAfterFiveMinutes() {
        QCOMPARE(verdictOf(foreign(Kind::Rebuild, 1h, 5min)), "active");
        QCOMPARE(verdictOf(foreign(Kind::Rebuild, {}, 5min)), "suspect");
        QCOMPARE(verdictOf(foreign(Kind::Rebuild, 1h, 301s)), "stale");
        QCOMPARE(verdictOf(foreign(Kind::Rebuild, {}, 301s)), "stale");
        for (const Kind kind : {Kind::Job, Kind::Possible}) {
            QCOMPARE(verdictOf(foreign(kind, 1h, 900h)), "active");
            QCOMPARE(verdictOf(foreign(kind, {}, 900h)), "suspect");
        }
    }

    void aDeclaredTimeDrawsTheLineEitherWay() {
        QCOMPARE(verdictOf(declared(foreign(Kind::Job, 1h, 2min), 2min)), "active");
        const ops::Evidence past = declared(foreign(Kind::Job, 1h, 121s), 2min);
        QCOMPARE(verdictOf(past), "stale");
        VERIFY_MENTIONS(wordsOf(past), "It has not changed for over 2 min, and --expect allows 2 min.");
        QCOMPARE(verdictOf(declared(foreign(Kind::Rebuild, 1h, 10min), 15min)), "active");
    }

    void anotherHostsClockMakesOnlyARebuildLockStale() {
        for (const auto& [kind, verdict] : {std::pair(Kind::Rebuild, "stale"), {Kind::Job, "suspect"}}) {
            ops::Evidence evidence = declared(foreign(kind, {}, 0s), 1min);
            evidence.identity.takenAt = evidence.now - 1h;
            QCOMPARE(verdictOf(evidence), verdict);
        }
    }

    void aRenewedLockIsNotStaleUntilItsRenewalsHaveStopped() {
        ops::Evidence evidence = declared(foreign(Kind::Rebuild, 1h, 30s), 20s);
        evidence.renewalInterval = 10s;
        QCOMPARE(verdictOf(evidence), "active");
        evidence.value.state = State::Missing;
        QCOMPARE(verdictOf(evidence), "suspect");
        evidence.unchanged = 31s;
        QCOMPARE(verdictOf(evidence), "stale");
    }

    void aLockWithoutExpiryIsSuspectUntilItChangesHands() {
        ops::Evidence evidence = foreign(Kind::Job, {}, 1s);
        QCOMPARE(verdictOf(evidence), "suspect");
        evidence.changedHands = true;
        QCOMPARE(verdictOf(evidence), "active");
        evidence.present = 6min;
        QCOMPARE(verdictOf(evidence), "suspect");
    }

    void aBrokenFileLeavesALockAtMostSuspect() {
        ops::Evidence evidence = foreign(Kind::Rebuild, 1h, 10min);
        evidence.identity.brokenFile = "slow.toml, line 3.";
        QCOMPARE(verdictOf(evidence), "suspect");
        VERIFY_MENTIONS(wordsOf(evidence), "slow.toml");
    }

    void leftoverNeedsARebuildLockAndSignsOfFinishedWork() {
        ops::Evidence evidence = foreign(Kind::Rebuild, 15s, 1s);
        evidence.identity.convention = ops::conventionNamed(ops::Conventions::shipped(), "classic");
        evidence.value = {State::Present, 590s};
        QCOMPARE(verdictOf(evidence), "active");
        evidence.refreshWindow = 590s;
        QCOMPARE(verdictOf(evidence), "active");
        evidence.refreshWindow = 100s;
        QCOMPARE(verdictOf(evidence), "leftover");
        evidence.refreshWindow = std::nullopt;
        evidence.valueRefreshed = true;
        QCOMPARE(verdictOf(evidence), "leftover");
        evidence.identity.kind = Kind::Possible;
        QCOMPARE(verdictOf(evidence), "active");
        evidence.identity.kind = Kind::Rebuild;
        evidence.identity.convention = ops::Convention::unknown();
        QCOMPARE(verdictOf(evidence), "active");
    }

    void onlyARebuildLockWhoseValueIsKnownToBeMissingIsBlocking() {
        ops::Evidence evidence = foreign(Kind::Rebuild, 15s, 1s);
        QVERIFY(!judge(evidence).blocking);
        evidence.value.state = State::Missing;
        QVERIFY(judge(evidence).blocking);
        VERIFY_MENTIONS(wordsOf(evidence), "hot, is missing");
        for (const Kind kind : {Kind::Job, Kind::Possible}) {
            evidence.identity.kind = kind;
            QVERIFY(!judge(evidence).blocking);
        }
    }
};

HERDLOCK_TEST(VerdictTest)

} // namespace herdlock::test

#include "verdict_test.moc"
