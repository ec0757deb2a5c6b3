#include "actions/release/restore.h"
#include "tests/support/operator_test.h"

namespace herdlock::test {

class RestoreTest : public OperatorTest {
    Q_OBJECT

    qint64 releaseByForce(const std::string& lock, const ops::Approval& approval = {}) {
        release({.lock = look(lock), .force = true}, approval);
        return audited().at(0).id;
    }

    ops::Outcome restore(qint64 auditId, const ops::Approval& approval = {}) {
        const auto plan = planRestore(session(), auditId);
        return plan ? applyRestore(session(), *plan, approval) : plan.error();
    }

private slots:
    void putsBackTheBytesFlagsAndExpiry() {
        const Value value(std::string("\0\xff\r\n1", 5), cache().isRedis() ? 0 : 6);
        for (const Ttl ttl : {Ttl(), Ttl(1h)}) {
            cache().put("lock:\xfe", value, ttl);
            const qint64 id = releaseByForce("lock:\xfe");
            QCOMPARE(cache().get("lock:\xfe"), absent);
            clock().advance(10min);
            reopen({});
            QCOMPARE(restore(id, {.reason = "it was data"}).name(), "restored");
            const Entry entry = must(must(cache().store()->read("lock:\xfe")));
            QCOMPARE(entry.value, value);
            QVERIFY(ttl ? entry.ttl > 48min && entry.ttl <= 50min + 1s : !entry.ttl);
            const ops::AuditEntry logged = audited().at(0);
            QCOMPARE((QStringList{logged.action, logged.target, logged.reason, logged.outcome}),
                     (QStringList{"restore", R"(lock:\xfe)", "it was data", "restored"}));
        }
    }

    void aLockThatWasPutBackHasNotChangedHands() {
        cache().put("lock:hot", "1", std::nullopt);
        const qint64 id = releaseByForce("lock:hot");
        QVERIFY(session().locks().poll().locks.empty());
        QCOMPARE(restore(id).name(), "restored");
        QCOMPARE(session().locks().poll().locks.at(0).verdict(), ops::Verdict::Suspect);
    }

    void putsBackAHashAndASortedSet() {
        if (!cache().isRedis()) {
            QCOMPARE(codeOf(cache().inspector().addCollection("k", KeyType::Hash, {}, {})),
                     ErrorCode::Unsupported);
            return;
        }
        cache().redis({"HSET", "cart:lock", "a = b\n", "\xff", "empty", ""});
        cache().redis({"ZADD", "import:lock", "1700000000.123456", "__write__", "-inf", "dG9rZW4="});
        cache().redis({"EXPIRE", "import:lock", "3600"});
        for (const char* lock : {"cart:lock", "import:lock"}) {
            const auto dump = [&] { return std::string(cache().redis({"DUMP", lock}).text()); };
            const std::string before = dump();
            const qint64 id = releaseByForce(lock);
            QCOMPARE(dump(), "");
            QCOMPARE(restore(id).name(), "restored");
            QCOMPARE(dump(), before);
        }
        QCOMPARE(cache().redis({"TTL", "cart:lock"}).integer(), -1);
        QVERIFY(cache().redis({"TTL", "import:lock"}).integer() > 3400);
    }

    void aSecondUndoNamesTheFirst() {
        cache().put("lock:hot", "1", std::nullopt);
        const qint64 id = releaseByForce("lock:hot");
        QCOMPARE(restore(id).name(), "restored");
        VERIFY_MENTIONS(restore(id).message, QString("as entry %1 of the audit log").arg(id + 1));

        const qint64 again = releaseByForce("lock:hot");
        must(releasedKeysOf(session()).forget(again));
        VERIFY_MENTIONS(restore(again).message, "Herdlock has no copy of the key.");
    }

