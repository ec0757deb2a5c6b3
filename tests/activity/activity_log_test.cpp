#include "diagnosis/activity/activity_log.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class ActivityLogTest : public QObject {
    Q_OBJECT

    /// Plays Redis's part, with time that is told.
    struct Traffic {
        void change(const std::string& key, Millis after) {
            now += after;
            log.note({KeyEvent::Kind::Touched, key}, now);
        }
        void look(bool isPresent) {
            now += 25ms;
            for (const std::string& key : log.takeChanged(now, 1000)) {
                log.notePresence(key, isPresent, now);
            }
        }
        void burst(const std::string& key, int writes, Millis apart = 2ms, Millis spread = 0ms) {
            change(key, 10s);
            look(false);
            for (int write = 0; write < writes; ++write) {
                change(key, write == 0 ? 800ms : apart + (write % 2 == 0 ? spread : -spread));
            }
            look(true);
        }
        ops::ActivitySnapshot judge(const std::string& value = "<html>") {
            const Head head{.value = {value}, .length = value.size(), .whole = true};
            for (const std::string& key : log.takeBursting(100)) {
                log.noteValue(key, &head, 0);
            }
            log.review(now += 1s, {});
            return log.snapshot(now, {});
        }

        ops::ActivityLog log{false};
        Instant now = Instant() + 24h;
    };

private slots:
    void aBurstAfterAnAbsenceIsCounted() {
        Traffic traffic;
        traffic.burst("hot", 47);
        const auto seen = traffic.judge();
        QCOMPARE(seen.stampedes.size(), 1U);
        QCOMPARE(seen.stampedes[0].burst.writes, 47U);
        QCOMPARE(seen.stampedes[0].burst.missingFor(), 825ms);
        QVERIFY(!seen.stampedes[0].isCritical());
        QCOMPARE(seen.keys.at(0).writes, 47U);
        QCOMPARE(seen.keys.at(0).duplicateRebuilds, 46U);
        traffic.now += ops::Stampede::reportedFor;
        QVERIFY(traffic.judge().stampedes.empty());
    }

    void oneThatLastsIsCritical() {
        Traffic traffic;
        traffic.burst("hot", 60, 200ms, 100ms);
        QVERIFY(traffic.judge().stampedes.at(0).isCritical());
    }

    void aFewRebuildsAreDuplicatesButNoStampede() {
        Traffic traffic;
        traffic.burst("hot", 4);
        const auto seen = traffic.judge();
        QVERIFY(seen.stampedes.empty());
        QCOMPARE(seen.keys.at(0).duplicateRebuilds, 3U);
    }

    void oneRebuildWithoutALockIsUnprotectedButACounterThatComesBackIsNot() {
        using enum ops::FamilyActivity::Protection;
        for (const auto& [key, value, protection] : {std::tuple("page:1", "<html>", Neither),
                                                     {"views:1", "1", NotSeen},
                                                     {"session:1", "<html>", NotSeen}}) {
            Traffic traffic;
            traffic.burst(key, 1);
            QCOMPARE(traffic.judge(value).families.at(0).protection(), protection);
        }
    }

    void writesThatKeepTimeAreOneWriters() {
        Traffic traffic;
        traffic.burst("job:42", 20, 200ms, 5ms);
        const auto seen = traffic.judge();
        QVERIFY(seen.stampedes.empty());
        QCOMPARE(seen.keys.at(0).duplicateRebuilds, 0U);
    }

    void changesAfterARebuildUnderALockMayBeRenewals() {
        Traffic traffic;
        traffic.log.noteLock("catalog", std::nullopt, traffic.now + 10s);
        traffic.burst("catalog", 20);
        const auto seen = traffic.judge();
        QVERIFY(seen.stampedes.empty());
        QCOMPARE(seen.families.at(0).protection(), ops::FamilyActivity::Protection::Locked);
    }

    void aNameTells_data() {
        QTest::addColumn<bool>("isNamed");
        QTest::newRow("laravel_cache_:Zk3v9q2m8x7c4b6n1z5a0s8d7f6Qw2e3r4t5y6u7") << false;
        QTest::newRow("bucket:203.0.113.9") << false;
        QTest::newRow("page:0cc175b9c0f1b6a831c399e269772661") << true;
        QTest::newRow("GetTheMostPopularProductsOfTheWeek") << true;
        QTest::newRow("page:/products/door-lock") << true;
    }
    void aNameTells() {
        QFETCH(const bool, isNamed);
        Traffic traffic;
        traffic.burst(QTest::currentDataTag(), 20);
        QCOMPARE(traffic.judge(std::string(1000, 'x')).stampedes.size(), isNamed ? 1U : 0U);
    }

    void anAbsenceThatALookCameTooLateForIsNoEarlyRefresh() {
        Traffic traffic;
        traffic.change("hot", 1s);
        traffic.look(true);
        traffic.change("hot", 3s);
        traffic.look(true);
        traffic.change("hot", 1ms);
        QCOMPARE(traffic.judge().families.at(0).early, 0U);
    }

    void aNumberIsNoRebuiltValue() {
        for (const char* value : {"17", "-3.5", "i:17;"}) {
            Traffic traffic;
            traffic.burst("hot", 47);
            QVERIFY2(traffic.judge(value).stampedes.empty(), value);
        }
    }

    void writesToAKeyThatIsThereAreNoRebuilds() {
        Traffic traffic;
        traffic.change("state", 1s);
        traffic.look(true);
        traffic.now += 5s;
        for (int write = 0; write < 50; ++write) {
            traffic.change("state", 2ms);
        }
        const auto seen = traffic.judge();
        QVERIFY(seen.stampedes.empty());
        QCOMPARE(seen.keys.at(0).duplicateRebuilds, 0U);
    }

    void aKeyThatIsWrittenAgainWhileItIsThereIsRefreshedEarly() {
        Traffic traffic;
        for (int refresh = 0; refresh < 4; ++refresh) {
            traffic.change("price:1", 20s);
            traffic.look(true);
        }
        QCOMPARE(traffic.judge().families.at(0).protection(), ops::FamilyActivity::Protection::RefreshedEarly);
    }

    void anAbsenceFromBeforeAGapCountsForNothing() {
        Traffic traffic;
        traffic.change("hot", 1s);
        traffic.look(false);
        traffic.log.noteBreak();
        for (int write = 0; write < 47; ++write) {
            traffic.change("hot", 2ms);
        }
        QVERIFY(traffic.judge().stampedes.empty());
    }

    void anyNumberOfKeysIsBoundedAndHidesNoStampede() {
        Traffic traffic;
        traffic.change("hot", 1s);
        traffic.look(false);
        for (std::size_t number = 0; number < 3 * ops::ActivityLog::mostKeys; ++number) {
            traffic.change("import:" + std::to_string(number), 0ms);
            QVERIFY(traffic.log.keysFollowed() <= ops::ActivityLog::mostKeys);
        }
        traffic.look(true);
        for (int write = 0; write < 20; ++write) {
            traffic.change("hot", 2ms);
        }
        const auto seen = traffic.judge();
        QCOMPARE(seen.stampedes.size(), 1U);
        QCOMPARE(seen.keys.size(), ops::ActivitySnapshot::mostKeys);
        QCOMPARE(seen.families.at(1).writes, 3 * ops::ActivityLog::mostKeys);
    }
};

HERDLOCK_TEST(ActivityLogTest)

} // namespace herdlock::test

#include "activity_log_test.moc"
