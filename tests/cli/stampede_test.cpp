#include "tests/support/ctl.h"
#include "tests/support/gate.h"

#include <csignal>

namespace herdlock::test {

class StampedeTest : public OnEachServer {
    Q_OBJECT

    using Herd = std::vector<std::unique_ptr<QProcess>>;

    static Herd stampede(const Ctl& ctl, const QStringList& arguments, const Gate& gate) {
        Herd herd(64);
        std::ranges::generate(herd, [&] { return ctl.start(arguments, gate.command("fresh")); });
        gate.awaitCalls(1);
        return herd;
    }

    static std::ptrdiff_t running(const Herd& herd) {
        return std::ranges::count_if(
            herd, [](const auto& process) { return process->state() != QProcess::NotRunning; });
    }

    /// How many ended with each exit code and output.
    static QMap<QString, int> countsOf(const Herd& herd) {
        QMap<QString, int> counts;
        for (const auto& process : herd) {
            const Ran ran = Ctl::finish(*process);
            ++counts[QString::number(ran.code) + " " + ran.output];
        }
        return counts;
    }

private slots:
    void aColdKeyIsGeneratedOnce() {
        const Ctl ctl(cache());
        const Gate gate;
        const Herd herd = stampede(ctl, {"fetch", "hot", "--wait", "5m"}, gate);
        // Once it has tried the lock, each process has a second connection: to subscribe, or to write.
        QTRY_VERIFY_WITH_TIMEOUT(
            cache().figure(cache().isRedis() ? "connected_clients" : "curr_connections") > 127, 60'000);
        gate.open();
        QCOMPARE(countsOf(herd), (QMap<QString, int>{{"0 fresh", 64}}));
        QCOMPARE(gate.calls(), 1);
        QCOMPARE(cache().get("lock:hot"), absent);
    }

    void withoutALockEveryoneGenerates() {
        const Ctl ctl(cache());
        const Gate gate;
        const Herd herd = stampede(ctl, {"fetch", "hot", "--strategy", "none"}, gate);
        gate.awaitCalls(64);
        gate.open();
        QCOMPARE(countsOf(herd), (QMap<QString, int>{{"0 fresh", 64}}));
    }

    void onADueKeyOnlyTheRegeneratingCallerWaits() {
        const Ctl ctl(cache());
        const Gate gate;
        cache().put("hot", "old", 10min);
        const Herd herd = stampede(ctl, {"fetch", "hot", "--ttl", "2h"}, gate);
        QTRY_COMPARE_WITH_TIMEOUT(running(herd), 1, 60'000);
        gate.open();
        QCOMPARE(countsOf(herd), (QMap<QString, int>{{"0 old", 63}, {"0 fresh", 1}}));
        QCOMPARE(gate.calls(), 1);
    }

    void underStatusExactlyOneGenerates() {
        const Ctl ctl(cache());
        const Gate gate;
        const Herd herd = stampede(ctl, {"fetch", "hot", "--strategy", "status"}, gate);
        QTRY_COMPARE_WITH_TIMEOUT(running(herd), 1, 60'000);
        gate.open();
        QCOMPARE(countsOf(herd), (QMap<QString, int>{{"3 ", 63}, {"0 fresh", 1}}));
        QCOMPARE(gate.calls(), 1);
    }

    void underXfetchTheCostDecides() {
        const Ctl ctl(cache());
        cache().put("hot", "old", 90s);
        QCOMPARE(ctl({"fetch", "hot", "--strategy", "xfetch", "--cost", "1ms"}, {"printf", "new"}).output,
                 "old");
        QCOMPARE(
            ctl({"fetch", "hot", "--strategy", "xfetch", "--cost", "1d", "--beta", "1e9"}, {"printf", "new"})
                .output,
            "new");
    }

    void anInterruptedHolderReleasesItsLock() {
        const Ctl ctl(cache());
        const Gate gate;
        const auto holder = ctl.start({"regenerate", "hot"}, gate.command("never"));
        gate.awaitCalls(1);
        kill(static_cast<pid_t>(holder->processId()), SIGTERM);
        VERIFY_ENDS(Ctl::finish(*holder), 1, "cancelled");
        QCOMPARE(cache().get("lock:hot"), absent);
        QCOMPARE(ctl({"audit", "--json"}).objects().at(0)["outcome"], "cancelled");
    }
};

HERDLOCK_TEST(StampedeTest)

} // namespace herdlock::test

#include "stampede_test.moc"
