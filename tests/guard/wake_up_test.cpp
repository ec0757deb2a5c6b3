#include "tests/guard/in_process_test.h"

namespace herdlock::test {

/// A real store whose listeners hear nothing, and give the alarms that the test dictates.
class DeafStore final : public ops::RelayStore {
public:
    using Alarms = std::function<Listener::Alarm()>;

    DeafStore(std::shared_ptr<Store> real, Alarms alarms)
        : RelayStore(std::move(real)), m_alarms(std::move(alarms)) {}

    std::unique_ptr<Listener> listen(std::string_view /*lock*/) override {
        return std::make_unique<AlarmListener>(m_alarms);
    }

private:
    struct AlarmListener final : Listener {
        explicit AlarmListener(Alarms given) : alarms(std::move(given)) {}
        Alarm arm() override { return alarms(); }
        Alarms alarms;
    };

    Alarms m_alarms;
};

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

    void whatEndedWhileNobodyListenedIsSeenOnReturn() {
        Lease lease = hold("hot");
        const std::stop_source rung;
        rung.request_stop();
        std::atomic<int> armed = 0;
        const auto deaf = std::make_shared<DeafStore>(cache().store(), [&]() -> Listener::Alarm {
            // Twice without a subscription. Just before it is back, the holder ends unheard.
            if (++armed == 3) {
                must(lease.publish("v"));
            }
            return armed < 3 ? Listener::Alarm{.ring = rung.get_token()} : Listener::Alarm{.live = true};
        });
        const auto still = std::make_shared<ManualClock>();
        Pending waiter = start(Guard(hostOn(deaf, still)), always("waiter's"));
        await(
            [&] {
                return waiter.wait_for(0s) == std::future_status::ready ||
                       (armed >= 3 && still->sleepers() > 0);
            },
            "the waiter");
        const auto overslept = still->sleepers();
        QCOMPARE(must(still->runUntil(waiter)).source, Source::Waited);
        QCOMPARE(overslept, 0);
    }

    void aRefusalBeforeTheFirstAlarmStillRings() {
        cache().redis({"ACL", "SETUSER", "default", "resetchannels"});
        const auto listener = store().listen("lock:hot");
        await([&] { return store().listen("lock:hot") == nullptr; }, "the refusal");
        const Listener::Alarm first = listener->arm();
        QVERIFY(!first.live);
        QVERIFY(first.ring.stop_requested());
        // Or the polls that follow would not pause.
        QVERIFY(!listener->arm().ring.stop_requested());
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
