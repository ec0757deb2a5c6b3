#include "actions/warming/pacer.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class PacerTest : public QObject {
    Q_OBJECT

    static constexpr Instant start{1h};

private slots:
    void capsTheCallsAtOnceAndTheirRate() {
        ops::Pacer pacer({.concurrency = 2, .perSecond = 10});
        pacer.start(start);
        QCOMPARE(pacer.nextStart(), start + 100ms);
        pacer.start(start + 5s);
        QCOMPARE(pacer.nextStart(), std::nullopt);
        pacer.succeed();
        QCOMPARE(pacer.nextStart(), start + 5100ms);
    }

    void halvesOnceForManyRefusalsAndWorksItsWayBack() {
        ops::Pacer pacer({.concurrency = 32});
        std::vector<ops::Pacer::Round> rounds(32);
        std::ranges::generate(rounds, [&] { return pacer.start(start); });
        for (const auto round : rounds) {
            QVERIFY(pacer.backOff(round, start, {}));
        }
        QCOMPARE(pacer.allowed(), 16U);
        QCOMPARE(pacer.nextStart(), start + 250ms);
        for (int call = 0; call < 1000; ++call) {
            pacer.start(start);
            pacer.succeed();
        }
        QCOMPARE(pacer.allowed(), 32U);
    }

    void doesNotWaitForHours() {
        ops::Pacer pacer({});
        QVERIFY(!pacer.backOff(pacer.start(start), start, 1h));
    }
};

HERDLOCK_TEST(PacerTest)

} // namespace herdlock::test

#include "pacer_test.moc"