    void leavesAKeyThatIsThereAgainAndWorksOnlyOnce() {
        cache().put("lock:hot", "old");
        const qint64 id = releaseByForce("lock:hot");
        cache().put("lock:hot", "new");
        QCOMPARE(restore(id).name(), "changed");
        QCOMPARE(cache().get("lock:hot"), "new");
        for (const char* outcome : {"restored", "not-kept"}) {
            must(cache().store()->remove("lock:hot"));
            QCOMPARE(restore(id).name(), outcome);
        }
    }

    void leavesAKeyThatWouldHaveExpired() {
        cache().put("lock:hot", "1", 1min);
        const qint64 id = releaseByForce("lock:hot");
        clock().advance(2min);
        VERIFY_MENTIONS(restore(id).message, "would have expired");
        QCOMPARE(cache().get("lock:hot"), absent);
    }

    void aKeyIsKeptFor30DaysEvenIfNoOtherIsReleased() {
        cache().put("lock:hot", "ada@example.com", std::nullopt);
        const qint64 id = releaseByForce("lock:hot");
        const WallTime released = clock().wallNow();
        clock().advance(ops::ReleasedKeys::keptFor + 1s);
        QCOMPARE(restore(id).name(), "not-kept");
        must(releasedKeysOf(session()).prune(clock().wallNow()));
        QVERIFY(!must(releasedKeysOf(session()).find(id, released)));
    }

    void isConfirmedAsAReleaseIsAndOnlyOnTheSameCache() {
        cache().put("lock:hot", "1");
        const qint64 id = releaseByForce("lock:hot");
        Url other = cache().url();
        other.prefix = "other:";
        VERIFY_MENTIONS(messageOf(planRestore(*must(ops::Session::open({.url = other}, home(), {})), id)),
                        "Connect to that cache");
        VERIFY_MENTIONS(restore(id + 1).message, "has no entry");
        reopen({.readOnly = true});
        QCOMPARE(restore(id).name(), "read-only");
        reopen({.name = "shop", .production = true});
        QCOMPARE(restore(id).name(), "unconfirmed");
        QCOMPARE(cache().get("lock:hot"), absent);
        QCOMPARE(restore(id, {.typedName = "shop"}).name(), "restored");
    }

    void aReleaseThatRemovedNothingKeepsNothing() {
        cache().put("lock:hot", "1");
        const ops::LockReport shown = look();
        must(cache().store()->remove("lock:hot"));
        QVERIFY(release({.lock = shown, .force = true}).undoable.empty());
        VERIFY_MENTIONS(restore(audited().at(0).id).message, "nothing was removed");
    }

    void aSessionsLockIsNotKeptAndThatIsSaid() {
        const std::string lock = "memc.sess.key.lock.k3v9q2m8x7c4b6n1z5a0s8d7f6";
        cache().put(lock, "1");
        VERIFY_MENTIONS(release({.lock = look(lock), .force = true}).message, "cannot be undone");
        VERIFY_MENTIONS(restore(audited().at(0).id).message, "its name is a secret");
        QVERIFY(!QFile::exists(home().releasedKeys()));
    }

    void whatIsKeptIsOnlyForItsOwnerAndNotInTheAuditLog() {
        cache().put("seat:lock:A12", "ada@example.com:4711");
        releaseByForce("seat:lock:A12");
        QVERIFY(readFile(home().releasedKeys()).contains("ada@example.com"));
        QVERIFY(!readFile(home().auditLog()).contains("example.com"));
        QVERIFY(!QFile::permissions(home().releasedKeys()).testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
    }

    void nothingIsRemovedOfWhichNoCopyCanBeKept() {
        cache().put("lock:hot", "1");
        QDir().mkpath(home().releasedKeys());
        VERIFY_MENTIONS(release({.lock = look(), .force = true}).message, "no copy can be kept");
        QCOMPARE(cache().get("lock:hot"), "1");
    }
};

HERDLOCK_TEST(RestoreTest)

} // namespace herdlock::test

#include "restore_test.moc"
