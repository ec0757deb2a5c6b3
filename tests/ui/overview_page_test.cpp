#include "tests/ui/window_driver.h"
#include "ui/health/chart_card.h"

#include <QLineEdit>

namespace herdlock::test {

class OverviewPageTest : public OnEachServer {
    Q_OBJECT

    void open(WindowDriver& driver, const QStringList& boxes = {}) {
        driver.connectTo(cache(), {}, boxes);
        driver.press(Qt::Key_1, Qt::ControlModifier);
    }

    /// Moves the cursor across a chart by the keyboard, until its read-out mentions `part`.
    static bool seek(ui::ChartCard& chart, const QString& part) {
        QTest::keyClick(&chart, Qt::Key_Escape);
        for (int step = 0; step < 60; ++step) {
            QTest::keyClick(&chart, Qt::Key_Right);
            if (chart.accessibleDescription().contains(part)) {
                return true;
            }
        }
        return false;
    }

private slots:
    void aStuckLockIsFixedInTwoClicks() {
        WindowDriver driver;
        open(driver);
        driver.awaitText("The cache is healthy");
        driver.awaitRow(R"(Up\|127.0.0.1)");
        cache().plantLock("lock:<b>hot</b>", 10min);
        driver.awaitText("The cache has a critical problem");
        driver.awaitText("lock:<b>hot</b> is stale, and the value of <b>hot</b> is missing");
        driver.click("release");
        driver.click("confirm");
        driver.awaitText("The cache is healthy");
        QCOMPARE(cache().get("lock:<b>hot</b>"), absent);
    }

    void manyStaleLocksAreReleasedTogether() {
        WindowDriver driver;
        for (const char* lock : {"lock:a", "lock:b", "lock:c", "lock:d"}) {
            cache().plantLock(lock, 10min);
        }
        cache().plantLock("lock:alive", 1h);
        open(driver);
        driver.click("releaseStale");
        driver.awaitDialog();
        QCOMPARE(driver.rows().size(), 4);
        driver.click("confirm");
        driver.awaitText("Released 4 of 4 locks");
        QVERIFY(cache().get("lock:alive") != absent);
    }

    void aCliffIsListedAndWarmedApart() {
        WindowDriver driver;
        must(ops::RecipeBook(driver.home().recipes())
                 .add({.name = "offers",
                       .pattern = must(ops::KeyPattern::parse("offer:{id}")),
                       .source = ops::CommandSource{{"printf", "new"}},
                       .settings = {.ttl = 1h}}));
        cache().fill("offer:", 120, "old", 30min);
        cache().fill("other:", 50, "old", 30min);
        open(driver);
        driver.awaitText("120 keys like offer:* expire together");
        auto& forecast = driver.find<ui::ChartCard>("forecast");
        QVERIFY(seek(forecast, "a cliff of offer:*"));
        QTest::keyClick(&forecast, Qt::Key_Return);
        driver.awaitText("120 of 170 listed");
        driver.click("warmKeys");
        QCOMPARE(driver.find<QLineEdit>("jitter").text(), "50%");
        driver.click("start");
        driver.click("confirm");
        driver.awaitText("120 warmed");
        driver.press(Qt::Key_1, Qt::ControlModifier);
        driver.awaitText("The cache is healthy");
        QCOMPARE(cache().get("other:1"), "old");
    }

    void anOutageIsAFindingAndThenAGap() {
        WindowDriver driver;
        open(driver, {"readOnly"});
        driver.awaitText("The cache is healthy");
        cache().stop();
        driver.awaitText("The cache is down");
        driver.awaitRow("Down");
        auto& chart = driver.find<ui::ChartCard>("commands_per_second");
        QVERIFY(seek(chart, "not watched"));
        driver.await([&] { return seek(chart, "outage or restart"); }, "the gap");
    }
};

HERDLOCK_TEST(OverviewPageTest)

} // namespace herdlock::test

#include "overview_page_test.moc"
