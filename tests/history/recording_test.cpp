#include "actions/timeline/timeline.h"
#include "monitor/engine/cache_monitor.h"
#include "tests/support/operator_test.h"

#include <QDir>

#include <thread>

namespace herdlock::test {

/// Each check() is a program of its own, as a run from cron is.
class RecordingTest : public OperatorTest {
    Q_OBJECT

    std::shared_ptr<const ops::CacheSnapshot> check(const std::vector<std::string>& watched = {},
                                                    Millis later = 1s) {
        clock().advance(later);
        reopen({});
        return ops::CacheMonitor(session()).observe({.time = 0s, .alsoWatched = watched});
    }

    ops::History history() {
        const WallTime now = clock().wallNow();
        return must(readTimeline(home(), {.url = cache().url()}, {{now - 48h, now}}, now));
    }

    QStringList events() {
        QStringList lines;
        for (const ops::HistoryEvent& event : history().events()) {
            const bool namesKeys = !event.subjects.value(0).startsWith("127.");
            lines += QStringList{nameOf(event.type), event.kind, namesKeys ? event.subjects.join('+') : ""}
                         .join(' ')
                         .trimmed();
        }
        return lines;
    }

private slots:
    void aFindingOpensOnceOverManyRunsAndIsResolvedByTheNext() {
        cache().plantLock("lock:hot", 1min);
        check();
        check({}, 5min);
        QCOMPARE(events(), QStringList("opened stale-lock lock:hot"));
        VERIFY_MENTIONS(history().episodes[0].evidence.join(' '), "Its holder");
        must(cache().store()->remove("lock:hot"));
        check({}, 5min);
        QCOMPARE(events(), (QStringList{"opened stale-lock lock:hot", "resolved stale-lock lock:hot"}));
        VERIFY_MENTIONS(history().events().back().message, "Resolved between");
        cache().plantLock("lock:hot", 1min);
        check();
        QCOMPARE(events().size(), 3);
    }

    void eachNewLockIsToldAndAGroupLastsUntilItsLastHasGone() {
        const auto plant = [&](int from, int until) {
            for (int lock = from; lock < until; ++lock) {
                cache().plantLock("lock:" + std::to_string(lock), 1min);
            }
        };
        plant(10, 11);
        check();
        plant(11, 15);
        check();
        plant(15, 60);
        check();
        QCOMPARE(events().size(), 2);
        QCOMPARE(history().episodes.at(1).subjects.size(), 49);
        VERIFY_MENTIONS(history().episodes.at(1).message, "50 locks are stale");
        plant(99, 100);
        check({}, 1min);
        VERIFY_MENTIONS(history().episodes.at(2).message, "lock:99 is stale");
        for (int lock = 10; lock < 59; ++lock) {
            must(cache().store()->remove("lock:" + std::to_string(lock)));
        }
        check();
        QCOMPARE(events().mid(2), (QStringList{"opened stale-lock lock:99", "resolved stale-lock lock:10"}));
    }

    void aSweepForOtherNamesResolvesNoLock() {
        cache().put("busy/page", "1", std::nullopt);
        const auto other =
            must(ops::Session::open({.url = cache().url(), .lockName = must(LockName::parse("busy/{key}"))},
                                    home(), {.clock = session().clock()}));
        ops::CacheMonitor(*other).observe({.time = 0s});
        // Or its age, which is remembered, would lead the next run to it.
        QVERIFY(QFile::remove(home().firstSeenFile()));
        check();
        QCOMPARE(events(), QStringList("opened lock-without-expiry busy/page"));
    }

    void eachLossOfKeysIsTold() {
        cache().fill("page:", 2000, "v", 24h);
        check();
        for (int crash = 0; crash < 3; ++crash) {
            cache().restart();
            check();
            cache().fill("page:", 300, "v", 24h);
            check();
        }
        QCOMPARE(events().count("opened keys-lost"), 3);
    }

    void aLockThatGetsWorseIsNewsButOneThatGetsBetterIsNot() {
        cache().put("hot", "value");
        cache().plantLock("lock:hot", 1min);
        check();
        must(cache().store()->remove("hot"));
        check();
        cache().put("hot", "value");
        check();
        const auto episodes = history().episodes;
        QCOMPARE(events().size(), 2);
        QCOMPARE(nameOf(episodes.at(0).severity) + " " + nameOf(episodes.at(1).severity), "warning critical");
    }

    void anOutageResolvesNothing() {
        check({"cold"});
        cache().plantLock("lock:hot", 1min);
        check({"cold"});
        Url impatient = cache().url();
        impatient.timeout = 100ms;
        cache().setFrozen(true);
        clock().advance(1s);
        ops::CacheMonitor(*must(ops::Session::open({.url = impatient}, home(), {.clock = session().clock()})))
            .observe({.time = 0s, .alsoWatched = {"cold"}});
        cache().setFrozen(false);
        check({"cold"});
        QCOMPARE(events(), (QStringList{"opened watched-key-missing cold", "opened stale-lock lock:hot",
                                        "opened node-down", "resolved node-down"}));
    }

    void aRunWithOtherOptionsResolvesNothingThatItCannotSee() {
        check({"cold"});
        check({}, 1h);
        check({"cold"});
        QCOMPARE(events(), QStringList("opened watched-key-missing cold"));
        check({}, 26h);
        VERIFY_MENTIONS(history().events().back().message, "no program has checked it");
    }

