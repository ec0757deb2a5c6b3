#include "tests/ui/window_driver.h"

#include <QProcess>
#include <QRegularExpression>

namespace herdlock::test {

class DemoTest : public QObject {
    Q_OBJECT

private slots:
    void opensOnSeveralCachesOfWhichOneIsIllAndTheRecipesRepairIt() {
        QTest::failOnWarning(QRegularExpression("Unable to remove"));
        WindowDriver driver;
        driver.click("demo");
        driver.awaitRow(R"(Healthy\|Demo memcached)");
        driver.awaitRow(R"(Healthy\|Demo staging)");
        QCOMPARE(driver.awaitRow(R"(Critical\|Demo Redis\|lock:hot_items is stale)"), 0);
        driver.pickRow("Critical");
        driver.awaitText("600 keys like offer:* expire together");
        driver.press(Qt::Key_2, Qt::ControlModifier);
        for (const QString key : {"hot_items", "price:eu:4411"}) {
            driver.pickRow(R"(Stale\|lock:)" + key);
            driver.click("repair");
            driver.click("confirm");
            driver.awaitText("Regenerated " + key);
        }
        for (const char* server : {"(Redis|Valkey) ", "memcached "}) {
            driver.await([&] { return driver.text().contains(QRegularExpression(server)); }, server);
            driver.awaitRow("Active");
            driver.await([&] { return driver.text().contains(QRegularExpression(R"([23],\d{3} keys swept)")); },
                         "thousands of keys");
            QTest::keyClick(&driver.find<QComboBox>("picker"), Qt::Key_Down);
        }
        driver.window().close();
        QVERIFY(QDir(driver.home().config).isEmpty());
    }

    void aStampedeCanBeWatchedAndCuredFromItsFinding() {
        WindowDriver driver;
        driver.click("demo");
        driver.pickRow("Critical");
        driver.awaitText("bestsellers was missing");
        driver.click("keepKeyWarm");
        driver.click("confirm");
        driver.awaitText("This window refreshes them");
        driver.press(Qt::Key_9, Qt::ControlModifier);
        driver.pickRow("bestsellers");
        // One write alone, where the visitors' came by the dozen.
        driver.await([&] { return driver.find<QWidget>("life").accessibleDescription().contains("Written\n"); },
                     "a refresh");
    }

    void hasARecipeOfEachKindToTry() {
        WindowDriver driver;
        driver.click("demo");
        driver.pickRow("Critical");
        driver.find<ui::Page>("overview");
        driver.press(Qt::Key_5, Qt::ControlModifier);
        for (const QString kind : {"Command", "HTTP", "SQL"}) {
            driver.pickRow(R"(.*\|)" + kind + R"(\|)");
            driver.click("edit");
            driver.await([&] { return !driver.find<QLineEdit>("trialKey").placeholderText().isEmpty(); },
                         "a key to try");
            driver.click("try");
            driver.awaitText("Nothing was stored");
            driver.click("cancel");
        }
        driver.awaitRow(R"(orders\|.*HTTP trigger)");
        driver.press(Qt::Key_4, Qt::ControlModifier);
        driver.type("keys", "customer:{1..3}:orders");
        driver.click("start");
        driver.click("confirm");
        driver.awaitText("3 warmed, 0 skipped, 0 failed, in");
    }

    void sigkillLeavesNoProcessOrFile() {
        const QTemporaryDir scratch;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* variable : {"TMPDIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"}) {
            environment.insert(variable, scratch.path());
        }
        QProcess demo;
        demo.setProcessEnvironment(environment);
        demo.start(HERDLOCK_WINDOW, {"--demo"});
        // The recipes are saved once the servers are up.
        const auto isUp = [&] {
            return std::ranges::any_of(
                QDir(scratch.path()).entryInfoList({"herdlock-*"}), [](const QFileInfo& folder) {
                    return QFile::exists(folder.filePath() + "/home/recipes/products.toml");
                });
        };
        QTRY_VERIFY_WITH_TIMEOUT(isUp(), 60'000);
        const QList<qint64> children = childrenOf(demo.processId());
        QCOMPARE(children.size(), 6);

        demo.kill();
        demo.waitForFinished();
        QTRY_VERIFY_WITH_TIMEOUT(std::ranges::none_of(children, isRunning), 60'000);
        QCOMPARE(QDir(scratch.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot), QStringList());
    }
};

HERDLOCK_TEST(DemoTest)

} // namespace herdlock::test

#include "demo_test.moc"
