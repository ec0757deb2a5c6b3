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
        QCOMPARE(idsIn(*second), (QStringList{"stale-with-value-missing/lock:hot", "watched-key-missing"}));
        QCOMPARE(second->findings[0].since, start);
        QCOMPARE(second->findings[1].since, start + 10s);
        QCOMPARE(alarms, 1U);
        QCOMPARE(idsIn(*monitor.observe({.time = 0s, .alsoWatched = {"cold", "colder"}})), idsIn(*second));
    }

    void aWatchedKeyThatCannotBeReadIsUnknown() {
        const TestCache guarded(Topology::Redis, {"--user", "default", "on", "nopass", "+@all", "~other:*"});
        const auto limited = must(ops::Session::open({.url = guarded.url()}, home(), {}));
        const auto seen = ops::CacheMonitor(*limited).observe({.time = 0s, .alsoWatched = {"home"}});
        QCOMPARE(idsIn(*seen), QStringList("watched-key-unreadable/home"));
    }

    void aLockThatHasGoneIsDroppedWhileAnotherNodeIsDown() {
        TestCache pool(Topology::MemcachedPool);
        const auto pooled = must(ops::Session::open({.url = pool.url()}, home(), {}));
        std::vector<std::string> names;
        for (int number = 0; number < 30; ++number) {
            pool.plantLock(names.emplace_back("lock:" + std::to_string(number)), 59min);
        }
        ops::CacheMonitor monitor(*pooled);
        QCOMPARE(monitor.observe({.time = 0s})->own().locks->snapshot().locks.size(), 30U);
        pool.stopNode(0);
        for (const std::string& name : names) {
            std::ignore = pool.store()->remove(name);
        }
        const auto after = monitor.observe({.time = 0s});
        QCOMPARE(after->own().locks->snapshot().locks.size(), 0U);
        QVERIFY(!after->unreadable().empty());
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
                return monitor.snapshot()->own().locks->named("lock:hot") != nullptr;
            },
            "the lock");
        QVERIFY(before->own().locks->snapshot().locks.empty());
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
