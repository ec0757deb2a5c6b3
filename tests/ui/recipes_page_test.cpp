#include "tests/support/test_origin.h"
#include "tests/ui/window_driver.h"

#include <QPlainTextEdit>

namespace herdlock::test {

class RecipesPageTest : public OnEachServer {
    Q_OBJECT

    void open(WindowDriver& driver) {
        driver.connectTo(cache());
        driver.press(Qt::Key_5, Qt::ControlModifier);
    }

private slots:
    void aNewRecipeIsMatchedTriedAndSaved() {
        const TestOrigin origin;
        WindowDriver driver;
        cache().put("product:7", "old");
        cache().put("product:70", "old");
        writeFile(driver.home().recipes() + "/one.toml",
                  "version = 1\npattern = 'product:70'\ncommand = ['true']");
        open(driver);
        driver.click("newRecipe");
        driver.type("name", "products");
        driver.type("pattern", "product:{id}");
        driver.awaitText("Cached keys that match: 2, of which another recipe is used for 1");
        QCOMPARE(driver.rows(), (QStringList{"product:7|", "product:70|uses 'one'"}));
        QTest::keyClick(&driver.find<QComboBox>("source"), Qt::Key_Down);
        driver.type("url", QString::fromStdString(origin.url()) + "/{sku}");
        driver.click("try");
        driver.awaitText("URL: {sku} is not a capture");
        driver.type("url", QString::fromStdString(origin.url()) + "/{id}");
        driver.click("try");
        driver.awaitText("It differs from the cached value");
        QCOMPARE(driver.find<QPlainTextEdit>("preview").toPlainText(), "- old\n+ from /7");
        QCOMPARE(cache().get("product:7"), "old");

        driver.click("save");
        driver.awaitText("'one' is used for keys");
        driver.type("filter", "product:70");
        driver.awaitRow(R"(one\|.*Used for this key)");
        driver.pickRow(R"(products\|.*HTTP.*Not used)");
        driver.click("warmKeys");
        driver.awaitText("1 key: 0 missing, 0 due, 1 fresh");
    }

    void anEditLeavesTheRestOfTheFileAndIsNotLostUnasked() {
        WindowDriver driver;
        const QString path = driver.home().recipes() + "/report.toml";
        const QByteArray original =
            "# Slow.\nversion = 1\npattern = 'report\\x20'\ncommand = ['sh', '-c', \"a\\r\\n\\u00a0b\"]\n";
        writeFile(path, original);
        open(driver);
        driver.click("edit");
        driver.type("ttl", "2h");
        driver.click("cancel");
        driver.awaitText("have not been saved");
        driver.press(Qt::Key_Escape);
        driver.click("save");
        driver.awaitRow(R"(report\|.*2 h)");
        QCOMPARE(readFile(path), original + "ttl = \"2h\"\n");
    }

    void aRecipeMadeHereIsForThisCacheAlone() {
        WindowDriver driver;
        writeFile(driver.home().recipes() + "/real.toml",
                  "version = 1\npattern = 'hot'\ncommand = ['true']\ncaches = ['shop']");
        driver.connectTo(cache(), "staging");
        driver.press(Qt::Key_5, Qt::ControlModifier);
        driver.awaitRow(R"(real\|.*Other caches)");
        driver.click("newRecipe");
        driver.type("name", "sample");
        driver.type("pattern", "hot");
        driver.type("command", "true");
        QTest::keyClick(&driver.find<QComboBox>("allow_empty"), Qt::Key_Down);
        driver.click("save");
        driver.awaitRow(R"(sample\|)");
        QCOMPARE(
            readFile(driver.home().recipes() + "/sample.toml"),
            "version = 1\npattern = \"hot\"\ncaches = [ \"staging\" ]\ncommand = [ \"true\" ]\nallow_empty = true\n");
    }

    void followsTheFilesAndDeletesOne() {
        WindowDriver driver;
        open(driver);
        driver.awaitText("No recipes yet");
        const QString path = driver.home().recipes() + "/bad.toml";
        writeFile(path, "version = 1\npattern = 'a'\ncomand = ['true']");
        driver.awaitText("bad.toml, line 3: comand is not a field");
        driver.click("delete");
        driver.click("confirm");
        driver.awaitText("No recipes yet");
        QVERIFY(!QFile::exists(path));
    }
};

HERDLOCK_TEST(RecipesPageTest)

} // namespace herdlock::test

#include "recipes_page_test.moc"
