#include "tests/support/ctl.h"
#include "tests/support/gate.h"
#include "tests/support/proxy.h"

#include <csignal>

namespace herdlock::test {

/// Real processes, of which the one with the lock comes to grief.
class HolderTest : public OnEachServer {
    Q_OBJECT

public:
    HolderTest() : OnEachServer(faultTopologies()) {}

private:
    struct Scene {
        explicit Scene(const TestCache& cache) : ctl(cache), proxy(cache) {}

        std::unique_ptr<QProcess> hold(const QStringList& options, const std::string& value = "older") const {
            auto holder = ctl.start(QStringList{"fetch", "hot"} + options, gate.command(value));
            gate.awaitCalls(1);
            return holder;
        }

        /// Returns once it has tried the lock, and looked at who has it.
        std::unique_ptr<QProcess> wait() const {
            auto waiter =
                ctl.start({"fetch", "hot", "--url", proxy.address(), "--wait", "5m"}, {"printf", "newer"});
            proxy.awaitRequests("lock:hot", 2);
            return waiter;
        }

        Ctl ctl;
        Gate gate;
        Proxy proxy;
    };

private slots:
    void killedItDelaysWaitersByALeaseAtMost() {
        const Scene scene(cache());
        const auto holder = scene.hold({"--lease", "3s"});
        const auto waiter = scene.wait();
        QVERIFY(cache().ttlOf("lock:hot") <= 3s + cache().store()->capabilities().tick);
        holder->kill();
        holder->waitForFinished();
        QTRY_VERIFY(!isRunning(scene.gate.callers().front().toLongLong()));
        QCOMPARE(Ctl::finish(*waiter).output, "newer");
        QCOMPARE(cache().get("hot"), "newer");
    }

    void stoppedPastItsLeaseItHarmsNoSuccessor() {
        const Scene scene(cache());
        const auto holder = scene.hold({"--lease", "1s"});
        kill(static_cast<pid_t>(holder->processId()), SIGSTOP);
        scene.gate.open();
        QCOMPARE(Ctl::finish(*scene.wait()).output, "newer");
        const LockToken third = cache().plantLock("lock:hot", 1h);

        kill(static_cast<pid_t>(holder->processId()), SIGCONT);
        const Ran resumed = Ctl::finish(*holder);
        VERIFY_ENDS(resumed, 0, "not stored");
        QCOMPARE(resumed.output, "older");
        QCOMPARE(cache().get("hot"), "newer");
        QCOMPARE(cache().get("lock:hot"), third.text());
    }

    void workingForThreeLeasesItKeepsTheLock() {
        const Scene scene(cache());
        const auto holder = scene.hold({"--lease", "3s"});
        VERIFY_ENDS(scene.ctl({"fetch", "hot", "--wait", "9s"}, {"printf", "usurper"}), 3, "Waited 9s");
        scene.gate.open();
        VERIFY_ENDS(Ctl::finish(*holder), 0, "");
        QCOMPARE(cache().get("hot"), "older");
    }

    void invalidatedItsValueReachesNoLaterCaller() {
        const Scene scene(cache());
        const auto holder = scene.hold({});
        const auto waiter = scene.wait();
        VERIFY_ENDS(scene.ctl({"invalidate", "hot", "--yes"}), 0, "");
        QCOMPARE(Ctl::finish(*waiter).output, "newer");
        scene.gate.open();
        VERIFY_ENDS(Ctl::finish(*holder), 0, "not stored");
        QCOMPARE(cache().get("hot"), "newer");
    }

    void failingItSparesTheOriginItsWaiters() {
        const Scene scene(cache());
        const auto holder = scene.hold({"--back-off", "5m", "--encoding", "json"}, "<html>");
        const auto waiter = scene.wait();
        scene.gate.open();
        VERIFY_ENDS(Ctl::finish(*holder), 1, "JSON");
        VERIFY_ENDS(Ctl::finish(*waiter), 1, "being spared");
        QCOMPARE(cache().get("hot"), absent);
        cache().put("hot", "due", 50s);
        QCOMPARE(scene.ctl({"fetch", "hot"}, {"printf", "newer"}).output, "due");
    }

    void twoThatWaitForEachOtherBothEnd() {
        const Scene scene(cache());
        // Each holds its own key, and once both do, fetches the other's.
        const auto start = [&](const QString& own, const std::string& other) {
            ops::Arguments command{
                "sh",
                "-c",
                "other=$1 url=$2; shift 2; \"$@\" && exec \"$0\" --url $url fetch $other --wait 1s -- date",
                HERDLOCKCTL,
                other,
                cache().address().toStdString()};
            std::ranges::copy(scene.gate.command(""), std::back_inserter(command));
            return scene.ctl.start({"fetch", own, "--back-off", "5m"}, command);
        };
        const std::array both{start("a", "b"), start("b", "a")};
        scene.gate.awaitCalls(2);
        scene.gate.open();
        const std::array ran{Ctl::finish(*both[0]), Ctl::finish(*both[1])};
        QCOMPARE(std::pair(ran[0].code, ran[1].code), std::pair(1, 1));
        VERIFY_MENTIONS(ran[0].errors + ran[1].errors, "Waited 1s");
    }
};

HERDLOCK_TEST(HolderTest)

} // namespace herdlock::test

#include "holder_test.moc"
