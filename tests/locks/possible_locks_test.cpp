#include "tests/support/ctl.h"
#include "tests/support/operator_test.h"

namespace herdlock::test {

/// Keys that only look like locks.
class PossibleLocksTest : public OperatorTest {
    Q_OBJECT

    using Depth = ops::LockTracker::Depth;
    static constexpr const char* cart = "3f2b8c1e-9d4a-4c6b-8e7f-0a1b2c3d4e5f";

    std::vector<std::string> plantData() {
        std::vector<std::string> names;
        for (const auto& [name, value, ttl] : std::initializer_list<std::tuple<std::string, std::string, Ttl>>{
                 {"lock:user:42", "1", 15min},
                 {"account:lock:42", "1", {}},
                 {"login:locked:ada", "locked", 15min},
                 {"lock:ban:7", R"({"by":"moderator","reason":"spam"})", {}},
                 {"user:7:lock", R"({"until":null})", {}},
                 {"lock:seat:A12", cart, 10min},
                 {"seat:B7:lock", cart, 10min},
                 {"lock:webhook:evt_1OaB", "1", 24h},
                 {"webhook:evt_1OaB", "9f86d081884c7d659a2feaa0c55ad015", 24h},
                 {"lock:price:sku-1", "19.99", {}},
                 {"price_lock:EURUSD", "1.0842", 30min},
                 {"lock:checkout", "off", {}},
                 {"feature:screen_lock", "1", {}},
                 {"door:lock", "", {}}}) {
            cache().put(names.emplace_back(name), value, ttl);
        }
        if (cache().isRedis()) {
            for (const char* name : {"cart:42", "lock:cart:42"}) {
                cache().redis({"HSET", names.emplace_back(name), cart, "1"});
            }
        }
        return names;
    }

    bool exists(const std::string& key) { return must(cache().inspector().head(key, 1)).has_value(); }

private slots:
    void lockOutsThatExpireTogetherAreNoCliff() {
        const Ctl ctl(cache());
        cache().fill("account:locked:", 300, "1", 900s);
        cache().fill("ban:", 300, "1", 900s);
        QCOMPARE(ctl({"check", "--observe", "0"}).code, 1);
        QCOMPARE(ctl({"conventions", "add", "bans", "--pattern", "ban:*", "--kind", "data"}).code, 0);
        QCOMPARE(ctl({"check", "--observe", "0"}).code, 0);
    }

    void dataIsNeverStaleNorAFindingNorReleasedWithoutForce() {
        plantData();
        const auto listed = sweptLocks(Depth::AlsoByValue);
        QVERIFY(listed.size() >= 14);
        for (const ops::LockReport& first : listed) {
            const ops::LockReport lock = watchFor(48h, first.name);
            QCOMPARE(lock.title + " " + nameOf(lock.identity().kind), lock.title + " possible");
            QCOMPARE(lock.title + " " + release({lock}).name(), lock.title + " needs-force");
            QCOMPARE(lockFindings(), QStringList());
        }
    }

    void dataChangesNoExitCodeAndNoReleaseRemovesIt() {
        const auto names = plantData();
        const Ctl ctl(cache());
        QStringList release{"release", "--yes", "--observe", "50ms"};
        std::ranges::transform(names, std::back_inserter(release), QString::fromStdString);
        for (int run = 0; run < 2; ++run) {
            const Ran check = ctl({"check", "--deep", "--observe", "50ms"});
            QVERIFY2(check.code == 0, check.output);
            QCOMPARE(ctl(release).code, 3);
        }
        QVERIFY(std::ranges::all_of(names, std::bind_front(&PossibleLocksTest::exists, this)));
    }

    void aWordForALockCountsOnlyAsAWholePartOfTheNameAndWithAShortValue() {
        for (const char* name : {"clock:1", "block:1", "user:7:unlocked", "deadlock:1", "lockers:1",
                                 "import_lock", "Mutex.export", "syncLock", "redlock/a", "locks-7"}) {
            cache().put(name, "1");
        }
        cache().put("door:lock", std::string(300, 'x'));
        QCOMPARE(listLocks().replaceInStrings(QRegularExpression(" .*"), "").join(' '),
                 "Mutex.export import_lock locks-7 redlock/a syncLock");
    }

