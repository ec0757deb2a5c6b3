#include "tests/guard/in_process_test.h"

namespace herdlock::test {

class EventsTest : public InProcessTest {
    Q_OBJECT

private slots:
    void eachIsCountedOnce() {
        const Guard guard(host(), {.backOff = 0s});
        const Generator sick = always(failure(ErrorCode::GeneratorFailed, "no"));
        Counters expected;
        const auto afterWaiting = [&](const std::string& key, const std::function<void(Lease)>& end) {
            Lease lease = must(must(anotherHost().claim(key)).lease);
            Pending waiter = start(guard, always("v"), key);
            clock().awaitSleepers(1);
            end(std::move(lease));
            must(clock().runUntil(waiter));
        };

        must(guard.fetch("hot", always("v")));
        ++expected.generated;
        QCOMPARE(guard.counters(), expected);

        must(guard.fetch("hot", sick));
        must(guard.peek("hot"));
        must(guard.claim("hot"));
        expected.hit += 3;
        QCOMPARE(guard.counters(), expected);

        cache().put("hot", "due", 50s);
        must(guard.fetch("hot", sick));
        must(must(must(guard.claim("hot")).lease).publish("v"));
        ++expected.failed, ++expected.refreshed;
        QCOMPARE(guard.counters(), expected);

        afterWaiting("published", [](Lease lease) { must(lease.publish("v")); });
        ++expected.waited;
        QCOMPARE(guard.counters(), expected);

        afterWaiting("dropped", [](Lease) {});
        ++expected.tookOver, ++expected.generated;
        QCOMPARE(guard.counters(), expected);

        must(guard.fetch("cold", [&](const std::stop_token&) {
            return guard.invalidate("cold").map([](auto) { return Value(); });
        }));
        ++expected.fenced;
        QCOMPARE(guard.counters(), expected);

        store().drop("read hot");
        must(guard.fetch("hot", always("local")));
        ++expected.outage;
        QCOMPARE(guard.counters(), expected);
    }

    void theObserverHearsKeyTimeAndCauseAndMayThrow() {
        std::string heard;
        const Guard guard(host(), {}, [&](const Observation& seen) {
            heard = std::string(seen.key) + " " + durationText(seen.took) + " " + seen.cause->message;
            throw std::runtime_error("metrics are down");
        });
        const auto fetched = guard.fetch("hot", [&](const std::stop_token&) -> Result<Value> {
            clock().advance(2s);
            return failure(ErrorCode::GeneratorFailed, "no");
        });
        QCOMPARE(messageOf(fetched), "no");
        QCOMPARE(heard, "hot 2s no");
    }
};

HERDLOCK_TEST(EventsTest)

} // namespace herdlock::test

#include "events_test.moc"
