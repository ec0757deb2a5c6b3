#include "tests/support/operator_test.h"

namespace herdlock::test {

class ReleaseTest : public OperatorTest {
    Q_OBJECT

    QString outcomeOf(const ops::ReleaseRequest& request, const ops::Approval& approval = {}) {
        return release(request, approval).name();
    }

private slots:
    void removesAStaleLockAndAuditsIt() {
        reopen({.name = "shop"});
        cache().put("hot", "v");
        const LockToken token = cache().plantLock("lock:hot", 10min);
        QCOMPARE(outcomeOf({look()}, {.reason = "web-07 crashed"}), "released");
        QCOMPARE(cache().get("lock:hot"), absent);
        QCOMPARE(cache().get("hot"), "v");

        const ops::AuditEntry entry = audited().at(0);
        QCOMPARE(
            (QStringList{entry.profile, entry.server, entry.action, entry.target, entry.reason, entry.outcome}),
            (QStringList{"shop", cache().address(), "release", "lock:hot", "web-07 crashed", "released"}));
        VERIFY_MENTIONS(entry.detail, QString::fromStdString(token.id));
    }

    void theAuditSaysHowOldTheSightingWas() {
        const ops::LockReport shown = staleClassicLock({});
        must(cache().store()->remove("lock:hot"));
        clock().advance(30s);
        QCOMPARE(outcomeOf({shown}), "gone");
        VERIFY_MENTIONS(audited().at(0).detail, "Held for: ≥ 21 s. Seen: 30 s earlier.");
    }

    void removesClassicLocksWithAndWithoutExpiry() {
        for (const Ttl ttl : {Ttl(), Ttl(1h)}) {
            QCOMPARE(outcomeOf({staleClassicLock(ttl)}), "released");
            QCOMPARE(cache().get("lock:hot"), absent);
        }
    }

    void aLockThatChangedHandsSurvivesEvenForce() {
        for (const Ttl ttl : {Ttl(), Ttl(1h)}) {
            const ops::LockReport shown = staleClassicLock(ttl);
            must(cache().store()->remove("lock:hot"));
            cache().put("lock:hot", "1", ttl ? Ttl(2h) : ttl);
            QCOMPARE(outcomeOf({.lock = shown, .force = true}), "changed");
            QCOMPARE(cache().get("lock:hot"), "1");
        }
        cache().plantLock("lock:hot", 10min);
        const ops::LockReport shown = look();
        const LockToken successor = cache().plantLock("lock:hot", 10min);
        QCOMPARE(outcomeOf({.lock = shown, .force = true}), "changed");
        QCOMPARE(cache().get("lock:hot"), successor.text());
        QCOMPARE(audited().at(0).outcome, "changed");
    }

    void aLockThatCameBackToLifeSurvives() {
        const LockToken token = cache().plantLock("lock:hot", 10min);
        const ops::LockReport shown = look();
        cache().put("lock:hot", token.text(), 1h);
        QCOMPARE(outcomeOf({shown}), "revived");
        QCOMPARE(cache().get("lock:hot"), token.text());
    }

    void aLockThatWentIsReported() {
        const ops::LockReport shown = staleClassicLock(std::nullopt);
        must(cache().store()->remove("lock:hot"));
        QCOMPARE(outcomeOf({shown}), "gone");
    }

    void aLiveLockNeedsForceAndForceNeverOverridesTheInstance() {
        const LockToken token = cache().plantLock("lock:hot", 59min);
        const ops::LockReport shown = look();
        QCOMPARE(outcomeOf({shown}), "needs-force");
        QCOMPARE(outcomeOf({shown, "another", true}), "changed");
        cache().put("lock:hot", token.text(), 1h);
        QCOMPARE(outcomeOf({shown, QString::fromStdString(token.id), true}), "released");
    }

    void aLockThatWasDeclaredDataMeanwhileSurvivesEvenForce() {
        cache().put("lock:user:42", "1", 15min);
        const ops::LockReport shown = look("lock:user:42");
        saveConvention("lock-outs", "kind = 'data'\npattern = 'lock:user:*'");
        QCOMPARE(outcomeOf({.lock = shown, .force = true}), "not-a-lock");
        QCOMPARE(cache().get("lock:user:42"), "1");
    }

    void readOnlyIsEnforcedBelowThePlan() {
        cache().plantLock("lock:hot", 10min);
        reopen({.readOnly = true});
        QCOMPARE(outcomeOf({look()}), "read-only");
        QCOMPARE(applyRelease(session(), {look(), true}, {}).name(), "read-only");
        QCOMPARE(codeOf(session().client()->store->remove("lock:hot")), ErrorCode::ReadOnly);
        QVERIFY(cache().get("lock:hot") != absent);
    }

    void productionNeedsItsNameTyped() {
        cache().plantLock("lock:hot", 10min);
        reopen({.name = "shop", .production = true});
        QCOMPARE(outcomeOf({look()}), "unconfirmed");
        QCOMPARE(outcomeOf({look()}, {.typedName = "Shop"}), "unconfirmed");
        QCOMPARE(outcomeOf({look()}, {.typedName = "shop"}), "released");
    }

    void nothingIsDoneThatCannotBeAudited() {
        cache().plantLock("lock:hot", 10min);
        QDir().mkpath(home().auditLog());
        VERIFY_MENTIONS(applyRelease(session(), {look(), false}, {}).message, "audit log cannot be written");
        QVERIFY(cache().get("lock:hot") != absent);
    }
};

HERDLOCK_TEST(ReleaseTest)

} // namespace herdlock::test

#include "release_test.moc"
