#include "tests/ui/window_driver.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QTreeWidget>

namespace herdlock::test {

class KeysPageTest : public OnEachServer {
    Q_OBJECT

    void openKeys(WindowDriver& driver) {
        driver.connectTo(cache());
        driver.press(Qt::Key_3, Qt::ControlModifier);
    }

    static void awaitPreview(WindowDriver& driver, const QString& start) {
        driver.await([&] { return driver.find<QPlainTextEdit>("preview").toPlainText().startsWith(start); },
                     start);
    }

private slots:
    void aValueIsSearchedAsATreeAndCopiedAndSavedWhole() {
        WindowDriver driver;
        const QByteArray json = R"({"cart":{"items":["Green tea","Pot"]},"note":)" + QByteArray("\"") +
                                QByteArray(30'000, 'x') + "\"}";
        cache().put("cart", json.toStdString());
        openKeys(driver);
        driver.pickRow("cart");
        const auto shownIn = [](QTreeWidget& tree) {
            QStringList cells;
            for (QTreeWidgetItem* item = tree.topLevelItem(0); item != nullptr; item = tree.itemBelow(item)) {
                cells += item->text(0) + " " + item->text(1);
            }
            return cells;
        };
        QCOMPARE(shownIn(driver.find<QTreeWidget>("members")).size(), 4);
        driver.click("enlargeValue");
        driver.awaitDialog();
        driver.type("searchValue", "TEA");
        QCOMPARE(shownIn(driver.find<QTreeWidget>("members")),
                 (QStringList{"cart {1}", "items [2]", "0 \"Green tea\""}));
        driver.awaitText("1 found");
        driver.click("close");
        driver.click("copyValue");
        driver.awaitText("Copied all 29.3 KiB");
        QCOMPARE(QApplication::clipboard()->text(), json);
        driver.click("saveValue");
        QCOMPARE(driver.saveAs("json"), json);
    }

    void showsTtlsLocksAndDueKeysAndSortsThem() {
        WindowDriver driver;
        cache().put("a-eternal", "{\"id\":7}", std::nullopt);
        cache().put("b-locked", "v", 50min);
        cache().put("c-due\xff", "v", 99s);
        cache().plantLock("lock:b-locked", 10min);
        openKeys(driver);
        const QAbstractItemModelTester tester(driver.table().model());
        QCOMPARE(driver.awaitRow(R"(a-eternal\|string\|\d+ bytes\|no expiry\|$)"), 0);
        driver.awaitRow(R"(b-locked\|.*\|49 min \d\d s\|Stale)");
        driver.awaitRow(R"(c-due\\xff\|.*\|due · \d+ s)");

        driver.pickRow("a-eternal");
        driver.click("decoded");
        awaitPreview(driver, "{\n  \"id\": 7");
        driver.click("hex");
        awaitPreview(driver, "0000  7b 22");

        QHeaderView* header = driver.table().horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                          {header->sectionViewportPosition(3) + 20, 10});
        driver.await([&] { return driver.awaitRow("c-due") == 0; }, "the sort");
        QCOMPARE(driver.table().selectedRow(), 3);
        driver.table().setFocus();
        driver.press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "a-eternal");

        driver.type("filter", R"(\xff)");
        driver.awaitText("1 of 4 listed");
    }

    void aMissingKeyIsBuiltByATypedCommandThatBecomesARecipe() {
        WindowDriver driver;
        openKeys(driver);
        driver.awaitText("This cache is empty");
        driver.type("filter", "product:7");
        driver.press(Qt::Key_Return);
        driver.click("regenerate");
        driver.type("command", "printf 'no. %s' {id}");
        driver.click("saveRecipe");
        driver.type("recipeName", "products");
        driver.type("pattern", "product:{id}");
        driver.type("ttl", "soon");
        driver.click("confirm");
        driver.awaitText("'soon' is not a duration");
        driver.type("ttl", "2h");
        driver.click("confirm");
        driver.awaitText("Regenerated product:7");
        awaitPreview(driver, "no. 7");
        const ops::Recipe saved = ops::RecipeBook(driver.home().recipes()).reload()->all.at(0);
        QCOMPARE(saved.settings.ttl, 2h);
        QCOMPARE(saved.caches, QStringList(ops::Profile{.url = cache().url()}.address()));

        driver.click("invalidate");
        driver.click("confirm");
        driver.awaitText("Deleted the value");
        QCOMPARE(cache().get("product:7"), absent);
    }

    void aQueueIsDroppedOnlyByForce() {
        const TestCache redis(Topology::Redis);
        redis.redis({"RPUSH", "jobs", "a", "b"});
        WindowDriver driver;
        driver.connectTo(redis);
        driver.press(Qt::Key_3, Qt::ControlModifier);
        driver.pickRow("jobs");
        driver.awaitText("Herdlock cannot write a Redis list");
        QVERIFY(!driver.find<QPushButton>("regenerate").isEnabled());
        driver.click("invalidate");
        driver.awaitText("jobs is a Redis list with 2 members");
        QVERIFY(!driver.find<QPushButton>("confirm").isEnabled());
        driver.click("force");
        driver.click("confirm");
        driver.awaitText("Deleted the value");
    }

    void anotherFormatIsRefusedInTheDialog() {
        WindowDriver driver;
        cache().put("cart", "a:0:{}");
        openKeys(driver);
        driver.pickRow("cart");
        driver.click("regenerate");
        driver.type("command", "printf N");
        driver.click("confirm");
        driver.awaitText("The cached value of cart is PHP serialize");
        QCOMPARE(cache().get("cart"), "a:0:{}");
        QTest::keyClick(&driver.find<QComboBox>("encoding"), Qt::Key_Down);
        driver.click("confirm");
        driver.awaitText("Regenerated cart");
    }
};

HERDLOCK_TEST(KeysPageTest)

} // namespace herdlock::test

#include "keys_page_test.moc"
