#include "tests/ui/window_driver.h"

#include <QLineEdit>

namespace herdlock::test {

class KeyViewsTest : public QObject {
    Q_OBJECT

    static void openKeys(WindowDriver& driver, const TestCache& cache) {
        driver.connectTo(cache);
        driver.press(Qt::Key_3, Qt::ControlModifier);
    }

    static void awaitKeys(WindowDriver& driver, const QString& expected) {
        driver.await(
            [&] {
                return driver.rows().replaceInStrings(QRegularExpression(R"(\|.*)"), "").join(' ') == expected;
            },
            expected);
    }

private slots:
    void filtersByStateAndGroupsByFamily() {
        const TestCache cache(Topology::Redis);
        cache.fill("product:", 3, "v", 1h);
        cache.put("product:7", "v", 90s);
        cache.put("eternal", "v", std::nullopt);
        cache.plantLock("lock:product:1", 1h);
        WindowDriver driver;
        openKeys(driver, cache);
        driver.awaitRow(R"(product:1\|.*Active)");
        for (const char* expected : {"product:1", "product:7", "eternal"}) {
            QTest::keyClick(&driver.find<QComboBox>("state"), Qt::Key_Down);
            awaitKeys(driver, expected);
        }
        driver.find<QComboBox>("state").setCurrentIndex(0);
        driver.click("families");
        driver.pickRow(R"(product:\*\|4\|.*\|\d+ s to )");
        VERIFY_MENTIONS(driver.exportAs("csv"), "\r\n\"product:*\",4,");
        driver.click("listFamily");
        awaitKeys(driver, "product:0 product:1 product:2 product:7");
        QCOMPARE(driver.exportAs("jsonl").count('\n'), 4);
        driver.click("showAll");
        driver.awaitRow("eternal");
    }

    void watchesKeysWhereListingIsForbidden() {
        const TestCache cache(Topology::Memcached, {"-X"});
        cache.put("hot", "v");
        WindowDriver driver;
        openKeys(driver, cache);
        driver.awaitText("Not allowed to look");
        driver.click("watched");
        driver.type("filter", "hot");
        driver.press(Qt::Key_Return);
        driver.awaitRow(R"(hot\|Cached)");
        must(cache.store()->remove("hot"));
        cache.put("_lockhot", "1", std::nullopt);
        driver.pickRow(R"(hot\|Missing.*Suspect)");
        driver.press(Qt::Key_1, Qt::ControlModifier);
        driver.awaitText("The watched key hot is missing");
        driver.press(Qt::Key_3, Qt::ControlModifier);
        driver.click("watch");
        driver.awaitText("No key is watched");
    }

    void aKeyBecomesAConventionAndItsLocksFinish() {
        const TestCache cache(Topology::Redis);
        cache.put("mutex:hot", std::string(32, 'a'));
        cache.put("mutex:settings", "{}");
        WindowDriver driver;
        openKeys(driver, cache);
        driver.pickRow("mutex:hot");
        driver.click("declare");
        driver.type("pattern", "mutex:{");
        driver.awaitText("is wrong");
        driver.type("pattern", "mutex:{key}");
        driver.awaitText("Keys that match: 2");
        QTest::keyClick(&driver.find<QComboBox>("kind"), Qt::Key_R);
        QTest::keyClicks(&driver.find<QComboBox>("like"), "Only values like those of redis-py");
        driver.awaitText("Keys that match: 1");
        driver.click("confirm");
        driver.awaitText("Saved the declaration");
        driver.press(Qt::Key_2, Qt::ControlModifier);
        driver.awaitRow(R"(Active\|mutex:hot\|unknown \(mutex\))");
        driver.awaitText("The server reports each lock");
        must(cache.store()->remove("mutex:hot"));
        driver.click("finished");
        driver.awaitRow(R"(.*\|Released\|mutex:hot)");
    }

    void noPageOrExportShowsASessionId() {
        const TestCache cache(Topology::Redis);
        const std::string session = "PHPREDIS_SESSION:k3v9q2m8x7c4b6n1z5a0s8d7f6";
        cache.put(session, "cart|i:3;");
        cache.put(session + "_LOCK", "web-07|2210", std::nullopt);
        WindowDriver driver;
        QString seen;
        const auto look = [&] { seen += driver.text() + driver.rows().join('\n'); };
        driver.connectTo(cache);
        driver.pickRow("Suspect");
        look();
        const auto facts = driver.find<ui::Page>("locks").findChild<ui::FactList*>()->findChildren<QLabel*>();
        QLabel* guards =
            *std::ranges::find_if(facts, [](const QLabel* fact) { return fact->text().contains("<a "); });
        emit guards->linkActivated("#");
        driver.awaitRow("PHPREDIS_SESSION");
        look();
        seen += driver.find<QLineEdit>("filter").text() + driver.exportAs("csv");
        driver.click("invalidate");
        driver.awaitDialog();
        look();
        driver.click("confirm");
        driver.awaitText("Deleted the value of PHPREDIS_SESSION:***");
        driver.press(Qt::Key_6, Qt::ControlModifier);
        driver.awaitRow(".*Invalidated");
        look();
        seen += driver.exportAs("jsonl");
        QVERIFY2(!seen.contains("k3v9q2"), qPrintable(seen));
    }

    void theAuditLogIsFilteredAndExportedAsFiltered() {
        const TestCache cache(Topology::Redis);
        WindowDriver driver;
        const ops::AuditLog log(driver.home().auditLog());
        const QDateTime now = QDateTime::currentDateTime();
        for (const ops::AuditEntry& entry :
             {ops::AuditEntry{.when = now.addDays(-2),
                              .server = cache.address(),
                              .target = "old",
                              .reason = "=1+1",
                              .outcome = "failed"},
              {.when = now, .server = "elsewhere", .target = "other", .outcome = "failed"},
              {.when = now, .server = cache.address(), .target = "good", .outcome = "released"}}) {
            must(log.finish(must(log.begin(entry)), entry.outcome, {}));
        }
        driver.connectTo(cache);
        driver.press(Qt::Key_6, Qt::ControlModifier);
        driver.awaitText("Entries: 3");
        driver.click("thisCache");
        driver.awaitText("Entries: 2");
        driver.click("problemsOnly");
        driver.awaitText("Entries: 1");
        const QByteArray csv = driver.exportAs("csv");
        QCOMPARE(csv.count('\n'), 2);
        VERIFY_MENTIONS(csv, "\"old\",\"\",\"'=1+1\",\"failed\"");
        QTest::keyClick(&driver.find<QComboBox>("period"), Qt::Key_Down);
        driver.awaitText("No entry matches");
    }
};

HERDLOCK_TEST(KeyViewsTest)

} // namespace herdlock::test

#include "key_views_test.moc"
