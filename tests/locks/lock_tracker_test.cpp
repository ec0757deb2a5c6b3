#include "tests/support/operator_test.h"

#include <QCryptographicHash>

namespace herdlock::test {

class LockTrackerTest : public OperatorTest {
    Q_OBJECT

    QString census(ops::LockTracker::Depth depth = ops::LockTracker::Depth::ByName) {
        QStringList lines;
        for (const ops::LockReport& lock : sweptLocks(depth)) {
            lines +=
                QStringList{ops::displayText(lock.name), nameOf(lock.identity().kind), nameOf(lock.verdict())}
                    .join(' ');
        }
        return lines.join(", ");
    }

private slots:
    void findsLocksWorstFirstAndNothingElse() {
        cache().plantLock("lock:alive", 59min);
        cache().put("alive", "v");
        cache().plantLock("lock:dead", 10min);
        cache().put("lock:eternal", "locked", std::nullopt);
        cache().put("lock:other", "worker-7", 1min);
        cache().put("lock:settings", std::string(2000, 'x'));
        cache().put("clock:a", "1");
        QCOMPARE(
            census(),
            "lock:dead rebuild stale, lock:eternal possible suspect, lock:alive rebuild active, lock:other possible active");

        const ops::LockReport dead = look("lock:dead");
        QCOMPARE(dead.identity().guards, "dead");
        QCOMPARE(dead.holderText(), "web-07 pid 2210");
        QVERIFY(dead.evidence.age() > 49min && dead.evidence.age() <= 50min);
        QVERIFY(dead.judgement.blocking);
        must(cache().store()->remove("lock:dead"));
        QVERIFY(!census().contains("dead"));
    }

    void followsTheProfilesLockName() {
        reopen({.lockName = must(LockName::parse("{key}:mutex"))});
        cache().put("hot:mutex", "1");
        cache().put("lock:hot", "1");
        QCOMPARE(look("hot:mutex").identity().guards, "hot");
        QVERIFY(!look("lock:hot").identity().guards);
    }

    void aSuccessorStartsYoung() {
        QCOMPARE(staleClassicLock(std::nullopt).verdict(), ops::Verdict::Stale);
        must(cache().store()->remove("lock:hot"));
        cache().put("lock:hot", "1", std::nullopt);
        QCOMPARE(look().verdict(), ops::Verdict::Active);
        QCOMPARE(look().evidence.age(), 0s);
    }

    void ageIsKeptBetweenRunsForEveryShape() {
        cache().put("lock:eternal", "1", std::nullopt);
        cache().put("lock:renewed", std::string(32, 'a'), 1h);
        if (cache().isRedis()) {
            cache().put("lock:expiring", "1", 1h);
            cache().redis({"HSET", "order", "0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f:17", "1"});
        }
        census(ops::LockTracker::Depth::AlsoByValue);
        clock().advance(1min);
        if (cache().isRedis()) {
            cache().runDownTtl("lock:expiring", 1min);
        }
        cache().put("lock:renewed", std::string(32, 'a'), 2h);
        reopen({});
        const auto locks = sweptLocks(ops::LockTracker::Depth::AlsoByValue);
        QCOMPARE(locks.size(), cache().isRedis() ? 4U : 2U);
        for (const ops::LockReport& lock : locks) {
            QCOMPARE(lock.evidence.age(), 1min);
        }
        // Only memcached's CAS shows that nobody else has held it between the runs.
        QCOMPARE(look("lock:eternal").evidence.unchanged, cache().isRedis() ? 0min : 1min);
    }

    void aWorkersFixedIdThatIsTakenAgainIsNotStale() {
        saveConvention("jobs", "kind = 'job'\npattern = 'job:*'\nexpect = '20s'");
        const std::string worker = "0a1b2c3d-0a1b-4a1b-8a1b-0a1b2c3d4e5f";
        for (int taking = 0; taking < 3; ++taking) {
            cache().put("job:mail", worker, std::nullopt);
            QVERIFY(needsForce(look("job:mail").verdict()));
            clock().advance(1min);
            must(cache().store()->remove("job:mail"));
        }
        cache().put("job:mail", worker, std::nullopt);
        QCOMPARE(watchFor(10min, "job:mail").verdict(), ops::Verdict::Stale);
    }

