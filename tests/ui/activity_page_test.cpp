#include "tests/support/herd.h"
#include "tests/ui/window_driver.h"

namespace herdlock::test {

class ActivityPageTest : public OnEachServer {
    Q_OBJECT

    static void openActivity(WindowDriver& driver) {
        driver.press(Qt::Key_9, Qt::ControlModifier);
        driver.find<ui::Page>("activity");
    }

    void stampede(WindowDriver& driver, const std::string& key) {
        driver.awaitText("No key has been written");
        cache().put(key, "old");
        sendLines(cache().nodes().front(), (cache().isRedis() ? "DEL " : "delete ") + key + "\r\n");
        Herd herd(cache(), key);
        driver.pickRow("<b>top");
        driver.await(
            [&] {
                return driver.find<QWidget>("life").accessibleDescription().contains(
                    cache().isRedis() ? "Expired" : "Missed");
            },
            "the absence");
        herd.rebuild();
        driver.awaitRow(R"(<b>top.*\|Stampede\|)");
    }

private slots:
    void aStampedeIsRankedAndLeadsToARecipeThatKeepsTheKeyWarm() {
        const std::string key = "<b>top{1..3}";
        WindowDriver driver;
        driver.connectTo(cache());
        openActivity(driver);
        stampede(driver, key);
        driver.awaitText("rebuilt at least 12 times");
        driver.click("activeFamilies");
        driver.pickRow(R"(.*\|Unprotected\|)");
        driver.awaitText("rebuilt by several callers at once");

        driver.press(Qt::Key_1, Qt::ControlModifier);
        driver.click("showActivity");
        driver.awaitText("Recent events");
        driver.press(Qt::Key_1, Qt::ControlModifier);
        driver.click("keepKeyWarm");
        driver.awaitText("No recipe says how");
        driver.type("name", "top");
        driver.type("command", "printf fresh");
        driver.click("save");
        driver.awaitText("This recipe has no TTL");
        driver.await([&] { return driver.find<QWidget>("ttl").hasFocus(); }, "the focus on the TTL");
        driver.type("ttl", "1h");
        driver.click("save");
        driver.awaitText("The TTL is 60 min");
        driver.awaitText("The key is added to the recipe top");
        QVERIFY(!readFile(driver.home().recipes() + "/top.toml").contains("keep"));
        sendLines(cache().nodes().front(), (cache().isRedis() ? "DEL " : "delete ") + key + "\r\n");
        driver.click("confirm");
        driver.await([&] { return cache().get(key) == "fresh"; }, "the key to be kept warm");
        QCOMPARE(cache().get("<b>top1"), absent);

        driver.press(Qt::Key_1, Qt::ControlModifier);
        driver.find<QPushButton>("showUpdater");
        QVERIFY(driver.showing<QPushButton>("keepKeyWarm") == nullptr);
        driver.click("showUpdater");
        driver.awaitText("This window refreshes them");
    }

    void aReadOnlyConnectionOffersNoCure() {
        WindowDriver driver;
        driver.connectTo(cache(), "shop", {"readOnly"});
        openActivity(driver);
        stampede(driver, "<b>top");
        driver.awaitText("This connection is read-only");
        QVERIFY(!driver.find<QPushButton>("keepKeyWarm").isEnabled());
    }

    void aRefusalSaysWhatIsMissing() {
        const TestCache locked(cache().isRedis() ? Topology::Redis : Topology::Memcached,
                               cache().isRedis() ? ops::Arguments{"--user", "default", "on", "nopass", "~*",
                                                                  "&*", "+@all", "-client"}
                                                 : ops::Arguments{"-W"});
        WindowDriver driver;
        driver.connectTo(locked);
        openActivity(driver);
        driver.awaitText(cache().isRedis() ? "+client|tracking" : "cannot listen");
        driver.awaitText("A stampede would not be seen");
    }
};

HERDLOCK_TEST(ActivityPageTest)

} // namespace herdlock::test

#include "activity_page_test.moc"
