#include "tests/support/manual_clock.h"
#include "tests/support/test_case.h"
#include "training/lab/latencies.h"
#include "training/lab/origin_model.h"

namespace herdlock::test {

class MeasuresTest : public QObject {
    Q_OBJECT

    /// How long this many calls take that begin together, and how many of them succeed.
    static std::pair<Millis, int> crowd(int calls) {
        const ops::lab::Setup setup{.originTime = 1s, .capacity = 2, .timeout = 4s};
        ManualClock clock;
        ops::lab::OriginModel origin(setup, clock);
        const Instant start = clock.now();
        std::vector<std::future<Result<int>>> results(static_cast<std::size_t>(calls));
        std::ranges::generate(results,
                              [&] { return std::async(std::launch::async, [&] { return origin.call({}); }); });
        const auto isOver = [](const auto& result) { return result.wait_for(0s) == std::future_status::ready; };
        // Time moves only while every call sleeps, and all of them end in the same step.
        clock.awaitSleepers(calls);
        while (!std::ranges::any_of(results, isOver)) {
            clock.advance(500ms);
            await([&] { return clock.sleepers() == calls || std::ranges::all_of(results, isOver); },
                  "the calls");
        }
        return {clock.since(start),
                std::ranges::count_if(results, [](auto& result) { return result.get().has_value(); })};
    }

private slots:
    void theOriginSlowsDownBeyondItsCapacityAndTimesOut() {
        QCOMPARE(crowd(2), std::pair(Millis(1s), 2));
        QCOMPARE(crowd(4), std::pair(Millis(2s), 4));
        QCOMPARE(crowd(16), std::pair(Millis(4s), 0));
    }

    void percentilesAreWithinAHundredth() {
        ops::lab::Latencies latencies;
        QCOMPARE(latencies.percentile(0.5).count(), 0);
        for (int ms = 1; ms <= 1000; ++ms) {
            latencies.add(Millis(ms));
        }
        QVERIFY(std::abs(latencies.percentile(0.5).count() - 500) <= 5);
        QVERIFY(std::abs(latencies.percentile(0.99).count() - 990) <= 9.9);
    }
};

HERDLOCK_TEST(MeasuresTest)

} // namespace herdlock::test

#include "measures_test.moc"
