#include "tests/support/ctl.h"

#include <future>

namespace herdlock::test {

/// The gradings mostly wait for leases, so each test runs several at once.
class GradeTest : public QObject {
    Q_OBJECT

    static std::future<Ran> grading(const QStringList& options, const ops::Arguments& command) {
        return std::async(std::launch::async, [options, command] {
            const Ctl ctl;
            const auto process = ctl.start(QStringList{"grade", "--json", "--clients", "3"} + options, command);
            process->waitForFinished(600'000);
            return Ctl::finish(*process);
        });
    }

    static QStringList failuresIn(const Ran& ran) {
        QStringList failed;
        for (const QJsonObject& line : ran.objects()) {
            failed += line["passed"].toBool() ? QStringList() : QStringList(line["scenario"].toString());
        }
        return failed;
    }

    static ops::Arguments example(const QString& name) {
        return {name.endsWith(".php") ? "php" : "/usr/bin/python3",
                SOURCE_DIR "/docs/examples/" + name.toStdString()};
    }

    static ops::Arguments lacking(const char* safeguard) {
        return {"php", SOURCE_DIR "/tests/support/graded/flawed.php", safeguard};
    }

private slots:
    void eachScenarioFailsAClientThatLacksJustItsSafeguard() {
        const std::vector<std::tuple<const char*, const char*, const char*>> cases{
            {"lock", "cold", "3 copies made 3 calls to the origin"},
            {"ttl", "expiry", "still served after its TTL"},
            {"renewal", "slow-origin", "Lesson 6"},
            {"lease", "killed-holder", "2 of 2 copies were still waiting"},
            {"fence", "paused-holder", "overwrote it with its old one"},
            {"error-check", "origin-error", "so that error was cached"},
            {"release", "origin-error", "may have been left held"},
            {"giving-up", "cache-down", "3 of 3 copies were still waiting"}};
        auto sound = grading({}, lacking("nothing"));
        std::vector<std::future<Ran>> runs;
        runs.reserve(cases.size());
        for (const auto& [safeguard, scenario, cause] : cases) {
            runs.push_back(grading({"--scenario", scenario}, lacking(safeguard)));
        }
        for (auto run = runs.begin(); const auto& [safeguard, scenario, cause] : cases) {
            const Ran ran = run++->get();
            VERIFY_MENTIONS(ran.output, cause);
            QCOMPARE(failuresIn(ran), QStringList(scenario));
            QCOMPARE(ran.code, 1);
        }
        const Ran ran = sound.get();
        QVERIFY2(ran.code == 0, ran.output);
        QCOMPARE(ran.objects().size(), 7);
        QCOMPARE(ran.objects().front()["origin_calls"].toInt(), 1);
    }

    void fetchAndTheExamplesPassOnBothServers() {
        const ops::Arguments fetch{
            "sh", "-c",
            R"(exec "$0" fetch "$HERDLOCK_KEY" --ttl "$HERDLOCK_TTL" -- curl -fsS "$HERDLOCK_LAB_ORIGIN")",
            HERDLOCKCTL};
        std::vector<std::future<Ran>> runs;
        for (const QString backend : {"redis", "memcached"}) {
            for (const ops::Arguments& client :
                 {fetch, example("guarded_" + backend + ".php"), example("guarded_" + backend + ".py")}) {
                runs.push_back(grading({"--backend", backend}, client));
            }
        }
        for (auto& run : runs) {
            const Ran ran = run.get();
            QVERIFY2(ran.code == 0, ran.output + ran.errors.toUtf8());
            QCOMPARE(ran.objects().size(), 7);
        }
    }

    void theStartersStampede() {
        for (const QString backend : {"redis", "memcached"}) {
            for (const char* suffix : {".php", ".py"}) {
                const Ran ran =
                    grading({"--backend", backend, "--scenario", "cold"}, example("naive_" + backend + suffix))
                        .get();
                QCOMPARE(failuresIn(ran), QStringList("cold"));
                QCOMPARE(ran.objects().front()["origin_calls"].toInt(), 3);
            }
        }
    }

    void aCommandThatIsNoClientPassesNothing() {
        const Ran ran = grading({}, {"false"}).get();
        VERIFY_MENTIONS(ran.output, "check the command itself");
        QCOMPARE(failuresIn(ran).size(), 7);
        QCOMPARE(childrenOf(QCoreApplication::applicationPid()).size(), 0);
    }

    void itCannotBeAimedAtAServer() {
        const TestCache users(Topology::Redis);
        const Ctl ctl(users);
        VERIFY_ENDS(ctl({"grade", "--url", users.address()}, {"true"}), 2, "only on private servers");
        VERIFY_ENDS(ctl({"grade", "--scenario", "warm"}, {"true"}), 2, "'warm' is not a scenario");
        const Ran ran =
            ctl({"grade", "--scenario", "cold"},
                {"sh", "-c", R"(exec "$0" fetch "$HERDLOCK_KEY" -- curl -fsS "$HERDLOCK_LAB_ORIGIN")",
                 HERDLOCKCTL});
        QCOMPARE(ran.code, 0);
        QCOMPARE(ctl({"keys", "--json"}).output, "");
    }
};

HERDLOCK_TEST(GradeTest)

} // namespace herdlock::test

#include "grade_test.moc"
