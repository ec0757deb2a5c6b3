#include "tests/guard/in_process_test.h"

namespace herdlock::test {

class OutageTest : public InProcessTest {
    Q_OBJECT

private slots:
    void oneFlightForEachKeyAndACapOnAll() {
        cache().stop();
        const Guard guard(host(), {.localGenerations = 2});
        const Origin origin("local");
        std::vector<Pending> callers;
        for (const char* key : {"a", "a", "b", "b", "c", "c", "d", "d"}) {
            callers.push_back(start(guard, origin, key));
        }
        origin.awaitCalls(2);
        // Six callers, and the timers of the two generations.
        clock().awaitSleepers(8);
        QCOMPARE(origin.calls(), 2);
        origin.open();
        for (Pending& caller : callers) {
            const Fetched fetched = must(caller.get());
            QCOMPARE(fetched.source, Source::Unstored);
            QCOMPARE(must(fetched.problem).code, ErrorCode::Unreachable);
        }
        QCOMPARE(origin.calls(), 4);
    }

    void theQueueHasALimitAndANestedFetchSkipsIt() {
        cache().stop();
        const Guard guard(host(), {.localGenerations = 1});
        Result<Fetched> queued;
        const auto outer = guard.fetch("outer", [&](const std::stop_token&) {
            Pending other = start(guard, always("v"));
            queued = clock().runUntil(other, 1s);
            return guard.fetch("inner", always("nested")).map(&Fetched::value);
        });
        QCOMPARE(codeOf(queued), ErrorCode::WaitOver);
        QCOMPARE(must(outer).value.bytes, "nested");
    }

    void aKeyThatAGeneratorWaitsForSkipsTheQueue() {
        cache().stop();
        const Guard guard(host(), {.localGenerations = 1});
        Pending queued;
        const auto page = guard.fetch("page", [&](const std::stop_token&) {
            queued = start(guard, always("header"), "header");
            clock().awaitSleepers(2);
            return guard.fetch("header", always("again")).map(&Fetched::value);
        });
        QCOMPARE(must(page).value.bytes, "header");
        QCOMPARE(must(queued.get()).value.bytes, "header");
    }

    void aGeneratorThatHangsIsToldToStopAndLeftBehind() {
        store().drop("read hot");
        const Guard guard(host());
        const Origin deaf("late");
        std::stop_token told;
        Pending hung = start(guard, [&](const std::stop_token& stop) {
            told = stop;
            return deaf({});
        });
        deaf.awaitCalls(1);
        clock().advance(5min);
        QCOMPARE(must(guard.fetch("hot", always("v"))).source, Source::Generated);
        QVERIFY(told.stop_requested());
        deaf.open();
        QCOMPARE(must(hung.get()).source, Source::Unstored);
    }

    void aSickOriginIsSparedWithoutALockToo() {
        cache().stop();
        const Guard guard(host());
        QCOMPARE(messageOf(guard.fetch("hot", always(failure(ErrorCode::GeneratorFailed, "sick")))), "sick");
        QCOMPARE(messageOf(guard.fetch("hot", always("well"))), "sick");
        clock().advance(1s);
        QCOMPARE(must(guard.fetch("hot", always("well"))).value.bytes, "well");
    }

    void aHolderFreesItsLockWhileOthersOnlyProbe() {
        const Guard guard(hostOn(cache().storeWithTimeout(1s)));
        must(guard.fetch("hot", [&](const std::stop_token&) {
            cache().setFrozen(true);
            const bool answered = guard.peek("a") || guard.peek("b");
            cache().setFrozen(false);
            return answered ? "unexpected" : "v";
        }));
        QCOMPARE(guard.counters().outage, 2U);
        QCOMPARE(cache().get("lock:hot"), absent);
    }

    void aFrozenServerIsOnlyProbed() {
        Url hasty = cache().url();
        hasty.timeout = 300ms;
        const Backend backend = must(Backend::open(hasty));
        const Guard guard(hostOn(backend.store));
        cache().put("hot", "cached");
        cache().setFrozen(true);
        for (int call = 0; call < 200; ++call) {
            QCOMPARE(must(guard.fetch("hot", always("local"))).value.bytes, "local");
        }
        QVERIFY(backend.inspector->load().commands < 100);
        cache().setFrozen(false);
        QTRY_COMPARE(must(guard.fetch("hot", always("local"))).value.bytes, "cached");
    }

    void aRestartGoesUnnoticed() {
        const Guard guard(host(), {.outage = Outage::Fail});
        must(guard.fetch("hot", always("before")));
        cache().restart();
        QCOMPARE(must(guard.fetch("hot", always("after"))).source, Source::Generated);
    }
};

HERDLOCK_TEST(OutageTest)

} // namespace herdlock::test

#include "outage_test.moc"
