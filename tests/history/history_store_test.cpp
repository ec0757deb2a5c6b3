#include "monitor/history/history_store.h"
#include "tests/support/manual_clock.h"
#include "tests/support/test_case.h"

#include <QDir>

namespace herdlock::test {

class HistoryStoreTest : public QObject {
    Q_OBJECT

    struct Scene {
        Scene() { health.add(ServerInfo{{{"cache:6379", NodeStats()}}}, std::nullopt, clock); }

        void record(const ops::Recording& recording, qint64 recorder = 1,
                    const std::vector<ops::Finding>& findings = {}) const {
            must(store.record(recording, {findings, health, databases, profile.url, masks, clock.wallNow()},
                              {recorder, 15s}));
        }
        [[nodiscard]] ops::History read(Millis from, Millis until = {}) const {
            return must(store.read({{clock.wallNow() - from, clock.wallNow() - until}}, clock.wallNow()));
        }
        [[nodiscard]] QString file() const {
            return QDir(home.histories()).entryInfoList({"*.sqlite"}).at(0).filePath();
        }

        /// With a look each minute, at 100 commands a second.
        void watchFor(Millis time) {
            ops::Recording recording{.watched = {{clock.wallNow(), clock.wallNow() + time}}};
            for (Millis passed{}; passed < time; passed += 1min) {
                clock.advance(1min);
                recording.samples.push_back(
                    {.start = clock.wallNow(), .delta = {{.commands = 6000}, 1min}, .memory = 7});
            }
            record(recording);
            must(store.prune(clock.wallNow()));
        }

        QTemporaryDir folder;
        ManualClock clock;
        ops::Home home = ops::Home::under(folder.path());
        ops::Profile profile{.name = "shop", .url = must(Url::parse("redis://cache"))};
        ops::HistoryStore store{home, profile};
        ops::HealthHistory health{profile.url};
        ops::DatabaseSnapshots databases{{0, {.sweep = ops::FinishedSweep{ScanSummary(), {}}}}};
        ops::Masks masks;
    };

    static bool hasOnlyRate(const ops::Series& series, double rate) {
        return !series.samples.empty() &&
               std::ranges::all_of(series.samples, [&](const ops::HealthSample& sample) {
                   return sample.delta.perSecond(&Totals::commands) == rate && sample.memory == 7U;
               });
    }

private slots:
    void stepsAreFineForADayAndCoarseForThirty() {
        Scene scene;
        scene.watchFor(1h);
        must(scene.store.addNote(scene.clock.wallNow(), "ada@desk", "deployed 4.2"));
        QCOMPARE(scene.read(10min).series.step, 2s);
        QVERIFY(hasOnlyRate(scene.read(10min).series, 100));

        scene.clock.advance(29 * 24h);
        scene.watchFor(1h);
        const ops::Series then = scene.read(29 * 24h + 70min, 29 * 24h + 60min).series;
        QCOMPARE(then.step, 1min);
        QVERIFY(hasOnlyRate(then, 100));
        const ops::Series month = scene.read(29 * 24h + 2h).series;
        QVERIFY(hasOnlyRate(month, 100));
        QCOMPARE(month.gaps.size(), 1U);
        QCOMPARE(month.gaps[0].span.length(), 29 * 24h);

        scene.clock.advance(48h);
        scene.watchFor(1h);
        const ops::History gone = scene.read(40 * 24h, 30 * 24h + 4h);
        QCOMPARE(gone.series.samples.size(), 0U);
        QCOMPARE(gone.remarks.at(0).message, "deployed 4.2");
    }

    void aSecondRecorderDoesNotDoubleARate() {
        const Scene scene;
        const ops::Recording look{
            {{.start = scene.clock.wallNow(), .delta = {{.commands = 100}, 1s}, .memory = 7}}};
        scene.record(look, 1);
        scene.record(look, 2);
        for (const Millis span : std::initializer_list<Millis>{5min, 24h, 30 * 24h}) {
            QVERIFY(hasOnlyRate(scene.read(span).series, 100));
        }
    }

    void aFindingStaysOpenWhileAnyRunningProgramReportsIt() {
        Scene scene;
        const std::vector findings{
            ops::Finding::of(ops::Finding::Code::SpareDown, QString("It is down."), {"spare"})};
        scene.record({.episodes = {ops::Episode::outlineOf(findings[0], scene.clock.wallNow())}}, 1, findings);
        scene.clock.advance(14s);
        scene.record({}, 2);
        QVERIFY(!scene.read(1h).episodes.at(0).resolved);
        // The first has been killed.
        scene.clock.advance(2s);
        scene.record({}, 2);
        QCOMPARE(scene.read(1h).episodes.at(0).resolved, scene.clock.wallNow());
    }

