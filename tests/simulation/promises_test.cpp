#include "tests/simulation/simulate.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class PromisesTest : public QObject {
    Q_OBJECT

private slots:
    void holdInThousandsOfSchedules() {
        QCOMPARE(simulate({}, {"1", "5000"}), "5000 schedules kept every promise.\nExit 0");
    }

    void aSeedAlwaysGivesTheSameSchedule() {
        QSet<QString> traces;
        for (int seed = 1; seed <= 20; ++seed) {
            traces += simulate({}, {"--replay", QString::number(seed)});
            traces += simulate({}, {"--replay", QString::number(seed)});
        }
        QCOMPARE(traces.size(), 20);
    }
};

HERDLOCK_TEST(PromisesTest)

} // namespace herdlock::test

#include "promises_test.moc"
