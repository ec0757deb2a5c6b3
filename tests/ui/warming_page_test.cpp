#include "tests/support/test_origin.h"
#include "tests/ui/window_driver.h"

namespace herdlock::test {

class WarmingPageTest : public OnEachServer {
    Q_OBJECT

    void open(WindowDriver& driver, const QByteArray& recipe, const QStringList& boxes = {}) {
        writeFile(driver.home().recipes() + "/products.toml", recipe);
        driver.connectTo(cache(), "shop", boxes);
        driver.press(Qt::Key_4, Qt::ControlModifier);
    }

private slots:
    void aColumnOfAFetchedTableIsWarmedForAnEvent() {
        const TestOrigin origin;
        const TestOrigin files([](const auto&) { return TestOrigin::Reply{200, "Name;No\nTea;1\nPot;2\n"}; });
        WindowDriver driver;
        cache().put("product:2", "old", 50min);
        open(driver, origin.recipe("ttl = '1h'"));
        driver.click("openUrl");
        driver.type("listUrl", QString::fromStdString(files.url()) + "/offers.csv");
        driver.click("confirm");
        driver.awaitText("no column is headed 'key'");
        auto& column = driver.find<QComboBox>("column");
        QCOMPARE(column.itemText(2), "No (1)");
        QTest::keyClick(&column, Qt::Key_End);
        driver.type("keyTemplate", "product:{value}");
        driver.awaitText("product:1\nproduct:2");
        driver.awaitText("1 missing, 0 due, 1 fresh");
        driver.type("lastFor", "2h");
        driver.awaitText("is too short: it is 60 min, so 2 keys will not last for 2 h");
        driver.type("ttl", "3h");
        driver.type("rate", "1000");
        driver.await([&] { return !driver.text().contains("too short"); }, "the new plan");
        QCOMPARE(origin.calls(), 0U);
        driver.click("estimate");
        driver.awaitText("Timed calls: 2");
        driver.click("start");
        driver.click("confirm");
        driver.awaitText("Cached now: 2 of 2 keys. Keys that will last for 2 h: 2.");
        QCOMPARE(files.calls(), 1U);
    }

    void plansRunsAndRetriesTheFailures() {
        std::atomic<bool> mended = false;
        const TestOrigin origin([&](const auto& request) {
            return request.target == "/7" && !mended ? TestOrigin::Reply{500, "<b>Oops</b>"}
                                                     : TestOrigin::echo(request);
        });
        WindowDriver driver;
        cache().put("product:2", "fresh");
        open(driver, origin.recipe(), {"production"});
        driver.type("keys", "product:{9..1}");
        driver.awaitText("counts down");
        driver.type("keys", "product:{1..9}");
        driver.awaitText("9 keys: 8 missing, 0 due, 1 fresh");
        driver.awaitRow(R"(Fresh\|product:2\|products)");

        const auto confirm = [&] {
            driver.type("typedName", "shop");
            driver.click("confirm");
        };
        driver.click("start");
        confirm();
        driver.awaitText("7 warmed, 1 skipped, 1 failed, in");
        const auto& notice = driver.find<ui::Banner>("notice");
        driver.await([&] { return notice.text().contains("1 failed"); }, "the notice of the end");
        QCOMPARE(notice.tone(), ui::Tone::Warning);
        driver.await([&] { return driver.rows().size() == 1; }, "the failure alone");
        driver.pickRow(R"(Failed\|product:7)");
        driver.awaitText(".\n<b>Oops</b>");
        mended = true;
        driver.find<QPushButton>("retry");
        driver.press(Qt::Key_G, Qt::ControlModifier);
        confirm();
        driver.awaitRow(R"(Warmed\|product:7)");
        driver.awaitText("the failures of the last run, which warmed 7 keys");
        QCOMPARE(cache().get("product:7"), "from /7");
        QCOMPARE(origin.calls(), 9U);
        driver.click("newRun");
        driver.awaitText("0 missing, 0 due, 9 fresh");
    }