    void aValueThatAppearsOrJumpsMakesALeftover() {
        declareRebuildLocks();
        cache().put("due", "old", 50s);
        for (const std::string key : {"cold", "due"}) {
            cache().put("lock:" + key, "1", 1h);
            QCOMPARE(look("lock:" + key).verdict(), ops::Verdict::Active);
            cache().put(key, "new", 600s);
            const ops::LockReport lock = look("lock:" + key);
            QCOMPARE(lock.verdict(), ops::Verdict::Leftover);
            QCOMPARE(lock.timeline.size(), 2U);
        }
    }

    void aRenewedTokenIsActiveHoweverOld() {
        declareRebuildLocks();
        const std::string token(32, 'a');
        cache().put("hot", "v");
        cache().put("lock:hot", token, 1min);
        look();
        clock().advance(30s);
        cache().put("lock:hot", token, 1min);
        QCOMPARE(look().evidence.age(), 30s);
        QCOMPARE(look().verdict(), ops::Verdict::Active);
    }

    void aTokenThatWasRenewedBetweenTwoRunsIsNotStale() {
        declareRebuildLocks();
        cache().put("hot", "v");
        cache().put("lock:hot", std::string(32, 'a'), 1h);
        look();
        clock().advance(1min);
        cache().put("lock:hot", std::string(32, 'a'), 61min);
        reopen({});
        QCOMPARE(look().verdict(), ops::Verdict::Active);
    }

    void sightingsOfVersion2AreKept() {
        cache().put("_lockhot", cache().isRedis() ? std::string(32, 'a') : "1", std::nullopt);
        cache().put("lock:cold", "1", 1h);
        const ops::Database old(
            home().firstSeenFile(),
            {"CREATE TABLE sightings (server TEXT, lock TEXT, instance TEXT, first_seen_ms INTEGER, value_refreshed INTEGER, PRIMARY KEY (server, lock))",
             "ALTER TABLE sightings ADD COLUMN expiry_ms INTEGER"});
        const auto stored = [this](Millis fromNow) {
            return qint64{(clock().wallNow() + fromNow).time_since_epoch().count()};
        };
        for (const auto& [name, expiry] : {std::pair("_lockhot", QVariant()), {"lock:cold", stored(1h)}}) {
            const Head head = must(must(cache().inspector().head(name, 100)));
            const QString digest =
                QCryptographicHash::hash(QByteArrayView(head.value.bytes), QCryptographicHash::Sha256).toHex();
            const QString instance = head.stamp.value_or(0) == 0
                                         ? digest.left(12)
                                         : digest.left(4) + "-" + QString::number(head.stamp.value_or(0));
            const QVariantList row{session().profile().address(), name, instance, stored(-10min), expiry};
            must(old.write([&](const ops::Database::Transaction& file) {
                return file.run("INSERT INTO sightings VALUES (?, ?, ?, ?, 0, ?)", row)
                    .map([](const QSqlQuery&) {});
            }));
        }
        for (int run = 0; run < 2; ++run) {
            reopen({});
            QCOMPARE(look("_lockhot").verdict(), ops::Verdict::Stale);
            QCOMPARE(look("lock:cold").evidence.unchanged, 10min);
            QVERIFY(!session().locks().poll().unsaved);
        }
        VERIFY_MENTIONS(messageOf(old.read([](const auto&) { return Result<void>(); })), "format 3");
    }