    void holdTimesStayRightWhenLocksAreMerged() {
        Scene scene;
        for (int batch = 0; batch < 400; ++batch) {
            scene.clock.advance(5s);
            ops::Recording recording;
            // Some batches are large enough to be merged at once.
            for (int lock = 0; lock < (batch % 20 == 0 ? 1000 : 200); ++lock) {
                recording.locks.push_back({.title = "lock:p:" + QString::number(lock),
                                           .family = "lock:p:*",
                                           .ended = scene.clock.wallNow(),
                                           .held = 10ms * (1 + lock % 200),
                                           .heldIsExact = true});
            }
            scene.record(recording);
        }
        must(scene.store.prune(scene.clock.wallNow()));
        const ops::FamilyHoldTimes holds = scene.read(1h).holdTimes.at(0);
        QCOMPARE(holds.times.count, 96'000U);
        QVERIFY(holds.times.median >= 1000ms && holds.times.median <= 1100ms);
        QVERIFY(holds.times.p99 >= 1980ms);
        QCOMPARE(holds.times.longest, 2s);
        QVERIFY(holds.areExact);
        must(ops::Database(scene.file(), {"-"}).read([](const ops::Database::Transaction& file) {
            return file.value("SELECT count(*) FROM locks").toInt() <= 30'000
                       ? Result<void>()
                       : failure(ErrorCode::TooBig, "not merged");
        }));
    }

    void theOldestFindingsGoWhenTheFileIsFull() {
        Scene scene;
        for (int batch = 0; batch < 60; ++batch) {
            scene.clock.advance(1h);
            const WallTime now = scene.clock.wallNow();
            scene.record({.episodes = {{.topic = "t",
                                        .message = QString(1'000'000, 'x'),
                                        .opened = now,
                                        .lastSeen = now,
                                        .resolved = now}}});
            must(scene.store.prune(now));
        }
        QVERIFY(QFileInfo(scene.file()).size() < 50'000'000);
        QCOMPARE(scene.read(30min).episodes.size(), 1U);
        QCOMPARE(scene.read(100h, 55h).episodes.size(), 0U);
    }

    void aFileOfANewerReleaseIsLeftAsItIs() {
        Scene scene;
        scene.watchFor(1min);
        must(ops::Database(scene.file(), {"-", "SELECT 1"}).write([](const auto&) { return Result<void>(); }));
        const QByteArray before = readFile(scene.file());
        VERIFY_MENTIONS(messageOf(scene.store.addNote({}, {}, "note")), "newer Herdlock");
        VERIFY_MENTIONS(messageOf(scene.store.read({}, {})), "newer Herdlock");
        QVERIFY(readFile(scene.file()) == before);
    }

    void aHistoryIsTheSameAfterItsWayOverTheWire() {
        Scene scene;
        scene.watchFor(10min);
        const WallTime now = scene.clock.wallNow();
        scene.record({.samples = {{.start = now,
                                   .roundTrip = 300us,
                                   .locks = ops::VerdictCounts{1, 2, 3, 4, 5},
                                   .broken = true}},
                      .locks = {{.title = "lock:a", .family = "lock:a", .ended = now, .held = 3s}},
                      .episodes = {{.topic = "t",
                                    .database = 3,
                                    .subjects = {"a\nb"},
                                    .evidence = {"seen"},
                                    .opened = now,
                                    .lastSeen = now}}});
        must(scene.store.addNote(now, "ada@desk", "deployed"));
        const QByteArray lines = scene.read(1h).lines();
        for (const char* part :
             {"\"gap\"", "\"hold_times\"", "\"remark\"", "\"database\":3", "300,1,2,3,4,5"}) {
            VERIFY_MENTIONS(lines, part);
        }
        QCOMPARE(must(ops::History::fromLines(lines)).lines(), lines);
        VERIFY_MENTIONS(messageOf(ops::History::fromLines("<html>")), "not a history");
        VERIFY_MENTIONS(messageOf(ops::History::fromLines(lines.chopped(9))), "is not JSON");
    }
};

HERDLOCK_TEST(HistoryStoreTest)

} // namespace herdlock::test

#include "history_store_test.moc"
