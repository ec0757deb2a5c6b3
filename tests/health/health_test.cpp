#include "actions/regenerate/regenerate.h"
#include "diagnosis/health/finding.h"
#include "diagnosis/health/health_history.h"
#include "monitor/engine/sweep_result.h"
#include "monitor/engine/watching.h"
#include "monitor/queries/selected_keys.h"
#include "tests/support/operator_test.h"

namespace herdlock::test {

class HealthTest : public OperatorTest {
    Q_OBJECT

    Totals totals() { return must(must(must(session().inspector().describe()).nodes.front().stats).totals); }

private slots:
    void aKeyThatMayBeDataIsNotCountedAsSuspect() {
        cache().put("mutex:export:7", "busy", std::nullopt);
        const ops::LockReport lock = look("mutex:export:7");
        QCOMPARE(lock.verdict(), ops::Verdict::Suspect);
        QCOMPARE(ops::countVerdicts({lock}), ops::VerdictCounts{});
    }

    void ourOwnLookUpsAreNotInTheHitRate() {
        cache().fill("product:", 3000);
        cache().put("eternal", "v", std::nullopt);
        cache().put("lock:eternal", "1", std::nullopt);
        cache().put("illuminate:cache:flexible:lock:cold", "Zx81kQpw03LmNbVc");
        if (cache().isRedis()) {
            cache().redis({"HSET", "order", "name", "1"});
        }
        const Totals before = totals();
        const auto beUnchanged = [&] {
            QCOMPARE(std::pair(totals().hits, totals().misses), std::pair(before.hits, before.misses));
        };
        {
            const std::jthread busy([&](const std::stop_token& stop) {
                while (!stop.stop_requested()) {
                    must(ops::SweepResult::take(session(), ops::LockTracker::Depth::AlsoByValue, {}).forecast);
                    session().locks().poll();
                    ops::lookAtWatched(session(), {"eternal", "gone"});
                }
            });
            const std::int64_t enough =
                session().inspector().load().commands + (cache().isRedis() ? 50'000 : 2000);
            while (session().inspector().load().commands < enough && !QTest::currentTestFailed()) {
                beUnchanged();
            }
        }
        QCOMPARE(applyRegenerate(session(),
                                 must(planRegenerate(session(), {.key = "hot", .command = {"date"}})), {}, {})
                     .name(),
                 "regenerated");
        beUnchanged();

        for (const char* key : {"hot", "hot", "hot", "gone"}) {
            must(cache().store()->peek(key));
        }
        QCOMPARE(std::pair(totals().hits - before.hits, totals().misses - before.misses),
                 (std::pair<std::int64_t, std::int64_t>(3, 1)));
    }

    void anEarlierMonitorDoesNotRaiseTheUsualHitRate() {
        cache().fill("product:", 3000);
        for (int i = 0; i < 200; ++i) {
            must(cache().store()->peek(i % 2 == 0 ? "product:1" : "gone"));
        }
        must(ops::SweepResult::take(session(), ops::LockTracker::Depth::ByName, {}).forecast);
        reopen({});
        QCOMPARE(must(must(session().inspector().describe()).nodes.front().stats).lifetimeHitRate, 0.5);
    }

    void commandsThatAreTurnedAwayAreNotTakenOut() {
        cache().fill("lock:", 100, "1");
        if (cache().isRedis()) {
            cache().redis({"ACL", "SETUSER", "default", "-memory"});
        }
        const Totals before = totals();
        listLocks();
        QCOMPARE(totals().commands, before.commands);
    }

    void aRestartIsABreakEvenAQuickOne() {
        cache().fill("product:", 200);
        ops::HealthHistory history(cache().url());
        for (int look = 0; look < 3; ++look) {
            if (look == 2) {
                cache().restart();
            }
            clock().advance(2s);
            history.add(must(session().inspector().describe()), std::nullopt, clock());
            QCOMPARE(history.samples(0).back().broken, look == 2);
        }
        const auto lost = [](const ops::NodeHealth& node) {
            return node.events.losses.empty() ? 0 : node.events.losses.at(0).before;
        };
        QCOMPARE(std::transform_reduce(history.nodes().begin(), history.nodes().end(), 0UL, std::plus(), lost),
                 200U);
    }

    void aCliffAmongManyKeysIsFoundInASampleAndListedWhole() {
        cache().fill("user:", 110'000, "v", 7 * 24h);
        cache().fill("offer:", 8000, "v", 20min);
        // With a clock that stands still, the expiries would drift between the two listings.
        const auto live = must(ops::Session::open(session().profile(), home(), {}));
        const auto forecast = must(ops::SweepResult::take(*live, ops::LockTracker::Depth::ByName, {}).forecast);
        QVERIFY(forecast->isEstimate());
        QCOMPARE(forecast->cliffs().size(), 1U);
        const ops::ExpiryBatch& cliff = forecast->cliffs().front();
        QCOMPARE(forecast->nameOf(*cliff.family), "offer:*");
        QVERIFY(cliff.keys > 7200 && cliff.keys < 8800);
        QCOMPARE(must(listSelection(*live, forecast->keysOfCliff(cliff), 10'000, {})).size(), 8000U);
    }

    void theWatchListIsKeptAndBounded() {
        must(startWatching(session(), "hot\xff"));
        must(startWatching(session(), "hot\xff"));
        VERIFY_MENTIONS(messageOf(startWatching(session(), "memc.sess.key.k3v9q2m8x7c4b6n1z5a0s8d7f6")),
                        "session id");
        reopen({});
        QCOMPARE(must(session().watchList().keys()), std::vector<std::string>{"hot\xff"});
        for (std::size_t key = 1; key < ops::WatchList::mostKeys; ++key) {
            must(startWatching(session(), std::to_string(key)));
        }
        VERIFY_MENTIONS(messageOf(startWatching(session(), "more")), "at most 100");
        must(session().watchList().remove("hot\xff"));
        QCOMPARE(must(session().watchList().keys()).size(), ops::WatchList::mostKeys - 1);
    }
};

HERDLOCK_TEST(HealthTest)

} // namespace herdlock::test

#include "health_test.moc"
