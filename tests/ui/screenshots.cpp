#include "tests/ui/window_driver.h"

#include <QApplication>

namespace herdlock::test {

/// Takes the manual's pictures from the real demo and lab. Not one of the tests: `./dev screenshots` runs it.
class Screenshots : public QObject {
    Q_OBJECT

    static void take(QWidget& widget, const QString& name) {
        QTest::qWait(500);
        QVERIFY(widget.grab()
                    .toImage()
                    .convertToFormat(QImage::Format_RGB32)
                    .save(SOURCE_DIR "/docs/images/" + name + ".png"));
    }

    static void openPage(WindowDriver& driver, Qt::Key digit) {
        driver.window().resize(1360, 820);
        driver.press(digit, Qt::ControlModifier);
    }

    static void runLesson(WindowDriver& driver, int lesson, Millis time) {
        openPage(driver, Qt::Key_7);
        for (int passed = 1; passed < lesson; ++passed) {
            QTest::keyClick(&driver.find<QComboBox>("lessons"), Qt::Key_Down);
        }
        driver.click("run");
        driver.await([&] { return driver.find<ui::LaneBoard>().frame().elapsed >= time; }, "the lesson");
    }

private slots:
    void theDemo() {
        WindowDriver driver;
        driver.click("demo");
        driver.pickRow("Critical");
        driver.awaitText("expire together");
        openPage(driver, Qt::Key_1);
        // For the charts to fill.
        QTest::qWait(100'000);
        take(driver.window(), "overview");

        openPage(driver, Qt::Key_9);
        driver.pickRow("bestsellers");
        take(driver.window(), "activity");

        driver.window().resize(1360, 520);
        driver.press(Qt::Key_0, Qt::ControlModifier);
        take(driver.window(), "caches");

        openPage(driver, Qt::Key_2);
        driver.pickRow(R"(Stale\|lock:hot_items)");
        take(driver.window(), "locks");

        openPage(driver, Qt::Key_5);
        driver.pickRow("products");
        driver.click("edit");
        driver.type("trialKey", "product:1300");
        driver.click("try");
        driver.awaitText("Nothing was stored");
        take(*QApplication::activeModalWidget(), "recipe");
        driver.click("cancel");

        openPage(driver, Qt::Key_4);
        driver.type("keys", "product:{1..3000}");
        driver.click("start");
        driver.click("confirm");
        QTest::qWait(12'000);
        take(driver.window(), "warming");

        openPage(driver, Qt::Key_2);
        driver.pickRow(R"(Stale\|lock:hot_items)");
        driver.click("release");
        driver.click("confirm");
        QTest::qWait(30'000);
        openPage(driver, Qt::Key_8);
        driver.pickRow(".*Critical.lock:hot_items");
        auto& chart = driver.find<QWidget>("timelineChart");
        QTest::mousePress(&chart, Qt::LeftButton, {}, {chart.width() - 190, 60});
        QTest::mouseMove(&chart, {chart.width() - 2, 60});
        QTest::mouseRelease(&chart, Qt::LeftButton, {}, {chart.width() - 2, 60});
        driver.click("zoomIn");
        QTest::qWait(1000);
        driver.pickRow(".*Critical.lock:hot_items");
        take(driver.window(), "timeline");
    }

    void theDarkTheme() {
        WindowDriver driver;
        driver.trigger("&Dark");
        driver.click("demo");
        driver.pickRow("Critical");
        driver.awaitText("expire together");
        openPage(driver, Qt::Key_3);
        driver.type("filter", "product");
        driver.pickRow("product:1");
        take(driver.window(), "keys");
    }

    void theLab() {
        WindowDriver driver;
        runLesson(driver, 7, 14s);
        take(driver.window(), "lab");
    }

    void theClass() {
        WindowDriver driver;
        runLesson(driver, 2, 23s);
        driver.find<QSlider>("position");
        driver.press(Qt::Key_F11);
        driver.window().showNormal();
        driver.window().resize(1280, 720);
        take(driver.window(), "class");
        driver.click("stepsView");
        for (int step = 0; step < 9; ++step) {
            driver.click("nextStep");
        }
        take(driver.window(), "steps");
    }

    void theDrill() {
        WindowDriver driver;
        openPage(driver, Qt::Key_7);
        driver.trigger("A dead holder");
        driver.awaitText("A part of the shop hangs");
        openPage(driver, Qt::Key_2);
        driver.awaitRow("Stale");
        take(driver.window(), "drill");
    }
};

HERDLOCK_TEST(Screenshots)

} // namespace herdlock::test

#include "screenshots.moc"
