#include "tests/ui/window_driver.h"

#include <QMenu>
#include <QRegularExpression>

namespace herdlock::test {

class LabPageTest : public QObject {
    Q_OBJECT

    static const ops::lab::Frame& frameOf(WindowDriver& driver) { return driver.find<ui::LaneBoard>().frame(); }

    static QByteArray exported(WindowDriver& driver, int format, const QString& name) {
        const QString path = driver.home().config + "/" + name;
        driver.find<QPushButton>("export").menu()->actions().at(format)->trigger();
        auto& field = driver.find<QLineEdit>("fileNameEdit");
        field.setText(path);
        QTest::keyClick(&field, Qt::Key_Return);
        driver.awaitText("Saved " + path);
        return readFile(path);
    }

private slots:
    void theFirstLessonRunsFromTheWelcomePageAndIsExported() {
        WindowDriver driver;
        driver.click("openLab");
        driver.click("expire");
        driver.await([&] { return frameOf(driver).lanes.at(0).figures().peak > 100; }, "the spike");
        driver.click("run");
        driver.awaitText("an expiry is enough");
        QCOMPARE(childrenOf(QCoreApplication::applicationPid()).size(), 0);

        const ops::lab::LaneFrame& lane = frameOf(driver).lanes.at(0);
        const QString report = exported(driver, 0, "class.html");
        for (const QString& part : {QString("got %1 calls").arg(lane.figures().originCalls),
                                    QString("<polyline"), QString(">expired<")}) {
            QVERIFY2(report.contains(part), qPrintable(part));
        }
        QVERIFY(!report.contains(QRegularExpression(R"(\b(src|href)=|url\(|<script)")));
        const QList<QByteArray> rows = exported(driver, 1, "class.csv").trimmed().split('\n');
        QCOMPARE(rows.size(), std::ssize(lane.samples) + 1);
        QCOMPARE(rows.back().split(',').at(rows.front().split(',').indexOf("origin_calls")).toInt(),
                 lane.figures().originCalls);
    }

    void anOwnExperimentIsSetUpAndPresented() {
        WindowDriver driver;
        driver.press(Qt::Key_7, Qt::ControlModifier);
        QTest::keyClick(&driver.find<QComboBox>("lessons"), Qt::Key_End);
        driver.find<QCheckBox>("classic").click();
        QVERIFY(!driver.find<QCheckBox>("xfetch").isEnabled());
        QTest::keyClick(&driver.find<QSlider>("ttl"), Qt::Key_PageDown);
        QTest::keyClick(&driver.find<QSlider>("ttl"), Qt::Key_Left);
        const ops::lab::Setup setup = frameOf(driver).setup;
        QCOMPARE(std::tuple(setup.lanes.size(), setup.ttl, setup.lease),
                 std::tuple(std::size_t{4}, Millis(3s), Millis(1500)));

        const QSize size = driver.window().size();
        driver.press(Qt::Key_F11);
        QVERIFY(driver.window().isFullScreen());
        QCOMPARE(driver.showing<ui::Sidebar>(), nullptr);
        driver.press(Qt::Key_PageUp);
        driver.awaitText("8. Many keys expiring together");
        driver.press(Qt::Key_Escape);
        QVERIFY(!driver.window().isFullScreen());
        QTRY_COMPARE(driver.window().size(), size);
        driver.window().showFullScreen();
        driver.press(Qt::Key_2, Qt::ControlModifier);
        driver.find<QPushButton>("openLab");
        QVERIFY(driver.window().isFullScreen());
    }

    void aDrillNoticesAHealthyLockAndLeavesTheConnectionAlone() {
        const TestCache users(Topology::Redis);
        users.plantLock("lock:mine", 10min);
        WindowDriver driver;
        driver.connectTo(users);
        driver.press(Qt::Key_7, Qt::ControlModifier);
        driver.find<ui::LabPage>().seedDrills(1);
        driver.click("drill");
        driver.awaitText("You have been paged");
        driver.awaitRow("Stale");
        driver.pickRow("Suspect");
        const QString healthy = driver.rows().at(driver.awaitRow("Suspect")).section('|', 1, 1);
        driver.click("release");
        driver.click("force");
        driver.click("confirm");
        driver.awaitText("Released " + healthy);
        driver.pickRow("Stale");
        driver.click("repair");
        driver.click("confirm");
        driver.awaitText("Repaired in");
        driver.awaitText("You also released a healthy lock: " + healthy + ".");
        driver.click("leaveDrill");
        driver.press(Qt::Key_2, Qt::ControlModifier);
        driver.awaitRow(R"(Stale\|lock:mine)");
        QVERIFY(!QFile::exists(driver.home().auditLog()));
    }
};

HERDLOCK_TEST(LabPageTest)

} // namespace herdlock::test

#include "lab_page_test.moc"
