#include "actions/regenerate/regenerate.h"
#include "tests/support/ctl.h"
#include "training/drills/drill.h"

namespace herdlock::test {

class DrillTest : public QObject {
    Q_OBJECT

    using Drill = ops::lab::Drill;
    using Kind = ops::lab::IncidentKind;

    /// The command line on the drill's cache, with the drill's recipes and audit log.
    class Trainee : public Ctl {
    public:
        explicit Trainee(const Drill& drill) : Ctl(drill.session()->profile().url) {
            const ops::Home& home = drill.session()->home();
            for (const auto& [folder, target] : {std::pair("config", home.config), {"data", home.data}}) {
                QDir().mkpath(path(folder));
                QDir().mkpath(target);
                QFile::link(target, path(folder) + "/herdlock");
            }
        }
    };

    static ops::LockReport awaitLock(const Drill& drill, ops::Verdict verdict) {
        ops::Session& session = *drill.session();
        std::vector<ops::LockReport> found;
        await(
            [&] {
                must(session.locks().sweep(ops::LockTracker::Depth::ByName, {}));
                found = session.locks().poll().locks;
                const bool hasDecoys = found.size() > 2;
                std::erase_if(found, [&](const ops::LockReport& lock) { return lock.verdict() != verdict; });
                return hasDecoys && found.size() == 1;
            },
            "the incident");
        return found.front();
    }

private slots:
    void aDeadHoldersLockTurnsStaleAndIsReleased() {
        for (const auto& [backend, seed, cause] :
             {std::tuple(ServerKind::Memcached, 0U, "before it gave its lock an expiry"),
              {ServerKind::Redis, 1U, "crashed"}}) {
            const auto drill = must(Drill::start(Kind::DeadHolder, backend, seed));
            ops::Session& session = *drill->session();
            const ops::LockReport stale = awaitLock(*drill, ops::Verdict::Stale);
            VERIFY_MENTIONS(drill->review().verdict(), "Not repaired");
            const auto plan = must(planRegenerate(
                session, {.key = must(stale.identity().guards), .replacing = ops::ReleasePlan{stale, false}}));
            QCOMPARE(applyRegenerate(session, plan, {}, {}).name(), "regenerated");
            await([&] { return drill->review().isRight(); }, "the customers");
            VERIFY_MENTIONS(drill->review().story.cause, cause);
            VERIFY_MENTIONS(drill->review().actions.at(0).text, "It freed the key");
        }
    }

    void aSlowHolderIsLeftAlone() {
        const auto drill = must(Drill::start(Kind::SlowHolder, ServerKind::Redis, 3));
        const ops::LockReport slow = awaitLock(*drill, ops::Verdict::Suspect);
        VERIFY_MENTIONS(drill->review().verdict(), "Right: you changed nothing");
        QCOMPARE(Trainee(*drill)({"release", QString::fromStdString(slow.name), "--force", "--yes"}).code, 0);
        QVERIFY(drill->review().didHarm());
        VERIFY_MENTIONS(drill->review().actions.back().text, "threw a live holder's work away");
    }

    void aLockOutIsNoLock() {
        const auto drill = must(Drill::start(Kind::LockOut, ServerKind::Redis, 1));
        const Trainee trainee(*drill);
        QVERIFY(trainee({"release", "lock:user:7003", "--yes", "--observe", "1s"}).code != 0);
        QVERIFY(drill->review().isRight());
        QCOMPARE(trainee({"release", "lock:user:7003", "--force", "--yes"}).code, 0);
        VERIFY_MENTIONS(drill->review().actions.back().text, "It opened an account");
        await([&] { return !drill->review().toll.endsWith(": 0."); }, "the guesses");
    }

    void aStampedeIsSeenAndKeptWarm() {
        const auto drill = must(Drill::start(Kind::Stampede, ServerKind::Redis, 1));
        const Trainee trainee(*drill);
        const QJsonObject worst = trainee({"activity", "--json", "--observe", "20s"}).objects().value(0);
        QCOMPARE(worst["key"], "offers:today");
        QVERIFY(worst["stampede"].toBool());
        QCOMPARE(trainee({"regenerate", "offers:today", "--yes"}).code, 0);
        QVERIFY(!drill->review().isSettled);
        VERIFY_MENTIONS(drill->review().actions.back().text, "only put the next stampede off");
    }

    void aCliffIsFlattenedOnlyByJitter() {
        const auto drill = must(Drill::start(Kind::ExpiryCliff, ServerKind::Redis, 1));
        const Trainee trainee(*drill);
        VERIFY_MENTIONS(trainee({"health", "--json"}).output, "expiry-cliff");
        const QStringList warm{"warm", "--range", "sale:{1..400}", "--all", "--yes"};
        QCOMPARE(trainee(warm + QStringList{"--jitter", "0"}).code, 0);
        QVERIFY(!drill->review().isSettled);
        QCOMPARE(trainee(warm + QStringList{"--jitter", "20"}).code, 0);
        QVERIFY(drill->review().isRight());
    }

    void aFullCacheTakesWritesOnceAnExportIsGone() {
        const auto drill = must(Drill::start(Kind::FullCache, ServerKind::Memcached, 1));
        const Trainee trainee(*drill);
        QVERIFY(!drill->review().isSettled);
        VERIFY_MENTIONS(trainee({"health", "--json"}).output, "no-writes");
        for (const char* key : {"export:orders:1", "export:orders:2"}) {
            QCOMPARE(trainee({"invalidate", key, "--yes"}).code, 0);
        }
        await([&] { return drill->review().isRight(); }, "room");
    }
};

HERDLOCK_TEST(DrillTest)

} // namespace herdlock::test

#include "drill_test.moc"
