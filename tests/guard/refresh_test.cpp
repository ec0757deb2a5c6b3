#include "herdlock/guard/recent_ttls.h"
#include "tests/guard/in_process_test.h"

namespace herdlock::test {

class RefreshTest : public InProcessTest {
    Q_OBJECT

private slots:
    // The manual clock's dice always show a half, which makes the window 0.69 of the cost.
    void xfetchGoesByTheGivenCost() {
        cache().put("hot", "old", 5min);
        const auto fetch = [&](Millis cost) {
            return must(Guard(host(), {.strategy = Strategy::XFetch, .cost = cost}).fetch("hot", always("new")))
                .source;
        };
        QCOMPARE(fetch(5min), Source::Cache);
        QCOMPARE(fetch(8min), Source::Generated);
    }

    void xfetchActsAsEarlyUntilItHasMeasured() {
        const Guard guard(host(), {.strategy = Strategy::XFetch, .lease = 5min});
        const auto fetchWith = [&](Millis left) {
            cache().put("hot", "old", left);
            return must(guard.fetch("hot",
                                    [&](const std::stop_token&) {
                                        clock().advance(80s);
                                        return "new";
                                    }))
                .source;
        };
        QCOMPARE(fetchWith(150s), Source::Cache);
        QCOMPARE(fetchWith(90s), Source::Generated);
        QCOMPARE(fetchWith(90s), Source::Cache);
        QCOMPARE(fetchWith(50s), Source::Generated);
    }

    void aBusyKeyAsksForItsTtlOnceAMillisecond() {
        const TestCache redis(Topology::Redis);
        const auto time = std::make_shared<ManualClock>();
        const Guard guard(hostOn(redis.store(), time));
        const auto fetch = [&] { return must(guard.fetch("hot", always("new"))).source; };
        const auto hitOften = [&](Millis ttl) {
            redis.put("hot", "old", ttl);
            must(redis.redis({"CONFIG", "RESETSTAT"}).checked());
            for (int hit = 0; hit < 100; ++hit) {
                QCOMPARE(fetch(), Source::Cache);
            }
        };
        hitOften(10min);
        QVERIFY(replyHas(redis.nodes().front(), {"INFO", "commandstats"}, "cmdstat_pttl:calls=16,"));
        // Another client shortens the TTL.
        redis.put("hot", "old", 50s);
        time->advance(1ms);
        QCOMPARE(fetch(), Source::Generated);

        time->advance(1s);
        hitOften(10min);
        must(redis.store()->remove("hot"));
        QCOMPARE(fetch(), Source::Generated);
    }

    void aTtlThatIsAboutToBeDueIsAskedFor() {
        RecentTtls ttls;
        const Instant now = clock().now();
        for (int answer = 0; answer < 16; ++answer) {
            QVERIFY(!ttls.showsFresh("hot", 10s, now));
            ttls.record("hot", 100s + 1ms, now);
        }
        QVERIFY(ttls.showsFresh("hot", 100s - 1ms, now));
        QVERIFY(!ttls.showsFresh("hot", 100s, now));
        QVERIFY(!ttls.showsFresh("other", 10s, now));
        ttls.record("hot", 100s, now + 2ms);
        QVERIFY(!ttls.showsFresh("hot", 10s, now + 2ms));
    }

    void jitterShortensTheTtl() {
        must(Guard(host(), {.ttl = 2h, .jitter = 0.5}).fetch("hot", always("v")));
        QVERIFY(cache().ttlOf("hot") <= 90min && cache().ttlOf("hot") > 85min);
    }

    void inTheBackgroundNotEvenTheWinnerWaits() {
        const Guard guard(host(), {.backgroundRefreshes = 1});
        const Origin origin("new");
        cache().put("hot", "old", 50s);
        cache().put("other", "old", 50s);
        for (const char* key : {"hot", "hot", "other"}) {
            QCOMPARE(must(guard.fetch(key, origin)).value.bytes, "old");
        }
        QCOMPARE(cache().get("lock:other"), absent);
        origin.open();
        QTRY_COMPARE(guard.counters().refreshed, 1U);
        QCOMPARE(cache().get("hot"), "new");
        QCOMPARE(origin.calls(), 1);
        QTRY_COMPARE(must(guard.fetch("other", origin)).value.bytes, "new");
        QCOMPARE(must(guard.fetch("cold", origin)).source, Source::Generated);
    }

    void aCallerWhoseValueExpiresJoinsTheRefresh() {
        const Guard guard(host(), {.backgroundRefreshes = 1});
        const Origin origin("new");
        cache().put("hot", "old", 50s);
        must(guard.fetch("hot", origin));
        must(cache().store()->remove("hot"));
        const std::jthread opener([&] {
            clock().awaitSleepers(2);
            origin.open();
        });
        QCOMPARE(must(guard.fetch("hot", origin)).source, Source::Waited);
    }

    void theGuardsEndStopsItsRefreshesAndFreesTheirLocks() {
        const Origin origin("never");
        cache().put("hot", "old", 50s);
        must(Guard(host(), {.backgroundRefreshes = 1}).fetch("hot", origin));
        QCOMPARE(cache().get("lock:hot"), absent);
        QCOMPARE(cache().get("hot"), "old");
    }

    void aGeneratorMayHoldTheLastCopyOfItsGuard() {
        const Origin origin("new");
        cache().put("hot", "old", 50s);
        const auto holders = host().use_count();
        {
            const Guard guard(host(), {.backgroundRefreshes = 1});
            must(guard.fetch("hot", [guard, origin](const std::stop_token& stop) { return origin(stop); }));
        }
        origin.open();
        QTRY_COMPARE(host().use_count(), holders);
        QCOMPARE(cache().get("hot"), "new");
    }
};

HERDLOCK_TEST(RefreshTest)

} // namespace herdlock::test

#include "refresh_test.moc"
