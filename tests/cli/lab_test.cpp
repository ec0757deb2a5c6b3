#include "tests/support/ctl.h"

#include <sys/resource.h>

#include <csignal>

namespace herdlock::test {

class LabTest : public QObject {
    Q_OBJECT

    static Ran limited(int resource, rlim_t limit, const QStringList& arguments) {
        QProcess process;
        process.setChildProcessModifier([=] {
            const rlimit both{limit, limit};
            setrlimit(resource, &both);
        });
        process.start(HERDLOCKCTL, arguments);
        return Ctl::finish(process);
    }

private slots:
    void printsOneObjectALaneAndLeavesTheUsersCacheAlone() {
        const TestCache users(Topology::Redis);
        const Ctl ctl(users);
        const qint64 connections = users.figure("total_connections_received");
        const Ran ran = ctl({"lab", "--json", "--backend", "memcached", "--strategy", "none, Wait", "--clients",
                             "30", "--duration", "4s", "--ttl", "2s", "--origin-time", "500ms"});
        QCOMPARE(ran.code, 0);
        const auto lanes = ran.objects();
        QCOMPARE(lanes.size(), 2);
        QCOMPARE(lanes[1]["strategy"], "wait");
        QCOMPARE(lanes[1]["requests"], lanes[0]["requests"]);
        QCOMPARE(lanes[1]["peak_concurrency"], 1);
        QCOMPARE(lanes[1]["errors"], 0);
        QVERIFY(lanes[0]["origin_calls"].toInt() > 3 * lanes[1]["origin_calls"].toInt());
        QVERIFY(lanes[0]["p99_ms"].toDouble() >= 490 && lanes[0]["p50_ms"].toDouble() > 0);
        VERIFY_ENDS(ctl({"lab", "--url", users.address()}), 2, "only on a private server");
        // Asking takes one.
        QCOMPARE(users.figure("total_connections_received"), connections + 1);
    }

    void refusesWhatMakesNoSenseOrIsBeyondTheMachine() {
        Ctl ctl;
        VERIFY_ENDS(ctl({"lab", "--clients", "501"}), 2, "Clients must be a number from 1 to 500");
        VERIFY_ENDS(ctl({"lab", "--strategy", "none,pray"}), 2, "'pray' is not a strategy");
        VERIFY_ENDS(ctl({"lab", "--strategy", "none,wait,early,status,xfetch"}), 2, "one to 4");
        VERIFY_ENDS(ctl({"lab", "--trouble", "1m kill"}), 2, "before the end");
        VERIFY_ENDS(ctl({"lab", "--lease", "9s"}), 2, "shorter than the TTL");
        VERIFY_ENDS(limited(RLIMIT_NOFILE, 40, {"lab"}), 2, "ulimit -n");
        VERIFY_ENDS(limited(RLIMIT_AS, rlim_t{1} << 30U, {"lab", "--clients", "500"}), 2,
                    " threads, which this machine");
        ctl.environment.insert("PATH", ctl.path("nothing"));
        VERIFY_ENDS(ctl({"lab", "--backend", "memcached"}), 1, "sudo apt install memcached");
    }

    void saysWhenTheMachineHoldsRequestsUp() {
        const Ctl ctl;
        const auto process = ctl.start({"lab", "--strategy", "early", "--ttl", "60s", "--duration", "5m"});
        const auto pid = static_cast<pid_t>(process->processId());
        await([&] { return childrenOf(pid).size() == 2; }, "the server");
        const QList<qint64> children = childrenOf(pid);
        await([&] { return QDir(QString("/proc/%1/task").arg(pid)).count() > 200; }, "the clients");
        // This is the fault, not a wait: the whole program gets no processor for most of the time.
        for (int round = 0; round < 5; ++round) {
            QTest::qSleep(300);
            kill(pid, SIGSTOP);
            QTest::qSleep(400);
            kill(pid, SIGCONT);
        }
        kill(pid, SIGINT);
        const Ran ran = Ctl::finish(*process);
        VERIFY_ENDS(ran, 1, "This machine is the bottleneck");
        VERIFY_MENTIONS(ran.output, "early");
        QVERIFY(std::ranges::none_of(children, isRunning));
    }
};

HERDLOCK_TEST(LabTest)

} // namespace herdlock::test

#include "lab_test.moc"
