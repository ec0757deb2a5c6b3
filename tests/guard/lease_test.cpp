#include "herdlock/guard/guard.h"
#include "tests/support/manual_clock.h"
#include "tests/support/test_cache.h"

namespace herdlock::test {

class LeaseTest : public OnEachServer {
    Q_OBJECT

public:
    LeaseTest()
        : OnEachServer(
              {Topology::Redis, Topology::RedisWithoutScripts, Topology::Memcached, Topology::MemcachedPool}) {}

private:
    void prepare() override { m_clock = std::make_shared<ManualClock>(); }

    Guard guard() {
        return Guard(hostOn(cache().store(), m_clock), {.ttl = 2h, .lease = 3min, .longestGeneration = 10min});
    }
    Lease take() { return must(must(guard().claim("hot")).lease); }

    std::shared_ptr<ManualClock> m_clock;

private slots:
    void namesItsHolderAndEndsWithItsObject() {
        {
            const Lease lease = take();
            const LockToken token = must(LockToken::parse(cache().get("lock:hot")));
            QCOMPARE(qint64{token.pid}, QCoreApplication::applicationPid());
            QCOMPARE(token.lease, 3min);
            QVERIFY(cache().ttlOf("lock:hot") > 2min);
        }
        QCOMPARE(cache().get("lock:hot"), absent);
    }

    void isRenewedEveryThirdUntilTheLongestGeneration() {
        const Lease lease = take();
        for (int minute = 1; minute < 10; ++minute) {
            m_clock->awaitSleepers(1);
            cache().put("lock:hot", cache().get("lock:hot"), 1min);
            m_clock->advance(1min);
            m_clock->awaitSleepers(1);
            QVERIFY(cache().ttlOf("lock:hot") > 2min);
        }
        QVERIFY(!lease.stopToken().stop_requested());
        cache().put("lock:hot", cache().get("lock:hot"), 1min);
        m_clock->advance(1min);
        QTRY_VERIFY(lease.stopToken().stop_requested());
        QVERIFY(cache().ttlOf("lock:hot") <= 1min);
    }

    void aLostLeaseFiresItsTokenAndLeavesTheSuccessorsLock() {
        {
            Lease lease = take();
            cache().put("lock:hot", "successor");
            m_clock->advance(1min);
            QTRY_VERIFY(lease.stopToken().stop_requested());
            lease.fail();
        }
        QCOMPARE(cache().get("lock:hot"), "successor");
    }

    void anOutageIsALossOnlyOnceTheLeaseHasRunOut() {
        const Lease lease = take();
        cache().stop();
        m_clock->advance(2min);
        m_clock->awaitSleepers(1);
        QVERIFY(!lease.stopToken().stop_requested());
        m_clock->advance(1min);
        QTRY_VERIFY(lease.stopToken().stop_requested());
    }

    void aLateHolderCannotOverwriteItsSuccessor() {
        const auto late = guard().fetch("hot", [&](const std::stop_token&) {
            must(cache().store()->remove("lock:hot"));
            must(take().publish("newer"));
            return "older";
        });
        QCOMPARE(must(late).value.bytes, "older");
        QCOMPARE(must(late).source, Fetched::Source::Unstored);
        QCOMPARE(cache().get("hot"), "newer");
    }

    void invalidateDefeatsAGenerationInFlight() {
        cache().put("hot", "due", 1min);
        Lease lease = take();
        const Invalidated done = must(guard().invalidate("hot"));
        QVERIFY(done.hadValue);
        QCOMPARE(done.lock, Invalidated::Lock::Removed);
        QCOMPARE(must(lease.publish("outdated")), Published::Fenced);
        QCOMPARE(cache().get("hot"), absent);
    }

    void invalidateLeavesAForeignLock() {
        cache().put("lock:hot", "1");
        QCOMPARE(must(guard().invalidate("hot")).lock, Invalidated::Lock::Foreign);
        QCOMPARE(cache().get("lock:hot"), "1");
    }
};

HERDLOCK_TEST(LeaseTest)

} // namespace herdlock::test

#include "lease_test.moc"
