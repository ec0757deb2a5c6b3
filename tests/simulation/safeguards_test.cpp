#include "tests/simulation/simulate.h"
#include "tests/support/test_case.h"

#include <QRegularExpression>

namespace herdlock::test {

class SafeguardsTest : public QObject {
    Q_OBJECT

private slots:
    void removingOneIsCaughtAndReplays_data() {
        QTest::addColumn<QString>("variant");
        QTest::addColumn<QString>("promise");
        for (const QString& safeguard : QString(SAFEGUARDS).split(' ', Qt::SkipEmptyParts)) {
            const QString name = safeguard.section(':', 0, 0);
            QTest::newRow(qPrintable(name)) << "_without_" + name << safeguard.section(':', 1);
        }
    }

    void removingOneIsCaughtAndReplays() {
        QFETCH(QString, variant);
        QFETCH(QString, promise);
        QString verdict;
        int seed = 0;
        // Without it other promises may break as well, and sooner.
        while (!verdict.contains("Promise " + promise + " is broken")) {
            verdict = simulate(variant, {QString::number(seed + 1), "5000"});
            VERIFY_MENTIONS(verdict, "--replay");
            seed = QRegularExpression("--replay (\\d+)").match(verdict).captured(1).toInt();
        }
        QVERIFY(simulate(variant, {"--replay", QString::number(seed)}).endsWith(verdict));
    }
};

HERDLOCK_TEST(SafeguardsTest)

} // namespace herdlock::test

#include "safeguards_test.moc"
