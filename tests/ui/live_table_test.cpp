#include "tests/support/test_case.h"
#include "ui/common/job_runner.h"
#include "ui/common/live_table.h"
#include "ui/locks/lock_model.h"

#include <QAbstractItemModelTester>
#include <QHeaderView>
#include <QScrollBar>

#include <latch>

namespace herdlock::test {

class LiveTableTest : public QObject {
    Q_OBJECT

    /// Locks named by the numbers from `first` up to `end`.
    static std::shared_ptr<const ops::CacheSnapshot> numberedLocks(int first, int end) {
        ops::LockSnapshot snapshot;
        for (int number = first; number < end; ++number) {
            snapshot.locks.push_back({.name = std::to_string(number)});
        }
        return std::make_shared<ops::CacheSnapshot>(
            ops::CacheSnapshot{.databases = {{0, {std::make_shared<ops::LockIndex>(std::move(snapshot))}}}});
    }

private slots:
    void selectionAndScrollFollowTheirRows() {
        ui::LockModel model(systemClock(), nullptr);
        const QAbstractItemModelTester tester(&model);
        ui::LiveTable table(&model, {});
        table.show();
        model.arrange(numberedLocks(200, 300), {});
        QTRY_VERIFY(table.verticalScrollBar()->maximum() > 50);
        table.verticalScrollBar()->setValue(50);
        table.selectRow(52);

        for (const auto& [first, end] : {std::pair(100, 400), {240, 290}}) {
            model.arrange(numberedLocks(first, end), {});
            QCOMPARE(model.nameAt(must(table.selectedRow())), "252");
            QCOMPARE(model.nameAt(table.visibleRows().first), "250");
        }
        model.arrange(numberedLocks(500, 600), {});
        QCOMPARE(table.selectedRow(), std::nullopt);
    }

    void millionsOfRowsComeInStepsThatCannotBeSelected() {
        ui::LockModel model(systemClock(), nullptr);
        ui::LiveTable table(&model, {});
        table.setSelectionMode(QAbstractItemView::ExtendedSelection);
        model.arrange(numberedLocks(0, 3), {});
        QVERIFY(model.makeRoomFor(1000));
        QCOMPARE(model.rowCount(), 3);
        int steps = 1;
        while (!model.makeRoomFor(1'000'000)) {
            ++steps;
        }
        QCOMPARE(steps, 4);
        table.selectAll();
        QCOMPARE(table.selectedCount(), 3);
        QCOMPARE(table.visibleRows().second, 3);
        model.arrange(numberedLocks(0, 5), {});
        QCOMPARE(model.rowCount(), 5);
    }

    void downStartsAtTheFirstRow() {
        ui::LockModel model(systemClock(), nullptr);
        ui::LiveTable table(&model, {});
        model.arrange(numberedLocks(0, 3), {});
        table.selectionModel()->setCurrentIndex(model.index(0, 0), QItemSelectionModel::NoUpdate);
        for (const int row : {0, 1}) {
            QTest::keyClick(&table, Qt::Key_Down);
            QCOMPARE(table.selectedRow(), row);
        }
    }

    void namesFillAWideTableAndStayReadableInANarrowOne() {
        ui::LockModel model(systemClock(), nullptr);
        ui::LiveTable table(&model, {});
        table.resize(400, 300);
        table.show();
        model.arrange(numberedLocks(0, 100), {});
        QTRY_COMPARE(table.columnWidth(ui::LockModel::NameField), 120);
        QTRY_VERIFY(table.horizontalScrollBar()->isVisible());

        QVERIFY(table.isColumnHidden(ui::LockModel::HolderField));

        table.resize(900, 300);
        QTRY_VERIFY(!table.isColumnHidden(ui::LockModel::HolderField));
        for (const int verdicts : {108, 60}) {
            table.setColumnWidth(ui::LockModel::VerdictField, verdicts);
            QTRY_COMPARE(table.horizontalHeader()->length(), table.viewport()->width());
            QTRY_VERIFY(!table.horizontalScrollBar()->isVisible());
        }
    }

    void whileTheOperatorPicksNoRowMoves() {
        ui::LockModel model(systemClock(), nullptr);
        model.arrange(numberedLocks(2, 5), {});
        model.updateInPlace(numberedLocks(1, 4), {});
        QCOMPARE(model.rowCount(), 4);
        QCOMPARE(model.nameAt(0) + model.nameAt(1) + model.nameAt(2) + model.nameAt(3), "2341");
        QVERIFY(model.at(2).gone);
    }

    void theNewestJobWinsAndADeadRunnerHearsNothing() {
        QThreadPool pool;
        pool.setMaxThreadCount(4);
        std::latch go(1);
        QList<int> delivered;
        const auto deliver = [&](int number) { delivered += number; };
        const auto held = [&](int number) {
            return [&go, number](ui::Job&) {
                go.wait();
                return number;
            };
        };
        ui::JobRunner runner(pool);
        ui::JobRunner stopped(pool);
        for (const int number : {1, 2, 3}) {
            runner.run(held(number), deliver);
        }
        stopped.run(held(4), deliver);
        stopped.requestStop();
        ui::JobRunner(pool).run(held(5), deliver);
        go.count_down();

        QTRY_VERIFY(!runner.isBusy() && !stopped.isBusy());
        pool.waitForDone();
        QCoreApplication::processEvents();
        std::ranges::sort(delivered);
        QCOMPARE(delivered, (QList{3, 4}));
    }
};

HERDLOCK_TEST(LiveTableTest)

} // namespace herdlock::test

#include "live_table_test.moc"
