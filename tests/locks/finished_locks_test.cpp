#include "tests/support/operator_test.h"

#include <future>

namespace herdlock::test {

class FinishedLocksTest : public OperatorTest {
    Q_OBJECT

    QStringList finished() {
        QStringList lines;
        for (const ops::FinishedLock& lock : session().locks().poll().finished) {
            lines += QStringList{lock.title, lock.endingText(), lock.heldText()}.join(", ");
        }
        return lines;
    }

private slots:
    void eachEndsWithHowLongItWasSeenHeld() {
        for (const char* lock : {"lock:released", "lock:replaced"}) {
            cache().put(lock, std::string(32, 'a'), std::nullopt);
        }
        cache().put("lock:expired", "1", 1h);
        listLocks();
        clock().advance(5s);
        QCOMPARE(finished(), QStringList());
        must(cache().store()->remove("lock:released"));
        cache().put("lock:replaced", std::string(32, 'b'), std::nullopt);
        QCOMPARE(finished(), (QStringList{"lock:replaced, Replaced, ≥ 5 s", "lock:released, Released, ≥ 5 s"}));
        clock().advance(1h);
        must(cache().store()->remove("lock:expired"));
        QCOMPARE(finished().front(), "lock:expired, Expired, ≥ 5 s");
    }

    void theHistoryIsBounded() {
        declareRebuildLocks();
        cache().fill("lock:", 1100, "1");
        listLocks();
        cache().fill("lock:", 1100, std::string(32, 'a'));
        QCOMPARE(finished().size(), qsizetype{ops::FinishedLocks::capacity});
    }

    void aValueThatComesAfterItsLeaseRanOutShowsTheLeaseShort() {
        declareRebuildLocks();
        for (const char* lock : {"lock:slow", "lock:prompt"}) {
            cache().put(lock, "1", 100s);
        }
        listLocks();
        clock().advance(100s);
        cache().put("prompt", "v");
        for (const char* lock : {"lock:slow", "lock:prompt"}) {
            must(cache().store()->remove(lock));
        }
        QVERIFY(session().locks().poll().shortLeases.empty());
        clock().advance(30s);
        cache().put("slow", "v");
        const auto found = session().locks().poll().shortLeases;
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].lock, "lock:slow");
        QCOMPARE(found[0].took, 130s);
        clock().advance(16min);
        QVERIFY(session().locks().poll().shortLeases.empty());
    }

    void notificationsAreNeverTurnedOn() {
        VERIFY_MENTIONS(messageOf(session().locks().listen([] {}, {})), "sends no keyspace notifications");
    }

    void aLockBetweenTwoSweepsIsHeardOf() {
        if (!cache().isRedis()) {
            QCOMPARE(codeOf(session().locks().listen([] {}, {})), ErrorCode::Unsupported);
            return;
        }
        for (const char* flags : {"K$gx", "EA"}) {
            reopen({});
            cache().redis({"CONFIG", "SET", "notify-keyspace-events", flags});
            std::promise<void> hearing;
            const std::jthread listener([&](const std::stop_token& stop) {
                must(session().locks().listen([&] { hearing.set_value(); }, stop));
            });
            hearing.get_future().get();

            cache().put("door:lock", std::string(300, 'x'));
            cache().put("lock:brief", "1");
            await([this] { return session().locks().poll().locks.size() == 1; }, "the lock to be heard of");
            clock().advance(250ms);
            must(cache().store()->remove("door:lock"));
            cache().redis(
                {"EVAL",
                 "redis.call('DEL', 'lock:brief') redis.call('SET', '_lockinstant', '1') redis.call('DEL', '_lockinstant')",
                 "0"});
            await([this] { return finished().size() >= 2; }, "both to finish");
            QCOMPARE(finished().size(), 2);
            QCOMPARE(finished().front(), "_lockinstant, Released, < 1 ms");
            VERIFY_MENTIONS(finished().value(1), "lock:brief, Released");
        }
    }
};

HERDLOCK_TEST(FinishedLocksTest)

} // namespace herdlock::test

#include "finished_locks_test.moc"