    void aMismatchShowsBeforeTheRun() {
        const TestOrigin origin;
        WindowDriver driver;
        cache().fill("product:", 3, "a:0:{}", 3600s);
        open(driver, origin.recipe());
        driver.type("keys", "product:{5..9}");
        driver.awaitRow(R"(Missing\|product:5\|.*60 min .the usual TTL of similar keys)");
        QCOMPARE(origin.calls(), 0U);
        driver.click("start");
        driver.awaitText("5 keys cannot be warmed. product:5 is not cached, but product:");
        QCOMPARE(origin.calls(), 1U);
        QCOMPARE(cache().get("product:5"), absent);
    }

    void pausesAndCancelsARunFromAFile() {
        TestOrigin origin;
        WindowDriver driver;
        open(driver, origin.recipe());
        const QString file = driver.home().config + "/sale.csv";
        writeFile(file, "Sale\r\nName;Key\r\nTea;product:1\r\nPot;product:2\r\nCup;product:3\r\n");
        driver.click("openFile");
        auto& name = driver.find<QLineEdit>("fileNameEdit");
        name.setText(file);
        QTest::keyClick(&name, Qt::Key_Return);
        driver.awaitText("3 keys: 3 missing");
        driver.type("concurrency", "1");
        origin.setShut(true);
        driver.click("start");
        driver.click("confirm");
        origin.awaitCalls(1);
        driver.click("pauseRun");
        origin.setShut(false);
        driver.awaitText("1 of 3 · paused");
        driver.press(Qt::Key_W, Qt::ControlModifier);
        driver.pickRow("shop");
        driver.click("open");
        driver.awaitRow(R"(Warmed\|product:1)");
        origin.setShut(true);
        driver.press(Qt::Key_Space);
        origin.awaitCalls(2);
        driver.click("cancelRun");
        driver.awaitText("1 warmed, 0 skipped, 0 failed, 2 not tried.");
        QCOMPARE(cache().get("lock:product:2"), absent);
    }

    void takesTheSelectionOrTheFilterOfTheKeysPage() {
        const TestOrigin origin;
        WindowDriver driver;
        for (const char* key : {"other", "product:1", "product:2", "product:3", "lock:product:9"}) {
            cache().put(key, "old");
        }
        open(driver, origin.recipe());
        driver.press(Qt::Key_3, Qt::ControlModifier);
        driver.pickRow("other");
        driver.press(Qt::Key_Down, Qt::ShiftModifier);
        driver.click("warmKeys");
        driver.awaitText("2 keys: 0 missing, 0 due, 1 fresh, 1 without a recipe");

        driver.press(Qt::Key_3, Qt::ControlModifier);
        driver.type("filter", "product");
        driver.awaitText("4 of 5 listed");
        driver.click("warmKeys");
        driver.awaitText("3 keys: 0 missing, 0 due, 3 fresh");
        driver.click("all");
        driver.click("start");
        driver.click("confirm");
        driver.awaitText("3 warmed, 0 skipped, 0 failed, in");
        QCOMPARE(cache().get("product:3"), "from /3");
    }

    void keepsWarmOnlyOnceSwitchedOn() {
        const TestOrigin origin([](const auto& request) {
            return request.target == "/2" ? TestOrigin::Reply{500} : TestOrigin::echo(request);
        });
        WindowDriver driver;
        open(driver, origin.recipe("keep = ['product:{1..2}']"));
        const QAbstractItemModel& schedules = *driver.find<ui::LiveTable>("schedules").model();
        const auto cell = [&](int column) { return schedules.index(0, column).data().toString(); };
        QCOMPARE(cell(3), "due now");
        QCOMPARE(origin.calls(), 0U);
        driver.click("keepWarm");
        driver.click("confirm");
        driver.await([&] { return cell(4).startsWith("1 key · HTTP 500") && cell(2).contains(':'); },
                     "the failure");
        QCOMPARE(cache().get("product:1"), "from /1");
        driver.press(Qt::Key_W, Qt::ControlModifier);
        driver.awaitText("no longer kept warm");
    }
};

HERDLOCK_TEST(WarmingPageTest)

} // namespace herdlock::test

#include "warming_page_test.moc"
