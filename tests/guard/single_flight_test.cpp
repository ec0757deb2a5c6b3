#include "tests/guard/in_process_test.h"

namespace herdlock::test {

// A leader's renewer and each of its followers sleep on the clock, which is how the tests know they are there.
class SingleFlightTest : public InProcessTest {
    Q_OBJECT

private slots:
    void manyThreadsShareOneGenerationAndAFewConnections() {
        const Origin origin("shared");
        std::vector<Pending> callers(200);
        // Each with a guard of its own: the flight belongs to the client.
        std::ranges::generate(callers, [&] { return start(Guard(host()), origin); });
        clock().awaitSleepers(200);
        const auto sent = cache().inspector().load().commands;
        origin.open();
        for (Pending& caller : callers) {
            QCOMPARE(must(caller.get()).value.bytes, "shared");
        }
        QCOMPARE(origin.calls(), 1);
        QVERIFY(cache().inspector().load().commands - sent < 12);
        // One is the test's own.
        QVERIFY(cache().figure(cache().isRedis() ? "connected_clients" : "curr_connections") <= 17);
    }

    void aCallerWithAValueDoesNotWaitOrTryTheLock() {
        const Guard guard(host());
        const Origin origin("new");
        cache().put("hot", "old", 50s);
        Pending leader = start(guard, origin);
        origin.awaitCalls(1);
        store().drop("add lock:hot");
        const Fetched fetched = must(guard.fetch("hot", origin));
        origin.open();
        QCOMPARE(fetched.value.bytes, "old");
        QCOMPARE(fetched.problem, std::nullopt);
        QCOMPARE(must(leader.get()).value.bytes, "new");
    }

    void aGeneratorThatThrowsStrandsNobody() {
        const Guard guard(host(), {.backOff = 0s});
        Pending follower;
        const auto piloted = guard.fetch("hot", [&](const std::stop_token&) -> Result<Value> {
            follower = start(guard, always("follower's"));
            clock().awaitSleepers(2);
            throw std::runtime_error("database is down");
        });
        QCOMPARE(messageOf(piloted), "database is down");
        QCOMPARE(messageOf(follower.get()), "database is down");
        QCOMPARE(must(guard.fetch("hot", always("v"))).source, Source::Generated);
    }

    void aGeneratorThatFetchesItsOwnKeyIsToldAtOnce() {
        for (const Strategy strategy : {Strategy::None, Strategy::Early}) {
            const Guard guard(host(), {.strategy = strategy, .backOff = 0s});
            Generator recursive = [&](const std::stop_token&) {
                return guard.fetch("hot", recursive).map(&Fetched::value);
            };
            QCOMPARE(codeOf(guard.fetch("hot", recursive)), ErrorCode::Deadlock);
            QCOMPARE(cache().get("lock:hot"), absent);
        }
    }

    void twoThreadsThatNeedEachOtherAreToldAtOnce() {
        const Guard guard(host());
        const Origin bothHold("");
        const auto needing = [&](const char* other) {
            return [&, other](const std::stop_token& stop) {
                return bothHold(stop)
                    .and_then([&](const Value&) { return guard.fetch(other, bothHold); })
                    .map(&Fetched::value);
            };
        };
        std::array both{start(guard, needing("b"), "a"), start(guard, needing("a"), "b")};
        bothHold.awaitCalls(2);
        bothHold.open();
        QCOMPARE(codeOf(both[0].get()), ErrorCode::Deadlock);
        QCOMPARE(codeOf(both[1].get()), ErrorCode::Deadlock);
    }

    void passengersOfAFencedFlightStartAgain() {
        const Guard guard(host());
        const Origin outdated("outdated");
        Pending leader = start(guard, outdated);
        outdated.awaitCalls(1);
        must(anotherHost().invalidate("hot"));
        Pending follower = start(guard, always("current"));
        clock().awaitSleepers(2);
        outdated.open();
        QCOMPARE(must(leader.get()).source, Source::Unstored);
        QCOMPARE(must(follower.get()).value.bytes, "current");
        QCOMPARE(cache().get("hot"), "current");
    }

    void aPassengerFromAfterAnInvalidationStartsAgain() {
        Pending late;
        // The observer runs when the value is stored, and the flight not yet over.
        const Guard guard(host(), {}, [&](const Observation&) {
            must(anotherHost().invalidate("hot"));
            late = start(Guard(host()), always("current"));
            clock().awaitSleepers(1);
        });
        QCOMPARE(must(guard.fetch("hot", always("outdated"))).source, Source::Generated);
        QCOMPARE(must(late.get()).value.bytes, "current");
    }

    void aCancelledPilotHandsOver() {
        const Guard guard(host());
        const Origin origin("never");
        std::stop_source cancel;
        Pending leader = start(guard, origin, "hot", cancel.get_token());
        origin.awaitCalls(1);
        Pending follower = start(guard, always("follower's"));
        clock().awaitSleepers(2);
        cancel.request_stop();
        QCOMPARE(codeOf(leader.get()), ErrorCode::Cancelled);
        QCOMPARE(must(clock().runUntil(follower)).source, Source::Generated);
    }
};

HERDLOCK_TEST(SingleFlightTest)

} // namespace herdlock::test

#include "single_flight_test.moc"
