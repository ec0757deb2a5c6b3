#include "ops/actions/release.h"
#include "tests/support/operator_test.h"

namespace herdlock::test {

class ReleaseTest : public OperatorTest {
    Q_OBJECT

    QString release(const ops::ReleaseRequest& request, const ops::Approval& approval = {}) {
        const auto plan = planRelease(session().profile(), request);
        return (plan ? applyRelease(session(), *plan, approval) : plan.error()).name();
    }

private slots:
    void removesAStaleLockAndAuditsIt() {
        reopen({.name = "shop"});
        cache().put("hot", "v");
        const LockToken token = cache().plantLock("lock:hot", 10min);
        QCOMPARE(release({look()}, {.reason = "web-07 crashed"}), "released");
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
        QCOMPARE(release({shown}), "gone");
        VERIFY_MENTIONS(audited().at(0).detail, "Held for: ≥ 21 s. Seen: 30 s earlier.");
    }

    void removesClassicLocksWithAndWithoutExpiry() {
        for (const Ttl ttl : {Ttl(), Ttl(1h)}) {
            QCOMPARE(release({staleClassicLock(ttl)}), "released");
            QCOMPARE(cache().get("lock:hot"), absent);
        }
    }

    void aLockThatChangedHandsSurvivesEvenForce() {
        for (const Ttl ttl : {Ttl(), Ttl(1h)}) {
            const ops::LockReport shown = staleClassicLock(ttl);
            must(cache().store()->remove("lock:hot"));
            cache().put("lock:hot", "1", ttl ? Ttl(2h) : ttl);
            QCOMPARE(release({.lock = shown, .force = true}), "changed");
            QCOMPARE(cache().get("lock:hot"), "1");
        }
        cache().plantLock("lock:hot", 10min);
        const ops::LockReport shown = look();
        const LockToken successor = cache().plantLock("lock:hot", 10min);
        QCOMPARE(release({.lock = shown, .force = true}), "changed");
        QCOMPARE(cache().get("lock:hot"), successor.text());
        QCOMPARE(audited().at(0).outcome, "changed");
    }

    void aLockThatCameBackToLifeSurvives() {
        const LockToken token = cache().plantLock("lock:hot", 10min);
        const ops::LockReport shown = look();
        cache().put("lock:hot", token.text(), 1h);
        QCOMPARE(release({shown}), "revived");
        QCOMPARE(cache().get("lock:hot"), token.text());
    }

    void aLockThatWentIsReported() {
        const ops::LockReport shown = staleClassicLock(std::nullopt);
        must(cache().store()->remove("lock:hot"));
        QCOMPARE(release({shown}), "gone");
    }

    void aLiveLockNeedsForceAndForceNeverOverridesTheInstance() {
        const LockToken token = cache().plantLock("lock:hot", 59min);
        const ops::LockReport shown = look();
        QCOMPARE(release({shown}), "needs-force");
        QCOMPARE(release({shown, "another", true}), "changed");
        cache().put("lock:hot", token.text(), 1h);
        QCOMPARE(release({shown, QString::fromStdString(token.id), true}), "released");
    }

    void readOnlyIsEnforcedBelowThePlan() {
        cache().plantLock("lock:hot", 10min);
        reopen({.readOnly = true});
        QCOMPARE(release({look()}), "read-only");
        QCOMPARE(applyRelease(session(), {look(), true}, {}).name(), "read-only");
        QCOMPARE(codeOf(session().client()->store->remove("lock:hot")), ErrorCode::ReadOnly);
        QVERIFY(cache().get("lock:hot") != absent);
    }

    void productionNeedsItsNameTyped() {
        cache().plantLock("lock:hot", 10min);
        reopen({.name = "shop", .production = true});
        QCOMPARE(release({look()}), "unconfirmed");
        QCOMPARE(release({look()}, {.typedName = "Shop"}), "unconfirmed");
        QCOMPARE(release({look()}, {.typedName = "shop"}), "released");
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
