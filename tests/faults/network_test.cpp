#include "tests/support/ctl.h"
#include "tests/support/gate.h"
#include "tests/support/proxy.h"

namespace herdlock::test {

/// A real process behind a proxy that delays, drops and cuts one step of the protocol.
class NetworkTest : public OnEachServer {
    Q_OBJECT

public:
    NetworkTest() : OnEachServer(faultTopologies()) {}

private:
    using Fault = Proxy::Fault;

    void prepare() override { m_proxy = std::make_unique<Proxy>(cache()); }
    void finish() override { m_proxy.reset(); }

    static bool hasScripts() {
        QFETCH_GLOBAL(Topology, topology);
        return topology == Topology::Redis || topology == Topology::RedisSentinel;
    }

    void atAcquire(Fault fault) { m_proxy->plan(fault, "herdlock/1"); }

    std::string writeOfValue() {
        if (cache().isRedis()) {
            return hasScripts() ? "'PUBLISH'" : "SET\r\n$3\r\nhot";
        }
        return cache().hidesTtls() ? "hotolder" : "add hot";
    }

    void atPublish(Fault fault) { m_proxy->plan(fault, writeOfValue()); }

    /// A script has no release of its own. In steps, it is the first delete after the value has been written.
    void atRelease(Fault fault) {
        // In the binary protocol, the end of the expiry that deletes.
        const std::string swap = cache().hidesTtls() ? "\x8d\x01lock:hot" : "cas lock:hot";
        if (hasScripts()) {
            atPublish(fault);
        } else {
            m_proxy->plan(fault, cache().isRedis() ? "DEL\r\n" : swap, writeOfValue());
        }
    }

    Ran fetch(Millis timeout = 20s) {
        return Ctl(cache())({"fetch", "hot", "--url", m_proxy->address(timeout), "--lease", "3s"},
                            {"printf", "older"});
    }

    QByteArray fetchElsewhere() { return Ctl(cache())({"fetch", "hot"}, {"printf", "newer"}).output; }

    std::unique_ptr<Proxy> m_proxy;

private slots:
    void aLostReplyToAcquireIsReadBack() {
        atAcquire(Fault::LoseReply);
        QCOMPARE(fetch().output, "older");
        QVERIFY(m_proxy->hasStruck());
        QCOMPARE(cache().get("hot"), "older");
        QCOMPARE(cache().get("lock:hot"), absent);
    }

    void aDroppedAcquireIsAnOutageNotContention() {
        atAcquire(Fault::Drop);
        VERIFY_ENDS(fetch(1s), 4, "did not answer in time");
        QCOMPARE(cache().get("hot"), absent);
    }

    void anAcquireThatArrivesLateBlocksForOneLease() {
        atAcquire(Fault::Delay);
        QCOMPARE(fetch(1s).code, 4);
        m_proxy->deliver();
        QVERIFY(cache().ttlOf("lock:hot") <= 3s + cache().store()->capabilities().tick);
        QCOMPARE(fetchElsewhere(), "newer");
    }

    void aLostReplyToPublishKeepsTheValueAndFreesTheLock() {
        atPublish(Fault::LoseReply);
        const Ran ran = fetch();
        VERIFY_ENDS(ran, 0, "may not have been stored");
        QCOMPARE(ran.output, "older");
        QCOMPARE(cache().get("hot"), "older");
        QCOMPARE(cache().get("lock:hot"), absent);
    }

    void aPublishThatArrivesLateOverwritesNothing() {
        atPublish(Fault::Delay);
        QCOMPARE(fetch(1s).output, "older");
        QCOMPARE(fetchElsewhere(), "newer");
        m_proxy->deliver();
        QCOMPARE(cache().get("hot"), "newer");
    }

    void aLostReplyToReleaseKeepsTheValue() {
        atRelease(Fault::LoseReply);
        QCOMPARE(fetch().output, "older");
        QVERIFY(m_proxy->hasStruck());
        QCOMPARE(cache().get("hot"), "older");
        QCOMPARE(cache().get("lock:hot"), absent);
    }

    void aReleaseThatArrivesLateSparesTheNextLock() {
        atRelease(Fault::Delay);
        QCOMPARE(fetch(1s).output, "older");
        const LockToken next = cache().plantLock("lock:hot", 1h);
        m_proxy->deliver();
        QCOMPARE(cache().get("lock:hot"), next.text());
    }

    void aCutRenewalIsTriedAgain() {
        const Ctl ctl(cache());
        const Gate gate;
        const auto holder =
            ctl.start({"fetch", "hot", "--url", m_proxy->address(), "--lease", "3s"}, gate.command("older"));
        gate.awaitCalls(1);
        m_proxy->plan(Fault::LoseReply, "lock:hot");
        // The token is sent to take the lock, and with each renewal that gets as far as writing.
        m_proxy->awaitRequests("herdlock/1", 3);
        QVERIFY(m_proxy->hasStruck());
        gate.open();
        QCOMPARE(Ctl::finish(*holder).errors, "");
        QCOMPARE(cache().get("hot"), "older");
    }
};

HERDLOCK_TEST(NetworkTest)

} // namespace herdlock::test

#include "network_test.moc"
