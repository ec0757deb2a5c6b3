#include "diagnosis/health/alarm.h"
#include "diagnosis/health/examination.h"
#include "diagnosis/health/finding_text.h"
#include "diagnosis/health/open_findings.h"
#include "tests/support/manual_clock.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class FindingsTest : public QObject {
    Q_OBJECT

    /// A node that is looked at once a second.
    struct Scene {
        void pass(int seconds, const Totals& eachSecond = {}) {
            for (; seconds > 0; --seconds) {
                clock.advance(1s);
                uptime += 1s;
                for (const auto total :
                     {&Totals::hits, &Totals::misses, &Totals::evictions, &Totals::expiries}) {
                    totals.*total += eachSecond.*total;
                }
                history.add(ServerInfo{{{"cache:6379", NodeStats{.roundTrip = roundTrip,
                                                                 .uptime = uptime,
                                                                 .totals = totals,
                                                                 .memory = memory,
                                                                 .memoryLimit = 1000,
                                                                 .keys = keys,
                                                                 .evicts = evicts,
                                                                 .keysByDatabase = {{0, keys}},
                                                                 .lifetime = {.flushes = flushes}}}}},
                            std::nullopt, clock);
            }
        }

        void addLock(const std::string& name, ops::Verdict verdict, bool blocking, Ttl ttl) {
            const bool isSlow = verdict == ops::Verdict::Suspect && blocking;
            locks.locks.push_back(
                {.name = name,
                 .title = ops::displayText(name),
                 .evidence = {.identity = {.kind = ops::LockKind::Rebuild}, .ttl = ttl},
                 .judgement = {verdict, blocking, std::vector(isSlow ? 1 : 0, ops::Reason::SlowRebuild)}});
        }

        [[nodiscard]] std::vector<ops::Finding> findings() const {
            const ops::DatabaseSnapshots databases{
                {0, {std::make_shared<ops::LockIndex>(locks), locks.unreadable}}};
            return ops::findingsOf({history, databases, clock.now()});
        }

        [[nodiscard]] QString found() const {
            QStringList lines;
            for (const ops::Finding& finding : findings()) {
                lines +=
                    (nameOf(finding.severity) + " " + nameOf(finding.kind) + " " + finding.subjects.join('+'))
                        .trimmed();
            }
            return lines.join(", ");
        }

        [[nodiscard]] double highestRate() const {
            double highest = 0;
            for (const ops::HealthSample& sample : history.samples(0)) {
                highest = std::max(highest, sample.delta.perSecond(&Totals::hits).value_or(0));
            }
            return highest;
        }

        ManualClock clock;
        ops::HealthHistory history{Url{.endpoints = {{"cache", 6379}}}};
        ops::LockSnapshot locks;
        std::chrono::seconds uptime = 1h;
        Totals totals;
        std::uint64_t keys = 5000;
        Evicts evicts = Evicts::AnyKey;
        std::uint64_t memory = 100;
        std::chrono::microseconds roundTrip = 1ms;
        std::optional<std::int64_t> flushes = 0;
    };