    void aLockThatIsOnlyStaleByAnOptionStaysOpenUntilItHasGone() {
        cache().put("lock:hot", "1", std::nullopt);
        const auto strict = must(
            ops::Session::open({.url = cache().url()}, home(), {.expect = 2s, .clock = session().clock()}));
        ops::CacheMonitor monitor(*strict);
        monitor.observe({.time = 0s});
        clock().advance(3s);
        monitor.observe({.time = 0s});
        QVERIFY(events().contains("opened stale-lock lock:hot"));
        cache().put("hot", "value");
        check({}, 1min);
        QCOMPARE(events().filter("resolved"), QStringList());
        must(cache().store()->remove("lock:hot"));
        check();
        QVERIFY(events().contains("resolved stale-lock lock:hot"));
    }

    void twoMonitorsDoubleNeitherAFindingNorALock() {
        const auto other =
            must(ops::Session::open({.url = cache().url()}, home(), {.clock = session().clock()}));
        ops::CacheMonitor first(session());
        ops::CacheMonitor second(*other);
        const auto lookWithBoth = [&] {
            for (ops::CacheMonitor* monitor : {&first, &second, &first}) {
                clock().advance(1s);
                monitor->observe({.time = 0s});
            }
        };
        cache().plantLock("lock:dead", 1min);
        cache().plantLock("lock:product:7", 1h);
        lookWithBoth();
        must(cache().store()->remove("lock:dead"));
        must(cache().store()->remove("lock:product:7"));
        lookWithBoth();
        QCOMPARE(events(), (QStringList{"opened stale-lock lock:dead", "resolved stale-lock lock:dead"}));
        QStringList families;
        for (const ops::FamilyHoldTimes& holds : history().holdTimes) {
            families += QString("%1 %2 %3").arg(holds.family).arg(holds.times.count).arg(holds.stuck);
        }
        QCOMPARE(families, (QStringList{"lock:dead 0 1", "lock:product:* 1 0"}));
    }

    void aRestartIsToldOnceEvenIfNoKeyWasLost() {
        check();
        cache().restart();
        QVERIFY(!check()->severity());
        check();
        QCOMPARE(events(), QStringList("opened restart"));
        cache().fill("page:", 200, "v", 24h);
        check();
        cache().restart();
        check();
        QCOMPARE(events(), (QStringList{"opened restart", "opened keys-lost"}));
    }

    void theTimeBetweenChecksIsAGap() {
        for (int run = 0; run < 4; ++run) {
            check({}, 5min);
        }
        const ops::Series series = history().series;
        QCOMPARE(series.gaps.size(), 1U);
        QCOMPARE(series.gaps[0].looks, 3U);
        QCOMPARE(series.unwatched(), 48h);
        const WallTime between = clock().wallNow() - 2min;
        QCOMPARE(must(readTimeline(home(), session().profile(), {{between, between + 1s}}, clock().wallNow()))
                     .series.unwatched(),
                 1s);
        QVERIFY(series.at(clock().wallNow()) != nullptr);
        QVERIFY(series.at(clock().wallNow() - 1h) == nullptr);
    }

    void noValueAndNoSessionIdIsStored() {
        const std::string id = "k3v9q0a8s7d6f5g4h3j2l1z0xc";
        const std::string lock =
            cache().isRedis() ? "PHPREDIS_SESSION:" + id + "_LOCK" : "memc.sess.key.lock." + id;
        cache().put("lock:hot", "{\"card\":\"4111111111111111\"}", std::nullopt);
        cache().plantLock(lock, 1min);
        ops::CacheMonitor monitor(session());
        monitor.observe({.time = 0s, .alsoWatched = {"PHPREDIS_SESSION:" + id}});
        must(cache().store()->remove(lock));
        must(cache().store()->remove("lock:hot"));
        monitor.observe({.time = 0s});
        must(addNote(home(), session().profile(), clock().wallNow(), QString::fromStdString("stuck: " + lock),
                     clock().wallNow()));
        const QByteArray stored =
            readFile(QDir(home().histories()).entryInfoList({"*.sqlite"}).at(0).filePath());
        QVERIFY(stored.contains("PHPREDIS_SESSION:***"));
        QVERIFY(stored.contains("lock:hot"));
        QVERIFY(!stored.contains(id.c_str()));
        QVERIFY(!stored.contains("4111"));
    }

    void whatCouldNotBeSavedIsAFindingAndIsSavedLater() {
        writeFile(home().histories(), "in the way");
        QCOMPARE(nameOf(check()->findings.back().kind), "not-recorded");
        QVERIFY(!check()->severity());

        ops::CacheMonitor monitor(session());
        const std::jthread thread([&](const std::stop_token& stop) { monitor.run({}, stop); });
        const auto awaitFinding = [&](ops::Finding::Kind kind, bool isThere) {
            await(
                [&] {
                    clock().advance(100ms);
                    const auto snapshot = monitor.snapshot();
                    return (std::ranges::count(snapshot->findings, kind, &ops::Finding::kind) > 0) == isThere;
                },
                qPrintable(nameOf(kind)));
        };
        awaitFinding(ops::Finding::Kind::NotRecorded, true);
        QCOMPARE(monitor.snapshot()->severity(), ops::Finding::Severity::Warning);
        cache().plantLock("lock:hot", 1min);
        awaitFinding(ops::Finding::Kind::StaleLock, true);
        must(cache().store()->remove("lock:hot"));
        awaitFinding(ops::Finding::Kind::StaleLock, false);
        QVERIFY(QFile::remove(home().histories()));
        awaitFinding(ops::Finding::Kind::NotRecorded, false);
        QCOMPARE(events().filter("stale-lock"),
                 (QStringList{"opened stale-lock lock:hot", "resolved stale-lock lock:hot"}));
    }
};

HERDLOCK_TEST(RecordingTest)

} // namespace herdlock::test

#include "recording_test.moc"