    void oneWithoutExpiryWhoseKeyIsNotCachedIsAWarningThatOmitsItsValue() {
        cache().put("lock:hot", "web-07.example.com:2210", std::nullopt);
        QCOMPARE(sweptLocks().at(0).holderText(), "web-07.example.com pid 2210");
        QCOMPARE(
            lockFindings(),
            QStringList(
                "warning lock-without-expiry lock:hot may be a stuck lock: it has no expiry, and hot is not cached."));
        cache().put("hot", "v");
        QCOMPARE(lockFindings(), QStringList());
    }

    void aCrowdIsOneFamilyThatCostsFewReadsAndHidesNoLock() {
        const auto reads = [this] {
            return cache().isRedis() ? cache().figure("keyspace_hits") : cache().figure("cmd_get");
        };
        cache().fill("lock:user:", 100'000, "1", 15min);
        cache().put("lock:hot", "1", std::nullopt);
        cache().put("lock:import", "q83vEjRWeJCrze8SNFZ4kKvN");
        cache().put("users~lock", "");
        cache().plantLock("lock:report", 10min);
        const qint64 before = reads();
        const auto locks = sweptLocks();
        QCOMPARE_LT(reads() - before, 3000);

        QStringList rows;
        for (const ops::LockReport& lock : locks) {
            rows += lock.family ? QString("%1 %2").arg(lock.family->title).arg(lock.family->locks) : lock.title;
        }
        QCOMPARE(rows.removeDuplicates(), 19);
        QCOMPARE(rows,
                 (QStringList{"lock:report", "lock:hot", "lock:import", "users~lock", "lock:user:* 100000"}));
        VERIFY_MENTIONS(session().locks().poll().coverage.omissions(cache().url()).front(),
                        QRegularExpression("99,?800 keys of families"));
    }

    void eachRunSamplesOtherKeysOfACrowd() {
        cache().fill("lock:user:", 5000, "1", 15min);
        const QStringList first = listLocks();
        QFile::remove(home().firstSeenFile());
        clock().advance(1001ms);
        reopen({});
        QVERIFY(!first.empty() && listLocks() != first);
    }

    void aUuidWithDashesMayBeAWorkersFixedId() {
        using Value = ops::LockIdentity::Value;
        // Version 1 counts tenths of a microsecond since 1582.
        const QString ticks =
            QString::number((clock().wallNow().time_since_epoch().count() + 12'219'292'800'000) * 10'000, 16);
        QString id = ticks.right(8) + "-" + ticks.mid(3, 4) + "-1" + ticks.left(3) + "-8000-0242ac110002";
        saveConvention("jobs", "kind = 'job'\npattern = 'running:*'");
        cache().put("running:worker", id.toStdString());
        cache().put("running:token", id.remove('-').toStdString());
        QVERIFY(look("running:worker").identity().takenAt);
        QCOMPARE(look("running:worker").identity().valueTells, Value::Holder);
        QCOMPARE(look("running:token").identity().valueTells, Value::Taking);
    }

    void aFamilyThatIsDeclaredDataIsNeitherListedNorRead() {
        saveConvention("lock-outs", "kind = 'data'\npattern = 'lock:user:*'");
        declareRebuildLocks();
        cache().fill("lock:user:", 5000, "1");
        cache().put("lock:hot", "1");
        const std::int64_t sent = session().inspector().load().commands;
        QCOMPARE(listLocks(), QStringList("lock:hot values hot"));
        QCOMPARE_LT(session().inspector().load().commands - sent, 100);
        QVERIFY(!session().locks().poll().locks.at(0).isOnlyPossible());
    }

    void aFamilyThatIsDeclaredToBeLocksIsListedWhole() {
        saveConvention("jobs", "kind = 'job'\npattern = 'running:*'");
        cache().fill("running:", 3000, "yes");
        QCOMPARE(sweptLocks().size(), 3000U);
    }
};

HERDLOCK_TEST(PossibleLocksTest)

} // namespace herdlock::test

#include "possible_locks_test.moc"
