#include "herdlock/guard/guard.h"
#include "tests/support/faulty_store.h"
#include "tests/support/manual_clock.h"
#include "tests/support/test_cache.h"

namespace herdlock::test {

class FourStepsTest : public OnEachServer {
    Q_OBJECT

public:
    /// Where no script can publish, the holder is paused between each two of the four steps.
    FourStepsTest()
        : OnEachServer({Topology::RedisWithoutScripts, Topology::Memcached, Topology::MemcachedPool}) {}

private:
    void prepare() override { m_store = std::make_shared<FaultyStore>(cache().store()); }

    Lease take() {
        return must(must(Guard(hostOn(m_store, std::make_shared<ManualClock>())).claim("hot")).lease);
    }

    void letASuccessorPublish() {
        must(cache().store()->remove("lock:hot"));
        must(must(must(Guard(hostOn(cache().store())).claim("hot")).lease).publish("newer"));
    }

    std::shared_ptr<FaultyStore> m_store;

private slots:
    void aSuccessorsValueSurvives_data() {
        QTest::addColumn<bool>("cold");
        QTest::addColumn<QString>("pausedBefore");
        QTest::newRow("before the revision") << true << "read hot";
        QTest::newRow("before the confirmation") << true << "replaceIf lock:hot";
        QTest::newRow("before the first write") << true << "add hot";
        QTest::newRow("before a refresh") << false << "replaceIf hot";
    }

    void aSuccessorsValueSurvives() {
        QFETCH(bool, cold);
        QFETCH(QString, pausedBefore);
        if (!cold) {
            cache().put("hot", "due", 50s);
        }
        Lease lease = take();
        m_store->before(pausedBefore.toStdString(), [this] { letASuccessorPublish(); });
        QCOMPARE(must(lease.publish("older")), Published::Fenced);
        QCOMPARE(cache().get("hot"), "newer");
    }

    void aWriteThatSlippedPastAnInvalidationIsRetracted() {
        Lease lease = take();
        m_store->before("add hot", [this] { must(Guard(hostOn(cache().store())).invalidate("hot")); });
        QCOMPARE(must(lease.publish("outdated")), Published::Fenced);
        QCOMPARE(cache().get("hot"), absent);
    }

    void aRetractionSparesALaterValue() {
        Lease lease = take();
        m_store->before("removeIf lock:hot", [this] {
            must(cache().store()->remove("hot"));
            letASuccessorPublish();
        });
        QCOMPARE(must(lease.publish("older")), Published::Fenced);
        QCOMPARE(cache().get("hot"), "newer");
    }

    void aConflictUnderTheLeaseIsTriedAgain() {
        Lease lease = take();
        m_store->before("add hot", [this] { cache().put("hot", "a client without the lock"); });
        QCOMPARE(must(lease.publish("ours")), Published::Stored);
        QCOMPARE(cache().get("hot"), "ours");
    }

    void aLostReplyToTheReleaseKeepsTheValue() {
        Lease lease = take();
        m_store->loseReplyTo("removeIf lock:hot");
        QCOMPARE(must(lease.publish("ours")), Published::Stored);
        QCOMPARE(cache().get("hot"), "ours");
    }
};

HERDLOCK_TEST(FourStepsTest)

} // namespace herdlock::test

#include "four_steps_test.moc"
