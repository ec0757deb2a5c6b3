#include "tests/guard/in_process_test.h"

namespace herdlock::test {

// The clock stands still, so only a message can wake a waiter.
class WakeUpTest : public InProcessTest {
    Q_OBJECT

public:
    WakeUpTest() : InProcessTest({Topology::Redis, Topology::RedisWithoutScripts}) {}

private:
    Lease hold(const std::string& key) { return must(must(anotherHost({.backOff = 1min}).claim(key)).lease); }

    /// Returns once the waiter has subscribed and is about to read the lock.
    Pending wait(const std::string& key) {
        std::promise<void> looking;
        store().before("read lock:" + key, [&] { looking.set_value(); });
        Pending waiter = start(Guard(host()), always("waiter's"), key);
        looking.get_future().wait();
        clock().awaitSleepers(1);
        return waiter;
    }

    qsizetype subscribers() {
        return QByteArray::fromStdString(
                   std::string(cache().redis({"CLIENT", "LIST", "TYPE", "pubsub"}).text()))
            .count('\n');
    }

private slots:
    void everyEndOfALockIsHeard() {
        const auto outcome = [&](const std::string& key, const std::function<void(Lease&)>& end) {
            Lease lease = hold(key);
            Pending waiter = wait(key);
            end(lease);
            return waiter.get();
        };
        QCOMPARE(must(outcome("published", [](Lease& lease) { must(lease.publish("v")); })).source,
                 Source::Waited);
        QCOMPARE(must(outcome("released", [](Lease& lease) { const Lease ended = std::move(lease); })).source,
                 Source::Generated);
        QCOMPARE(
            must(outcome("invalidated", [&](Lease&) { must(anotherHost().invalidate("invalidated")); })).source,
            Source::Generated);
        QCOMPARE(codeOf(outcome("failed", &Lease::fail)), ErrorCode::GeneratorFailed);
    }

    void allKeysShareOneSubscriberWhichGoesWhenIdle() {
        std::array leases{hold("a"), hold("b"), hold("c")};
        std::array waiters{wait("a"), wait("b"), wait("c")};
        QCOMPARE(subscribers(), 1);
        must(leases[0].publish("v"));
        must(waiters[0].get());
        QTRY_COMPARE_WITH_TIMEOUT(cache().figure("pubsub_channels"), 2, 60'000);
        must(leases[1].publish("v"));
        must(leases[2].publish("v"));
        QTRY_COMPARE_WITH_TIMEOUT(subscribers(), 0, 60'000);
    }

    void aSubscriberThatIsCutComesBack() {
        Lease lease = hold("hot");
        Pending waiter = wait("hot");
        cache().redis({"CLIENT", "KILL", "TYPE", "pubsub"});
        QTRY_COMPARE_WITH_TIMEOUT(subscribers(), 1, 60'000);
        must(lease.publish("v"));
        QCOMPARE(must(waiter.get()).source, Source::Waited);
    }

    void withoutChannelsWaitersPoll() {
        cache().redis({"ACL", "SETUSER", "default", "resetchannels"});
        Lease lease = hold("hot");
        Pending waiter = wait("hot");
        QCOMPARE(must(lease.publish("v")), Published::Stored);
        QCOMPARE(must(clock().runUntil(waiter, 10ms)).source, Source::Waited);
    }
};

HERDLOCK_TEST(WakeUpTest)

} // namespace herdlock::test

#include "wake_up_test.moc"
