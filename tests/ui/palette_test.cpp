#include "tests/ui/window_driver.h"

#include <QTreeWidget>

namespace herdlock::test {

class PaletteTest : public QObject {
    Q_OBJECT

    static QStringList choicesFor(WindowDriver& driver, const QString& typed) {
        driver.trigger("&Go to…");
        driver.type("search", typed);
        QStringList titles;
        for (QTreeWidgetItemIterator item(&driver.find<QTreeWidget>("commands")); *item != nullptr; ++item) {
            titles += (*item)->text(0);
        }
        return titles;
    }

    static void choose(WindowDriver& driver, const QString& typed) {
        QVERIFY(!choicesFor(driver, typed).isEmpty());
        QTest::keyClick(&driver.find<QLineEdit>("search"), Qt::Key_Return);
    }

private slots:
    void itLeadsToAPageAKeyAndAnActionThatStillAsks() {
        const TestCache cache(Topology::Redis);
        cache.put("item:<b>1", "tea", 1h);
        WindowDriver driver;
        driver.connectTo(cache);
        choose(driver, "AUDIT");
        driver.find<ui::Page>("audit");
        choose(driver, "item:<b>1");
        driver.find<ui::Page>("keys");
        driver.await([&] { return driver.find<QPushButton>("invalidate").isEnabled(); }, "the key");
        choose(driver, "inval");
        driver.find<QPushButton>("confirm");
        driver.awaitText("item:<b>1");
        QCOMPARE(cache.get("item:<b>1"), "tea");
    }

    void itOpensASavedCacheButNotDuringADrill() {
        const TestCache cache(Topology::Memcached);
        WindowDriver driver;
        driver.connectTo(cache, "shop");
        driver.trigger("Dis&connect");
        choose(driver, "shop");
        QTRY_COMPARE(driver.window().windowTitle(), "shop");
        driver.press(Qt::Key_7, Qt::ControlModifier);
        driver.trigger("An expiry cliff");
        driver.awaitText("A sale starts");
        QCOMPARE(choicesFor(driver, "shop"), QStringList("Open the key shop"));
    }
};

HERDLOCK_TEST(PaletteTest)

} // namespace herdlock::test

#include "palette_test.moc"
