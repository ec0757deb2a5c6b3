#include "tests/support/operator_test.h"

namespace herdlock::test {

class LockTrackerTest : public OperatorTest {
    Q_OBJECT

    QString census(ops::LockTracker::Depth depth = ops::LockTracker::Depth::ByName) {
        must(session().locks().sweep(depth, {}));
        QStringList lines;
        for (const ops::LockReport& lock : session().locks().poll().locks) {
            lines +=
                QStringList{ops::shown(lock.name), lock.identity().convention->name, nameOf(lock.verdict())}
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
            "lock:dead herdlock stale, lock:eternal classic suspect, lock:alive herdlock active, lock:other unknown active");

        const ops::LockReport dead = look("lock:dead");
        QCOMPARE(dead.identity().guards, "dead");
        QCOMPARE(dead.holderText(), "web-07 pid 2210");
        QVERIFY(dead.evidence.age > 49min && dead.evidence.age <= 50min);
        QVERIFY(dead.judgement.blocking);
        must(cache().store()->remove("lock:dead"));
        QVERIFY(!census().contains("dead"));
    }

    void followsTheProfilesLockName() {
        reopen({.lockName = must(LockName::parse("{key}:mutex"))});
        cache().put("hot:mutex", "1");
        cache().put("lock:hot", "1");
        QCOMPARE(census(), "hot:mutex classic active");
    }

    void aSuccessorStartsYoung() {
        QCOMPARE(staleClassicLock(std::nullopt).verdict(), ops::Verdict::Stale);
        must(cache().store()->remove("lock:hot"));
        cache().put("lock:hot", "1", std::nullopt);
        QCOMPARE(look().verdict(), ops::Verdict::Suspect);
        QCOMPARE(look().evidence.age, 0s);
    }

    void ageIsKeptBetweenRunsWhereThereIsAnInstance() {
        cache().put("lock:hot", "1", 1h);
        cache().put("lock:eternal", "1", std::nullopt);
        census();
        clock().advance(1min);
        reopen({});
        QCOMPARE(look().evidence.age, 1min);
        QCOMPARE(look("lock:eternal").identity().instance.has_value(), !cache().isRedis());
        QCOMPARE(look("lock:eternal").evidence.age, cache().isRedis() ? 0min : 1min);
    }

    void aValueThatAppearsOrJumpsMakesALeftover() {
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
        const std::string token(32, 'a');
        cache().put("hot", "v");
        cache().put("lock:hot", token, 1min);
        look();
        clock().advance(30s);
        cache().put("lock:hot", token, 1min);
        QCOMPARE(look().evidence.age, 30s);
        QCOMPARE(look().verdict(), ops::Verdict::Active);
    }

    void aTokenThatWasRenewedBetweenTwoRunsStartsYoung() {
        const std::string token(32, 'a');
        for (const auto& [left, verdict] :
             {std::pair(59min, ops::Verdict::Stale), {60min, ops::Verdict::Active}}) {
            const std::string lock = "lock:" + std::to_string(left.count());
            cache().put(lock, token, 1h);
            look(lock);
            clock().advance(1min);
            cache().put(lock, token, left);
            reopen({});
            QCOMPARE(look(lock).verdict(), verdict);
        }
    }

    void agesOfTheFirstFormatAreKept() {
        cache().put("lock:hot", std::string(32, 'a'), 1h);
        const QString instance = must(must(must(session().locks().glance("lock:hot"))).identity().instance);
        const ops::Database old(
            home().sightings(),
            {"CREATE TABLE sightings (server TEXT, lock TEXT, instance TEXT, first_seen_ms INTEGER, value_refreshed INTEGER, PRIMARY KEY (server, lock))"});
        must(old.write([&](const ops::Database::Transaction& file) {
            return file
                .run("INSERT INTO sightings VALUES (?, 'lock:hot', ?, ?, 0)",
                     {session().profile().address(), instance,
                      qint64{(clock().wallNow() - 1min).time_since_epoch().count()}})
                .map([](const QSqlQuery&) {});
        }));
        for (int run = 0; run < 2; ++run) {
            reopen({});
            QCOMPARE(look().evidence.age, 1min);
            QVERIFY(!session().locks().poll().unsaved);
        }
        VERIFY_MENTIONS(messageOf(old.read([](const auto&) { return Result<void>(); })), "format 2");
    }

    void manyEternalLocksDoNotCostAConnectionEach() {
        for (int i = 0; i < 100; ++i) {
            cache().put("lock:" + std::to_string(i), "1", std::nullopt);
            if (i != 99) {
                cache().put(std::to_string(i), "v", std::nullopt);
            }
        }
        census();
        clock().advance(1min);
        const auto locks = session().locks().poll().locks;
        QCOMPARE(locks.front().name, "lock:99");
        QCOMPARE(std::ranges::count(locks, ops::Verdict::Stale, &ops::LockReport::verdict),
                 cache().isRedis() ? 32 : 100);
        QVERIFY(cache().figure(cache().isRedis() ? "connected_clients" : "curr_connections") < 40);
        QVERIFY(look(locks.back().name).evidence.watched);
    }

    void aDeepSweepFindsLocksByTheirShape() {
        cache().put("lock:hot", "1");
        if (cache().isRedis()) {
            cache().redis({"ZADD", "import", "1700000000", "__write__", "1700000000", "dG9rZW4="});
            cache().redis({"HSET", "order", "0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f:17", "1"});
            cache().redis({"HSET", "user", "name", "1"});
        }
        QCOMPARE(census(), "lock:hot classic active");
        QCOMPARE(census(ops::LockTracker::Depth::AlsoByType),
                 QString(cache().isRedis() ? "import symfony suspect, order redisson suspect, " : "") +
                     "lock:hot classic active");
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
