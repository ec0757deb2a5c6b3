#include "tests/ui/window_driver.h"

#include <QApplication>
#include <QCheckBox>
#include <QHeaderView>
#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>

namespace herdlock::test {

/// Every control can be reached: by keyboard alone, and on a small screen.
class ReachTest : public QObject {
    Q_OBJECT

    static QWidgetList roundTrip(WindowDriver& driver, Qt::Key key) {
        QWidgetList stops;
        for (driver.press(key); !stops.contains(QApplication::focusWidget()); driver.press(key)) {
            stops += QApplication::focusWidget();
        }
        return stops;
    }

    static QString controlsMissedBy(WindowDriver& driver, Qt::Key key) {
        const QWidgetList stops = roundTrip(driver, key);
        QStringList missed;
        for (const QWidget* widget : driver.window().centralWidget()->findChildren<QWidget*>()) {
            if (widget->isVisible() && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus) != 0 &&
                widget->focusProxy() == nullptr && !stops.contains(widget)) {
                missed += widget->metaObject()->className() + (" " + widget->objectName());
            }
        }
        return missed.join('|');
    }

    static void showStuckLock(WindowDriver& driver, const TestCache& cache, const QStringList& boxes = {}) {
        cache.plantLock("lock:hot", 59min);
        driver.connectTo(cache, "shop", boxes);
        driver.pickRow(R"(Suspect\|lock:hot)");
    }

private slots:
    void tabComesToEveryControlOfEveryPageBothWays() {
        const TestCache cache(Topology::Redis);
        WindowDriver driver;
        QCOMPARE(controlsMissedBy(driver, Qt::Key_Tab), "");
        showStuckLock(driver, cache);
        for (const ui::PageInfo& page : ui::allPages) {
            driver.window().showPage(page.id);
            // A control that comes or goes with an answer of the server spoils a round.
            QTRY_COMPARE_WITH_TIMEOUT(controlsMissedBy(driver, Qt::Key_Tab), "", 60'000);
            QTRY_COMPARE_WITH_TIMEOUT(controlsMissedBy(driver, Qt::Key_Backtab), "", 60'000);
        }
    }

    void tabGoesFromTheFilterByTheTableToALinkThatEnterFollows() {
        const TestCache cache(Topology::Redis);
        WindowDriver driver;
        showStuckLock(driver, cache);
        driver.press(Qt::Key_F, Qt::ControlModifier);
        const QWidgetList stops = roundTrip(driver, Qt::Key_Tab);
        const auto link =
            std::ranges::find_if(stops, [](const QWidget* stop) { return stop->inherits("QLabel"); });
        QVERIFY(link != stops.end());
        QVERIFY(stops.indexOf(&driver.table()) >= 0);
        QVERIFY(stops.indexOf(&driver.table()) < stops.indexOf(*link));
        QVERIFY(stops.indexOf(*link) < stops.indexOf(&driver.find<QPushButton>("repair")));
        QVERIFY(stops.indexOf(&driver.find<QPushButton>("repair")) <
                stops.indexOf(&driver.find<QWidget>("load")));
        (*link)->setFocus();
        driver.press(Qt::Key_Return);
        QVERIFY(driver.showing<ui::Page>("keys") != nullptr);
    }

    void tabGoesDownAConfirmationAndEndsOnItsButtons() {
        const TestCache cache(Topology::Redis);
        WindowDriver driver;
        showStuckLock(driver, cache, {"production"});
        driver.click("release");
        driver.awaitDialog();
        driver.find<QCheckBox>("force").setChecked(true);
        driver.type("typedName", "shop");
        driver.find<QWidget>("confirm").setFocus();
        QStringList names;
        std::ranges::transform(roundTrip(driver, Qt::Key_Tab), std::back_inserter(names), &QObject::objectName);
        QCOMPARE(names.join(' '), "reason typedName force cancel confirm");
    }

    void aNarrowOverviewScrollsAsAWhole() {
        const TestCache cache(Topology::Redis);
        WindowDriver driver;
        driver.connectTo(cache);
        driver.window().showPage(ui::PageId::Overview);
        driver.window().resize(1100, 700);
        const ui::LiveTable& nodes = driver.table();
        const auto scrollsSideways = [&] {
            QStringList areas;
            for (const auto* area : driver.window().findChildren<QAbstractScrollArea*>()) {
                areas += area->horizontalScrollBar()->isVisible() ? area->metaObject()->className() : "";
            }
            return areas.join("");
        };
        QTRY_COMPARE_WITH_TIMEOUT(scrollsSideways(), "QScrollArea", 60'000);
        QTRY_COMPARE_WITH_TIMEOUT(nodes.horizontalHeader()->length(), nodes.viewport()->width(), 60'000);
    }

    void theTallestDialogKeepsItsButtonsOnTheScreen() {
        const TestCache cache(Topology::Memcached);
        WindowDriver driver;
        showStuckLock(driver, cache, {"production"});
        driver.click("repair");
        driver.awaitDialog();
        driver.find<QCheckBox>("saveRecipe").setChecked(true);
        driver.find<QCheckBox>("force").setChecked(true);
        driver.type("typedName", "shop");
        driver.type("command", "true");
        driver.type("pattern", "other");
        auto& force = driver.find<QCheckBox>("force");
        force.setFocus();
        driver.press(Qt::Key_Return);
        driver.awaitText("does not match");
        const QScrollBar* bar = driver.find<QScrollArea>().verticalScrollBar();
        driver.await([&] { return bar->maximum() > 0; }, "a body that scrolls");
        QTRY_VERIFY_WITH_TIMEOUT(force.visibleRegion().boundingRect() == force.rect(), 60'000);
        const QWidget* dialog = QApplication::activeModalWidget();
        QTRY_VERIFY_WITH_TIMEOUT(dialog->geometry().bottom() <= dialog->screen()->availableGeometry().bottom(),
                                 60'000);

        driver.find<QWidget>("confirm").setFocus();
        driver.press(Qt::Key_Return);
        QCOMPARE(QApplication::focusWidget()->objectName(), "reason");
    }
};

HERDLOCK_TEST(ReachTest)

} // namespace herdlock::test

#include "reach_test.moc"
