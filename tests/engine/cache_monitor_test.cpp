#include "monitor/engine/cache_monitor.h"
#include "tests/support/operator_test.h"

#include <thread>

namespace herdlock::test {

class CacheMonitorTest : public OperatorTest {
    Q_OBJECT

    static QStringList idsIn(const ops::CacheSnapshot& snapshot) {
        QStringList ids;
        std::ranges::transform(snapshot.findings, std::back_inserter(ids), &ops::Finding::id);
        return ids;
    }

private slots:
    void aFindingKeepsItsIdAndItsStartAndAlarmsOnce() {
        cache().plantLock("lock:hot", 1min);
        ops::CacheMonitor monitor(session());
        std::size_t alarms = 0;
        const auto count = [&](const auto& snapshot) { alarms += snapshot->alarms.size(); };
        const WallTime start = clock().wallNow();
        const auto first = monitor.observe({.time = 0s}, count);
        clock().advance(10s);
        const auto second = monitor.observe({.time = 0s, .alsoWatched = {"cold"}}, count);
        QCOMPARE(idsIn(*first), QStringList("stale-with-value-missing/lock:hot"));
        QCOMPARE(idsIn(*second),
                 (QStringList{"stale-with-value-missing/lock:hot", "watched-key-missing/cold"}));
        QCOMPARE(second->findings[0].since, start);
        QCOMPARE(second->findings[1].since, start + 10s);
        QCOMPARE(alarms, 1U);
    }

    void runsByItsClockUntilItIsStopped() {
        ops::CacheMonitor monitor(session());
        const std::jthread thread([&](const std::stop_token& stop) { monitor.run({}, stop); });
        await([&] { return monitor.snapshot()->hasSeenAll(); }, "the first sweep");
        const auto before = monitor.snapshot();
        cache().plantLock("lock:hot", 59min);
        await(
            [&] {
                clock().advance(1s);
                return monitor.snapshot()->locks->named("lock:hot") != nullptr;
            },
            "the lock");
        QVERIFY(before->locks->snapshot().locks.empty());
    }

    void aTaskRestsUnlessItIsAskedToRunAndNeverRunsWhilePaused() {
        ops::PacedTask task(session(), ops::PacedTask::Part::Unpaced);
        std::atomic<int> runs = 0;
        const std::jthread thread([&](const std::stop_token& stop) {
            task.repeat(
                [&](const std::stop_token&) {
                    ++runs;
                    return 5s;
                },
                stop);
        });
        const auto runsAfter = [&](Millis step) {
            clock().advance(step);
            clock().awaitSleepers(1);
            return runs.load();
        };
        QCOMPARE(runsAfter(0s), 1);
        QCOMPARE(runsAfter(4s), 1);
        QCOMPARE(runsAfter(1s), 2);
        task.setPaused(true);
        QCOMPARE(runsAfter(1min), 2);
        task.setPaused(false);
        await([&] { return runs == 3; }, "the run that was due");
        task.runAgain();
        await([&] { return runs == 4; }, "the run that was asked for");
    }
};

HERDLOCK_TEST(CacheMonitorTest)

} // namespace herdlock::test

#include "cache_monitor_test.moc"
