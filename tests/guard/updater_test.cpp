#include "herdlock/guard/updater.h"
#include "tests/guard/in_process_test.h"

namespace herdlock::test {

class UpdaterTest : public InProcessTest {
    Q_OBJECT

    /// Lets each of `updaters` idle, single-threaded updaters look at its key once more.
    void tick(std::ptrdiff_t updaters = 1) {
        clock().awaitSleepers(updaters);
        clock().advance(5s);
        clock().awaitSleepers(updaters);
    }

    static Generator counting(std::atomic<int>& calls) {
        return [&calls](const std::stop_token&) { return std::to_string(++calls); };
    }

private slots:
    void fillsRefreshesAndRefillsForReadersThatNeverGenerate() {
        std::atomic<int> calls = 0;
        const Guard reader = anotherHost();
        QCOMPARE(must(reader.peek("hot")), std::nullopt);
        Updater updater(host(), {.ttl = 1h}, {}, 1);
        must(updater.keep("hot", 10min, counting(calls)));
        QTRY_COMPARE(must(reader.peek("hot")), Value("1"));

        cache().put("hot", "nine minutes old", 51min);
        tick();
        QCOMPARE(calls.load(), 1);
        cache().put("hot", "eleven minutes old", 49min);
        tick();
        QTRY_COMPARE(cache().get("hot"), "2");
        QTRY_COMPARE(cache().get("lock:hot"), absent);
        must(reader.invalidate("hot"));
        tick();
        QTRY_COMPARE(cache().get("hot"), "3");

        updater.forget("hot");
        QTRY_COMPARE(cache().get("lock:hot"), absent);
        must(reader.invalidate("hot"));
        tick();
        QCOMPARE(calls.load(), 3);
    }

    void twoHostsShareTheWork() {
        const Origin origin("v");
        std::array updaters{Updater(host(), {}, {}, 1),
                            Updater(hostOn(cache().store(), host()->clock), {}, {}, 1)};
        must(updaters[0].keep("hot", 5min, origin));
        origin.awaitCalls(1);
        must(updaters[1].keep("hot", 5min, origin));
        tick(2);
        origin.open();
        QTRY_COMPARE(cache().get("hot"), "v");
        tick(2);
        QCOMPARE(origin.calls(), 1);
    }

    void aFailureIsReportedAndHoldsUpNoOtherKey() {
        std::atomic<int> failures = 0;
        Updater updater(
            host(), {.backOff = 0s},
            [&](const Observation& seen) { failures += seen.event == Event::Failed ? 1 : 0; }, 1);
        cache().put("sick", "old", 1min);
        must(updater.keep("sick", 5min, always(failure(ErrorCode::GeneratorFailed, "no"))));
        must(updater.keep("well", 5min, always("v")));
        QTRY_COMPARE(cache().get("well"), "v");
        tick();
        QTRY_COMPARE(failures.load(), 2);
        QCOMPARE(cache().get("sick"), "old");
    }

    void itsEndStopsAGenerationAndFreesTheLock() {
        const Origin origin("never");
        {
            Updater updater(host());
            must(updater.keep("hot", 5min, origin));
            origin.awaitCalls(1);
        }
        QCOMPARE(cache().get("lock:hot"), absent);
    }

    void refusesAnIntervalThatTheValueWouldNotSurvive() {
        VERIFY_MENTIONS(messageOf(Updater(host()).keep("hot", 10min, always("v"))), "shorter than the TTL");
    }
};

HERDLOCK_TEST(UpdaterTest)

} // namespace herdlock::test

#include "updater_test.moc"
