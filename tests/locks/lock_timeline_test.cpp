#include "diagnosis/locks/instance_record.h"
#include "tests/support/test_case.h"

#include <QRandomGenerator>

namespace herdlock::test {

/// Replays what a Redis showed of one job lock, which is declared to be held for a minute at most.
class LockTimelineTest : public QObject {
    Q_OBJECT

    using Value = ops::LockIdentity::Value;
    using Watched = ops::Watched;

    struct Reading {
        Millis at;
        QString value = "a";
        std::optional<Millis> expiry{};
        Watched watched = Watched::No;
        bool isNewRun = false;
        bool hasStamp = true; ///< Before version 7, Redis tells only the time that is left.
    };

    static ops::LockReport reportOf(const Reading& reading, Value valueTells) {
        const auto& expiry = reading.expiry;
        return {.evidence = {.identity = {.kind = ops::LockKind::Job,
                                          .declared = ops::DeclaredTime{1min},
                                          .usual = 1min,
                                          .valueTells = valueTells,
                                          .hasToken = valueTells != Value::Constant,
                                          .digest = reading.value,
                                          .stamp = expiry && reading.hasStamp
                                                       ? std::optional(reading.value +
                                                                       QString::number(expiry->count()))
                                                       : std::nullopt},
                             .now = WallTime(1000h) + reading.at,
                             .ttl = expiry ? Ttl(*expiry - reading.at) : std::nullopt},
                .seen = Instant(1h) + reading.at};
    }

    static std::vector<ops::LockReport> replay(Value valueTells, const std::vector<Reading>& readings) {
        std::vector<ops::LockReport> reports;
        ops::InstanceRecord record(reportOf(readings.front(), valueTells));
        for (const Reading& reading : readings) {
            ops::LockReport& lock = reports.emplace_back(reportOf(reading, valueTells));
            if (reading.isNewRun) {
                record = ops::InstanceRecord(record.firstSeenRecord(), lock);
            }
            record.update(lock, {.watched = reading.watched, .stampIsExpiry = true});
        }
        return reports;
    }

    static QString verdictsOf(Value valueTells, const std::vector<Reading>& readings) {
        QStringList verdicts;
        for (const ops::LockReport& lock : replay(valueTells, readings)) {
            verdicts += nameOf(lock.verdict());
        }
        return verdicts.join(' ');
    }

private slots:
    void aTokenAgesFromRunToRunAndItsSuccessorStartsYoung() {
        QCOMPARE(verdictsOf(Value::Taking, {{0s}, {.at = 61s, .isNewRun = true}, {62s, "b"}, {123s, "b"}}),
                 "suspect stale active stale");
    }

    void aConstantIsOnlyPresentAtEveryCheckUntilItIsWatched() {
        const auto locks = replay(Value::Constant, {{0s, "1", {}, Watched::FromNowOn},
                                                    {10min, "1", {}, Watched::FromNowOn, true},
                                                    {10min + 45s, "1", {}, Watched::Unwritten},
                                                    {11min + 1s, "1", {}, Watched::Unwritten}});
        QCOMPARE(locks[1].verdict(), ops::Verdict::Suspect);
        QCOMPARE(locks[1].evidence.age(), 10min);
        VERIFY_MENTIONS(locks[1].reasons().join(' '), "present at every check since");
        QCOMPARE(timeToSettle(locks[2].evidence), 15s);
        QCOMPARE(locks[3].verdict(), ops::Verdict::Stale);
    }

    void aConstantThatIsNotWatchedIsNeverStale() {
        QCOMPARE(verdictsOf(Value::Constant, {{0s, "1"}, {1h, "1"}, {2h, "1"}}), "suspect suspect suspect");
    }

    void aWorkersFixedIdIsToldApartByItsExpiryOrAWatch() {
        QCOMPARE(verdictsOf(Value::Holder, {{0s, "a", 1h}, {2min, "a", 61min}, {4min, "a", 63min}}),
                 "active active active");
        QCOMPARE(verdictsOf(Value::Holder, {{0s, "a", {}, Watched::FromNowOn},
                                            {2min, "a", {}, Watched::Written},
                                            {4min, "a", {}, Watched::Unwritten}}),
                 "suspect active stale");
        QCOMPARE(verdictsOf(Value::Holder, {{0s}, {.at = 1h, .isNewRun = true}}), "suspect suspect");
    }

    void aTokenThatWasSeenToBeTakenAgainVouchesForNothing() {
        QCOMPARE(verdictsOf(Value::Taking, {{0s, "a", {}, Watched::FromNowOn},
                                            {1s, "a", {}, Watched::Written},
                                            {.at = 1h, .isNewRun = true}}),
                 "suspect active suspect");
    }

    void withoutAStampAShorterLeaseIsAnotherTaking() {
        QCOMPARE(verdictsOf(Value::Constant, {{.at = 0s, .expiry = 1h, .hasStamp = false},
                                              {.at = 2min, .expiry = 10min, .hasStamp = false},
                                              {.at = 4min, .expiry = 10min, .hasStamp = false}}),
                 "active active stale");
    }

    void aLongPauseBetweenRunsIsNotTakenForTheRhythmOfRenewals() {
        QCOMPARE(verdictsOf(Value::Holder, {{0s, "a", 24h},
                                            {.at = 12h, .expiry = 36h, .isNewRun = true},
                                            {.at = 12h + 5min, .expiry = 36h, .isNewRun = true}}),
                 "active active stale");
    }

    // As node-redlock does it.
    void aRenewalJustBeforeTheExpiryKeepsALockActiveAndItsAge() {
        const auto locks = replay(Value::Taking, {{0s, "a", 50s},
                                                  {49s, "a", 50s},
                                                  {50s, "a", 99500ms},
                                                  {.at = 99s, .expiry = 99500ms, .isNewRun = true},
                                                  {.at = 1h, .expiry = 1h + 20s, .isNewRun = true}});
        QVERIFY(std::ranges::all_of(locks,
                                    [](const auto& lock) { return lock.verdict() == ops::Verdict::Active; }));
        QCOMPARE(locks.back().evidence.age(), 1h);
    }

    void noLockThatIsWrittenWithinItsDeclaredTimeIsEverStale() {
        QRandomGenerator random(13);
        const auto upTo = [&](int most) { return random.bounded(most + 1); };
        for (int round = 0; round < 2000; ++round) {
            const auto valueTells = static_cast<Value>(upTo(2));
            const bool expires = upTo(1) == 0;
            std::vector<Reading> readings;
            Millis written{};
            Millis nextWrite{};
            int takings = 0;
            for (Millis at{}; readings.size() < 30; at += Millis(upTo(upTo(3) == 0 ? 200'000 : 5000))) {
                const int before = takings;
                for (; nextWrite <= at; ++takings) {
                    written = std::exchange(nextWrite, nextWrite + 1s + Millis(upTo(58'000)));
                }
                const bool isNewRun = upTo(5) == 0;
                const Watched sinceLast = takings == before ? Watched::Unwritten : Watched::Written;
                const Watched watched = isNewRun || readings.empty() ? Watched::FromNowOn : sinceLast;
                readings.push_back({at, QString::number(valueTells == Value::Taking ? takings : 1),
                                    expires ? std::optional(written + 1h) : std::nullopt,
                                    expires ? Watched::No : watched, isNewRun});
            }
            QVERIFY2(!verdictsOf(valueTells, readings).contains("stale"), qPrintable(QString::number(round)));
        }
    }
};

HERDLOCK_TEST(LockTimelineTest)

} // namespace herdlock::test

#include "lock_timeline_test.moc"