private slots:
    void anOutageAResetOrASleepIsAGapAndNoSpike() {
        const std::array<std::function<void(Scene&)>, 3> breaks{
            [](Scene& scene) {
                scene.history.add(failure(ErrorCode::Unreachable, std::string("gone")), std::nullopt,
                                  scene.clock);
                scene.totals.hits += 1'000'000;
            },
            [](Scene& scene) { scene.totals.hits = 0; },
            [](Scene& scene) {
                scene.uptime += 8h;
                scene.totals.hits += 1'000'000;
            }};
        for (const auto& happen : breaks) {
            Scene scene;
            scene.pass(10, {.hits = 100});
            happen(scene);
            scene.pass(10, {.hits = 100});
            QCOMPARE(scene.highestRate(), 100.0);
            for (std::size_t range = 0; range < ops::HealthHistory::ranges.size(); ++range) {
                QVERIFY(std::ranges::any_of(scene.history.samples(range), &ops::HealthSample::broken));
            }
        }
    }

    void theHistoryIsBounded() {
        Scene scene;
        for (int look = 0; look < 3000; ++look) {
            scene.clock.advance(59s);
            scene.uptime += 59s;
            scene.pass(1);
        }
        QCOMPARE(scene.history.samples(1).size(), 61U);
        QVERIFY(scene.history.samples(0).size() <= 6);
    }

    void locksComeWorstFirstAndManyShareAFinding() {
        using enum ops::Verdict;
        Scene scene;
        scene.pass(1);
        scene.addLock("fine", Active, true, 10s);
        QCOMPARE(scene.found(), "");
        scene.addLock("eternal", Suspect, false, std::nullopt);
        scene.addLock("slow", Suspect, true, 10s);
        scene.addLock("stale", Stale, false, 10s);
        scene.addLock("a", Stale, true, 10s);
        scene.addLock("b", Stale, true, 10s);
        const QString rest =
            "warning stale-lock stale, warning blocking-lock slow, notice lock-without-expiry eternal";
        QCOMPARE(scene.found(), "critical stale-lock a, critical stale-lock b, " + rest);
        scene.addLock("c", Stale, true, 10s);
        scene.addLock("d", Stale, true, 10s);
        QCOMPARE(scene.found(), "critical stale-lock a+b+c+d, " + rest);
    }

    void locksThatCouldNotBeReadMakeItUnknown() {
        Scene scene;
        scene.pass(1);
        scene.locks.unreadable = {{ErrorCode::ServerFault, "BUSY"}};
        QCOMPARE(scene.found(), "unknown unseen");
        VERIFY_MENTIONS(textOf(scene.findings().at(0)).sentence, "Some locks cannot be seen");
    }

    void aCollapseIsAFallAndNotJustALowRate() {
        Scene scene;
        scene.pass(200, {.hits = 20, .misses = 80});
        QCOMPARE(scene.found(), "");
        scene.pass(1300, {.hits = 95, .misses = 5});
        QCOMPARE(scene.found(), "");
        scene.pass(25, {.hits = 20, .misses = 80});
        QCOMPARE(textOf(scene.findings().at(0)).sentence, "The hit rate has fallen from 95% to 20%.");
        scene.pass(25, {.misses = 1});
        QCOMPARE(scene.found(), "");
    }

    void aRestartWarnsUntilTheKeysAreBack() {
        Scene scene;
        const auto restartWith = [&](std::uint64_t keys) {
            scene.history.add(failure(ErrorCode::Unreachable, std::string("gone")), std::nullopt, scene.clock);
            scene.uptime = 0s;
            scene.keys = keys;
            scene.pass(30);
        };
        scene.pass(1);
        restartWith(5000);
        QCOMPARE(scene.found(), "");
        scene.pass(10);
        restartWith(7);
        scene.pass(10);
        restartWith(12);
        QCOMPARE(scene.found(), "warning keys-lost cache:6379");
        VERIFY_MENTIONS(textOf(scene.findings().at(0)).sentence,
                        QRegularExpression("restarted 30 s ago. Database 0 has 12 keys, down from 5,?000\\."));
        scene.keys = 2500;
        scene.pass(1);
        QCOMPARE(scene.found(), "");
        scene.keys = 200;
        scene.pass(1);
        QCOMPARE(scene.found(), "");
        restartWith(12);
        QCOMPARE(scene.found(), "warning keys-lost cache:6379");
        scene.pass(900);
        QCOMPARE(scene.found(), "");
    }

    void aNodeThatIsDownGetsTheAdviceOfItsDeployment() {
        for (const auto& [topology, advice] : {std::pair(Deployment::Plain, "warm its hot keys"),
                                               {Deployment::Sentinel, "The Sentinels promote a replica"}}) {
            Scene scene;
            scene.history.add(ServerInfo{{{"cache:6379", NodeStats()}}, topology}, std::nullopt, scene.clock);
            scene.history.add(failure(ErrorCode::Unreachable, std::string("gone")), std::nullopt, scene.clock);
            VERIFY_MENTIONS(textOf(scene.findings().at(0)).advice, advice);
        }
    }

    void keysThatExpireOrAreDeletedAreNotLost() {
        Scene counting;
        counting.pass(1);
        counting.keys = 10;
        counting.pass(1);
        QCOMPARE(counting.found(), "");
        for (const auto& [expired, found] : {std::pair(4990, ""), {0, "warning keys-lost cache:6379"}}) {
            Scene scene;
            scene.flushes.reset();
            scene.pass(1);
            scene.keys = 10;
            scene.pass(1, {.expiries = expired});
            QCOMPARE(scene.found(), found);
        }
    }

    void keysThatExpireWhileAnotherDatabaseIsFlushedAreNotLost() {
        Scene scene;
        scene.pass(1);
        scene.flushes = 1;
        scene.keys = 0;
        scene.pass(1, {.expiries = 5000});
        QCOMPARE(scene.found(), "");
    }

    void aFlushThatIsCountedBeforeItsKeysGoIsStillOne() {
        Scene scene;
        scene.pass(1);
        scene.flushes = 1;
        scene.pass(1);
        scene.keys = 0;
        scene.pass(1);
        QCOMPARE(scene.findings().at(0).code, ops::Finding::Code::Flushed);
    }

    void theTimeLeftFollowsTheLastMinutes() {
        Scene scene;
        scene.evicts = Evicts::Nothing;
        scene.memory = 901;
        scene.pass(1200);
        VERIFY_MENTIONS(textOf(scene.findings().at(0)).sentence, "No growth was seen");
        for (int minute = 0; minute < 10; ++minute) {
            scene.memory += 3;
            scene.pass(60);
        }
        VERIFY_MENTIONS(textOf(scene.findings().at(0)).sentence, QRegularExpression("full in 2[0-9] min"));
    }

    void aDistantServerIsNotSlowButOneThatStallsIs() {
        Scene scene;
        scene.roundTrip = 400ms;
        scene.pass(10);
        scene.roundTrip = 900ms;
        scene.pass(2);
        QCOMPARE(scene.found(), "");
        scene.pass(1);
        QCOMPARE(scene.found(), "warning slow-commands cache:6379");
        scene.roundTrip = 400ms;
        scene.pass(61);
        QCOMPARE(scene.found(), "");
    }

    void aFigureThatWaversAroundItsLimitIsOneFinding() {
        Scene scene;
        ops::OpenFindings open;
        scene.evicts = Evicts::Nothing;
        const auto after = [&](int seconds, std::uint64_t memory) {
            scene.memory = memory;
            scene.pass(seconds);
            return open.update(scene.findings(), scene.clock.wallNow());
        };
        const WallTime start = after(1, 910).at(0).since;
        for (int wave = 0; wave < 5; ++wave) {
            VERIFY_MENTIONS(textOf(after(30, 890).at(0)).sentence, "Until ");
            QCOMPARE(after(1, 910).at(0).since, start);
        }
        QCOMPARE(after(59, 890).size(), 1U);
        QCOMPARE(after(1, 890).size(), 0U);
    }

    void evictionsWarnOnlyWhenTheySurge() {
        Scene scene;
        scene.evicts = Evicts::KeysWithExpiry;
        scene.pass(700);
        for (int minute = 0; minute < 25; ++minute) {
            scene.pass(60, {.evictions = 100});
            QCOMPARE(scene.found(), "notice evictions");
        }
        scene.pass(60, {.evictions = 600});
        QCOMPARE(scene.found(), "warning evictions");
        VERIFY_MENTIONS(textOf(scene.findings().at(0)).sentence, "Any lock with an expiry");
        scene.pass(70);
        QCOMPARE(scene.found(), "notice evictions");
        scene.evicts = Evicts::Nothing;
        scene.pass(1);
        QCOMPARE(scene.found(), "");
    }

    void aCriticalFindingIsNewsOnce() {
        Scene scene;
        ops::Alarm alarm;
        const auto news = [&] { return alarm.newsAmong(scene.findings(), scene.clock.now()).size(); };
        scene.addLock("stale", ops::Verdict::Stale, false, 10s);
        QCOMPARE(news(), 0U);
        scene.addLock("a", ops::Verdict::Stale, true, 10s);
        QCOMPARE(news(), 1U);
        scene.clock.advance(1h);
        QCOMPARE(news(), 0U);
        for (const auto& [calm, expected] : {std::pair(1min, 0U), {11min, 1U}}) {
            scene.locks = {};
            scene.clock.advance(calm);
            QCOMPARE(news(), 0U);
            scene.addLock("a", ops::Verdict::Stale, true, 10s);
            QCOMPARE(news(), expected);
        }
    }
};

HERDLOCK_TEST(FindingsTest)

} // namespace herdlock::test

#include "findings_test.moc"
