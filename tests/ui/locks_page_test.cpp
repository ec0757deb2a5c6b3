#include "tests/support/gate.h"
#include "tests/ui/window_driver.h"

#include <QAbstractItemModelTester>
#include <QPlainTextEdit>

namespace herdlock::test {

class LocksPageTest : public OnEachServer {
    Q_OBJECT

    static void saveRecipe(const WindowDriver& driver, const ops::Arguments& command) {
        must(ops::RecipeBook(driver.home().recipes())
                 .add({.name = "hot items",
                       .pattern = must(ops::KeyPattern::parse("hot_items")),
                       .source = ops::CommandSource{command},
                       .expect = 1ms}));
    }

private slots:
    void anOperatorRepairsAStuckLock() {
        WindowDriver driver;
        saveRecipe(driver, {"printf", "fresh items"});
        cache().put("lock:hot_items", "1", std::nullopt);
        cache().plantLock("lock:report", 59min);

        driver.connectTo(cache());
        const QAbstractItemModelTester tester(driver.table().model());
        driver.awaitRow(R"(Stale\|lock:hot_items\|unknown \(classic\)\|≥ \d+ s\|no expiry\|missing)");
        driver.awaitText("will not clear by itself");

        driver.click("repair");
        driver.type("reason", "checkout hangs");
        VERIFY_MENTIONS(driver.text(), "lock:hot_items");
        driver.click("confirm");
        driver.awaitText("Released lock:hot_items. Regenerated hot_items");
        driver.awaitRow(R"(Gone\|lock:hot_items)");
        driver.awaitText("before it went");
        QCOMPARE(cache().get("lock:hot_items"), absent);
        QVERIFY(cache().get("lock:report") != absent);

        driver.press(Qt::Key_3, Qt::ControlModifier);
        driver.pickRow(R"(hot_items\|string)");
        QTRY_COMPARE_WITH_TIMEOUT(driver.find<QPlainTextEdit>("preview").toPlainText(), "fresh items", 60'000);

        driver.press(Qt::Key_6, Qt::ControlModifier);
        driver.awaitRow(R"(.*\|Regenerated\|Release and regenerate\|hot_items)");
        driver.awaitText("checkout hangs");
    }

    void aLockThatChangesHandsBeforeTheClickSurvives() {
        WindowDriver driver;
        saveRecipe(driver, {"true"});
        cache().put("lock:hot_items", "1", std::nullopt);
        driver.connectTo(cache());
        driver.awaitRow("Stale");
        driver.click("release");
        driver.awaitDialog();

        must(cache().store()->remove("lock:hot_items"));
        cache().put("lock:hot_items", "1", std::nullopt);
        driver.click("confirm");
        driver.awaitText("no longer the lock that was seen");
        QCOMPARE(cache().get("lock:hot_items"), "1");
    }

    void aLiveLockOnProductionNeedsForceAndTheName() {
        WindowDriver driver;
        cache().plantLock("lock:<b>hot</b>", 1h);
        driver.connectTo(cache(), "shop", {"production"});
        driver.pickRow("Active");
        driver.awaitText("&lt;b&gt;hot&lt;/b&gt;, is missing");
        driver.click("release");
        const auto& confirm = driver.find<QPushButton>("confirm");
        driver.type("typedName", "shop");
        QVERIFY(!confirm.isEnabled());
        driver.click("force");
        driver.type("typedName", "sho");
        QVERIFY(!confirm.isEnabled());
        driver.type("typedName", "shop");
        driver.click("confirm");
        driver.awaitText("Released lock:<b>hot</b>");
        QCOMPARE(driver.find<ui::Banner>("notice").findChild<QLabel*>()->textFormat(), Qt::PlainText);
    }

    void aReadOnlyProfileOffersNoWrite() {
        WindowDriver driver;
        cache().plantLock("lock:hot", 10min);
        driver.connectTo(cache(), {}, {"readOnly"});
        driver.awaitText("This connection is read-only");
        QVERIFY(!driver.find<QPushButton>("repair").isEnabled());
        QVERIFY(!driver.find<QPushButton>("release").isEnabled());
    }

    void aRunningRepairCanBeCancelledEvenAfterDisconnecting() {
        const Gate gate;
        WindowDriver driver;
        saveRecipe(driver, gate.command("never"));
        cache().plantLock("lock:hot_items", 10min);
        driver.connectTo(cache());
        driver.click("repair");
        driver.click("confirm");
        gate.awaitCalls(1);
        driver.press(Qt::Key_W, Qt::ControlModifier);
        driver.find<ui::WelcomePage>();
        driver.click("noticeButton");
        driver.awaitText("was cancelled");
        QCOMPARE(cache().get("lock:hot_items"), absent);
    }

    void onlyTheStaleOnesOfASelectionAreReleased() {
        WindowDriver driver;
        for (const char* lock : {"lock:a", "lock:b", "lock:c"}) {
            cache().plantLock(lock, 10min);
        }
        cache().plantLock("lock:alive", 1h);
        driver.connectTo(cache());
        driver.pickRow(R"(Stale\|lock:b)");
        driver.press(Qt::Key_Down, Qt::ShiftModifier);
        driver.press(Qt::Key_Down, Qt::ShiftModifier);
        driver.awaitText("3 locks selected");
        driver.click("releaseStale");
        driver.awaitDialog();
        driver.table().setFocus();
        driver.press(Qt::Key_Return);
        QVERIFY(driver.showing<QPushButton>("confirm") != nullptr);
        driver.click("confirm");
        driver.awaitText("Released 2 of 2 locks");
        QVERIFY(cache().get("lock:a") != absent && cache().get("lock:alive") != absent);
    }

    void downGoesFromTheFilterToTheList() {
        WindowDriver driver;
        cache().plantLock("lock:a", 1h);
        cache().plantLock("lock:b", 1h);
        driver.connectTo(cache());
        driver.pickRow(R"(.*\|lock:a)");
        driver.awaitRow(R"(.*\|lock:b)");
        driver.type("filter", "lock:b");
        driver.await([&] { return driver.rows().size() == 1; }, "one row");
        driver.press(Qt::Key_Down);
        QVERIFY(driver.table().hasFocus());
        QCOMPARE(driver.table().selectedRow(), 0);
    }

    void aPossibleLockIsDeclaredReleasedAndRestored() {
        WindowDriver driver;
        cache().put("mutex:export:7", "busy", std::nullopt);
        driver.connectTo(cache());
        driver.pickRow(R"(Possible\|mutex:export:7)");
        driver.awaitText("may be the application's data");
        driver.click("declare");
        driver.awaitText("Keys that match: 1");
        QVERIFY(!driver.find<QPushButton>("confirm").isEnabled());
        QTest::keyClick(&driver.find<QComboBox>("kind"), Qt::Key_J);
        driver.type("expect", "10ms");
        driver.click("confirm");
        driver.awaitRow(R"(Stale\|mutex:export:7)");

        for (const bool fromAudit : {false, true}) {
            driver.pickRow(R"(Stale\|mutex:export:7)");
            driver.click("release");
            driver.click("confirm");
            driver.awaitText("Released mutex:export:7");
            QCOMPARE(cache().get("mutex:export:7"), absent);
            driver.awaitRow(R"(Gone\|mutex:export:7)");
            driver.await(
                [&] { return driver.find<ui::Page>("locks").isAncestorOf(driver.window().focusWidget()); },
                "the focus to stay on the page");
            if (fromAudit) {
                driver.press(Qt::Key_6, Qt::ControlModifier);
                driver.pickRow(R"(.*\|Released\|)");
            }
            driver.click(fromAudit ? "undoRelease" : "undo");
            driver.awaitText("has no expiry");
            driver.click("confirm");
            driver.awaitText("Restored mutex:export:7");
            QCOMPARE(cache().get("mutex:export:7"), "busy");
        }
    }

    void aCrowdOfLockOutsIsOneRowUntilItIsDeclaredData() {
        WindowDriver driver;
        cache().fill("lock:user:", 5000, "1");
        cache().plantLock("lock:hot", 1h);
        driver.connectTo(cache());
        const QAbstractItemModelTester tester(driver.table().model());
        driver.pickRow(R"(Possible\|lock:user:\*\|≈ 5,?000 keys)");
        QCOMPARE(driver.rows().size(), 2);
        QVERIFY(driver.showing<QPushButton>("release") == nullptr);
        driver.click("declare");
        QCOMPARE(driver.find<QLineEdit>("pattern").text(), "lock:user:{id}");
        QTest::keyClick(&driver.find<QComboBox>("kind"), Qt::Key_D);
        driver.click("confirm");
        driver.awaitText("Saved the declaration");
        driver.await([&] { return driver.rows().size() == 1; }, "the family to go");
    }

    void aNarrowerDeclarationLeavesTheSavedOne() {
        WindowDriver driver;
        const QString saved = driver.home().conventions() + "/values.toml";
        const QByteArray text = "version = 1\nkind = 'rebuild'\npattern = 'lock:{key}'\n";
        writeFile(saved, text);
        cache().put("lock:user:42", "1");
        driver.connectTo(cache());
        driver.pickRow(R"(\w+\|lock:user:42)");
        driver.click("declare");
        driver.awaitText("This changes the declaration 'values'");
        driver.type("pattern", "lock:user:*");
        QTest::keyClick(&driver.find<QComboBox>("kind"), Qt::Key_D);
        driver.click("confirm");
        driver.awaitText("Saved the declaration 'lock-user'");
        QCOMPARE(readFile(saved), text);
    }

    void filtersAndPauses() {
        WindowDriver driver;
        driver.connectTo(cache());
        driver.awaitText("No locks were found");
        cache().plantLock("lock:dead", 10min);
        cache().plantLock("lock:alive", 1h);
        driver.awaitRow("Active");
        driver.click("problemsOnly");
        QCOMPARE(driver.rows().size(), 1);
        driver.click("problemsOnly");
        driver.type("filter", "ALIVE");
        QCOMPARE(driver.rows().size(), 1);
        VERIFY_MENTIONS(driver.rows().front(), "lock:alive");

        driver.click("pause");
        driver.awaitText("Paused");
        must(cache().store()->remove("lock:alive"));
        const ui::MonitorFeed& monitor = driver.find<ui::Workspace>().monitor();
        driver.await([&] { return monitor.snapshot().own().locks->named("lock:alive") == nullptr; },
                     "the monitor to notice");
        VERIFY_MENTIONS(driver.rows().front(), "Active");
        driver.click("pause");
        driver.awaitText("No lock matches");
    }
};

HERDLOCK_TEST(LocksPageTest)

} // namespace herdlock::test

#include "locks_page_test.moc"
