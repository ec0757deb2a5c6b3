#include "tests/support/memory_store.h"
#include "tests/support/test_case.h"
#include "training/lab/experiment.h"
#include "training/lab/host.h"

#include <QDir>

namespace herdlock::test {

class TroubleTest : public QObject {
    Q_OBJECT

    using Frame = ops::lab::Frame;

    /// Runs until `until` holds of a frame. Left alone, its key lasts for half a minute.
    static Frame runUntil(const QString& lanes, const QString& script,
                          const std::function<bool(const Frame&)>& until, Millis lease = 2s) {
        QFETCH_GLOBAL(ServerKind, backend);
        ops::lab::Experiment experiment({.backend = backend,
                                         .lanes = must(ops::lab::lanesNamed(lanes)),
                                         .clients = 10,
                                         .rate = 10,
                                         .originTime = 300ms,
                                         .timeout = 1min,
                                         .ttl = lease + 40s,
                                         .lease = lease,
                                         .duration = 90s,
                                         .script = must(ops::lab::scriptOf(script))});
        std::stop_source stop;
        const auto watch = [&](const Frame& frame) {
            if (until(frame)) {
                stop.request_stop();
            }
        };
        Frame last = must(experiment.run(watch, stop.get_token()));
        if (!stop.stop_requested()) {
            qFatal("The run ended without what was waited for");
        }
        return last;
    }

    static bool allServed(const ops::lab::LaneFrame& lane) {
        const auto& clients = lane.samples.back().scene->clients;
        return std::ranges::count(clients, ops::lab::ClientActivity::Served) == std::ssize(clients);
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<ServerKind>("backend");
        QTest::newRow("redis") << ServerKind::Redis;
        QTest::newRow("memcached") << ServerKind::Memcached;
    }

    void aStalledHolderIsFencedOff() {
        const Frame frame = runUntil("wait", "0s stall, 0s expire", [](const Frame& now) {
            return now.lanes[0].figures().fenced > 0 && now.lanes[0].figures().stored > 0;
        });
        QCOMPARE(std::pair(frame.lanes[0].figures().fenced, frame.lanes[0].figures().stored), std::pair(1, 1));
        QCOMPARE(frame.lanes[0].marks.size(), 2U);
        VERIFY_MENTIONS(frame.csv(), "stall");
    }

    void aStalledClassicHolderOverwritesANewerValue() {
        // On a busy machine a stall may end before a successor has run, and then there is nothing to overwrite.
        const Frame frame =
            runUntil("classic", "0s stall, 0s expire, 25s stall, 25s expire, 50s stall, 50s expire",
                     [](const Frame& now) { return now.lanes[0].figures().overwritten > 0; });
        QCOMPARE(std::pair(frame.lanes[0].figures().overwritten, frame.lanes[0].figures().fenced),
                 std::pair(1, 0));
        QVERIFY(frame.lanes[0].figures().stored > 1);
    }

    void aKilledUpdaterLeavesReadersWithNothingUntilItIsBack() {
        const Frame frame = runUntil("updater", "0s kill, 0s expire", [](const Frame& now) {
            return now.lanes[0].figures().stored > 0 && allServed(now.lanes[0]);
        });
        QCOMPARE(frame.lanes[0].figures().stored, 1);
        QVERIFY(frame.lanes[0].figures().empty > 0);
        QCOMPARE(frame.lanes[0].figures().rebuilt, 0);
    }

    void aKillThatWaitsIsNotLostToAStall() {
        const Frame frame = runUntil("wait", "0s kill, 0s stall, 0s expire",
                                     [](const Frame& now) { return now.lanes[0].marks.size() == 3; });
        QCOMPARE(frame.lanes[0].marks.at(1).trouble, ops::lab::Trouble::Kill);
        QCOMPARE(frame.lanes[0].figures().errors, 1);
    }

    void aKilledRequestStaysDeadPastTheRestart() {
        QFETCH_GLOBAL(ServerKind, backend);
        const auto clock = systemClock();
        ops::lab::Host host(0, std::make_shared<MemoryStore>(backend, clock), *clock, {});
        host.beginRequest();
        host.kill(clock->now());
        QCOMPARE(codeOf(host.peek("key")), ErrorCode::Unreachable);
        host.endRequest();
        QVERIFY(host.peek("key"));
    }

    void aLockSparesAFailingOrigin() {
        // With a lease that no holder can lose to a busy machine.
        const Frame frame = runUntil(
            "none,wait", "0s fail-origin, 0s expire",
            [](const Frame& now) { return now.lanes[0].figures().errors >= 50; }, 1h);
        QCOMPARE(frame.lanes[1].figures().peak, 1);
        QVERIFY(frame.lanes[1].figures().originCalls * 5 < frame.lanes[0].figures().originCalls);
        QCOMPARE(frame.lanes[1].figures().stored, 0);
    }

    void withoutTheCacheEveryHostGoesToTheOriginUntilItIsBack() {
        const Frame frame = runUntil("early", "0s stop-server",
                                     [](const Frame& now) { return now.lanes[0].figures().stored > 0; });
        QVERIFY(frame.lanes[0].figures().peak > 5);
        QCOMPARE(frame.lanes[0].figures().stored, 1);
    }

    void stoppingLeavesNoThreadProcessOrFile() {
        const QTemporaryDir scratch;
        const QByteArray usual = qgetenv("TMPDIR");
        qputenv("TMPDIR", scratch.path().toUtf8());
        const auto threads = [] { return QDir("/proc/self/task").count(); };
        const auto before = threads();
        QList<qint64> children;
        // Were the stalls sat out, this would never return.
        const Frame frame = runUntil(
            "none,wait,updater,classic", "0s stall, 0s expire",
            [&](const Frame& now) {
                children = childrenOf(QCoreApplication::applicationPid());
                return std::ranges::all_of(now.lanes, [](const auto& each) { return each.marks.size() == 2; });
            },
            1h);
        QCOMPARE(frame.lanes[1].figures().stored + frame.lanes[1].figures().fenced +
                     frame.lanes[3].figures().stored,
                 0);
        qputenv("TMPDIR", usual);
        QCOMPARE(children.size(), 2);
        QVERIFY(std::ranges::none_of(children, isRunning));
        QTRY_COMPARE(threads(), before);
        QVERIFY(QDir(scratch.path()).isEmpty());
    }
};

HERDLOCK_TEST(TroubleTest)

} // namespace herdlock::test

#include "trouble_test.moc"