    void sightingsOfVersion1AreLeftAsTheyAre() {
        must(ops::Database(home().firstSeenFile(), {"CREATE TABLE sightings (server TEXT)"})
                 .write([](const auto&) { return Result<void>(); }));
        const QByteArray before = readFile(home().firstSeenFile());
        cache().put("lock:hot", "1");
        must(session().locks().sweep(ops::LockTracker::Depth::ByName, {}));
        VERIFY_MENTIONS(textOf(must(session().locks().poll().unsaved)), "its format, 1");
        QCOMPARE(readFile(home().firstSeenFile()), before);
    }

    void manyConstantsAreWatchedAndReleasedOverFewConnections() {
        const auto opened = [this] {
            return cache().figure(cache().isRedis() ? "total_connections_received" : "total_connections");
        };
        declareRebuildLocks();
        for (int i = 0; i < 500; ++i) {
            cache().put("lock:" + std::to_string(i), "1", std::nullopt);
        }
        const qint64 before = opened();
        census();
        clock().advance(1min);
        std::vector<ops::ReleasePlan> plans;
        for (const ops::LockReport& lock : session().locks().poll().locks) {
            plans.push_back(must(planRelease(session().profile(), {lock})));
        }
        QCOMPARE(applyReleases(session(), plans, {}, [](const auto&, const auto&) {}, {}).message,
                 "Released 500 of 500 locks.");
        QCOMPARE_LE(opened() - before, 32);
    }

    void aBusyConstantDoesNotKeepAStuckOneFromTurningStale() {
        declareRebuildLocks();
        for (int i = 0; i < 200; ++i) {
            cache().put("lock:" + std::to_string(i), "1", std::nullopt);
        }
        census();
        for (int poll = 0; poll < 40; ++poll) {
            cache().put("lock:7", "1", std::nullopt);
            clock().advance(1s);
            session().locks().poll();
        }
        const auto locks = session().locks().poll().locks;
        QCOMPARE(std::ranges::count(locks, ops::Verdict::Stale, &ops::LockReport::verdict), 199);
        QCOMPARE(locks.back().name, "lock:7");
    }

    void aBrokenRecipeOrConventionLeavesALockAtMostSuspect() {
        cache().put("_lockhot", cache().isRedis() ? std::string(32, 'a') : "1", std::nullopt);
        QCOMPARE(watchFor(6min, "_lockhot").verdict(), ops::Verdict::Stale);
        for (const auto& [file, pattern] : {std::pair(home().recipes() + "/slow.toml", "hot"),
                                            {home().conventions() + "/slow.toml", "_lock{key}"}}) {
            writeFile(file, QByteArray("version = 1\nexpect = 'an hour'\npattern = '") + pattern + "'");
            reopen({});
            session().recipes().reload();
            QCOMPARE(look("_lockhot").verdict(), ops::Verdict::Suspect);
            VERIFY_MENTIONS(look("_lockhot").reasons().join(' '), "slow.toml");
            QVERIFY(QFile::remove(file));
        }
    }

    void aDeepSweepFindsLocksByTheirShape() {
        cache().put("lock:hot", "1");
        cache().put("nightly", "9f86d081884c7d659a2feaa0c55ad015");
        cache().put("greeting", "hello");
        if (cache().isRedis()) {
            cache().redis({"ZADD", "import", "1700000000", "__write__", "1700000000", "dG9rZW4="});
            cache().redis({"HSET", "order", "0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f:17", "1"});
            cache().redis({"HSET", "user", "name", "1"});
        }
        QCOMPARE(census(), "lock:hot possible active");
        QCOMPARE(census(ops::LockTracker::Depth::AlsoByValue),
                 QString(cache().isRedis() ? "import possible suspect, order possible suspect, " : "") +
                     "lock:hot possible active, nightly possible active");
    }

    void anOutageIsNotAnAbsenceOfLocks() {
        cache().put("lock:hot", "1");
        census();
        cache().stopNode(0);
        QVERIFY(!session().locks().poll().unreadable.empty());
    }
};

HERDLOCK_TEST(LockTrackerTest)

} // namespace herdlock::test

#include "lock_tracker_test.moc"
