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
        driver.awaitText(ops::lab::Lesson::all().front().question);
        QVERIFY(!driver.text().contains(ops::lab::Lesson::all().front().point));
        driver.click("expire");
        driver.await([&] { return frameOf(driver).lanes.at(0).figures().peak > 100; }, "the spike");
        driver.await([&] { return frameOf(driver).lanes.at(0).figures().slowUsers > 0; }, "a long wait");
        driver.click("run");
        driver.awaitText(ops::lab::Lesson::all().front().point);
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
        driver.awaitText("11. ");
        driver.press(Qt::Key_Escape);
        QVERIFY(!driver.window().isFullScreen());
        QTRY_COMPARE(driver.window().size(), size);
        driver.window().showFullScreen();
        driver.press(Qt::Key_2, Qt::ControlModifier);
        driver.find<QPushButton>("openLab");
        QVERIFY(driver.window().isFullScreen());
    }

    void aRunIsReplayedSteppedThroughAndSavedAsALesson() {
        WindowDriver driver;
        driver.press(Qt::Key_7, Qt::ControlModifier);
        QTest::keyClick(&driver.find<QComboBox>("lessons"), Qt::Key_Down);
        driver.click("run");
        driver.click("expire");
        driver.await([&] { return frameOf(driver).lanes.at(1).figures().stored > 0; }, "the rebuild");
        driver.click("run");
        const auto& board = driver.find<ui::LaneBoard>();
        QTest::keyClick(&driver.find<QSlider>("position"), Qt::Key_Home);
        QCOMPARE(board.time(), 0ms);
        driver.click("replay");
        driver.await([&] { return board.time() == board.frame().elapsed; }, "the end of the replay");
        driver.click("stepsView");
        VERIFY_MENTIONS(board.accessibleDescription(), "reads the key, but it is missing.");
        driver.click("nextStep");
        driver.awaitText("Step 2 of");
        for (int press = 0; press < 30; ++press) {
            driver.press(Qt::Key_Right);
        }
        QCOMPARE(board.step() + 1, board.sequence().steps.size());
        QVERIFY(driver.find<QPushButton>("stepsView").isChecked());
        driver.click("codeView");
        VERIFY_MENTIONS(board.accessibleDescription(), "lock.take");

        driver.click("saveLesson");
        driver.type("title", "Ours");
        driver.type("question", "Is <b>this</b> us?");
        driver.click("confirm");
        auto& lessons = driver.find<QComboBox>("lessons");
        QTRY_COMPARE(lessons.itemText(11), "12. Ours");
        QVERIFY(board.frame().over);
        lessons.setCurrentIndex(11);
        driver.awaitText("Is <b>this</b> us?");
        QCOMPARE(frameOf(driver).setup.script.at(0).trouble, ops::lab::Trouble::Expire);
    }

    void aClientIsGradedAndDrawn() {
        WindowDriver driver;
        driver.press(Qt::Key_7, Qt::ControlModifier);
        driver.click("gradingTab");
        driver.click("grade");
        driver.awaitText("Type the command that runs your client.");
        driver.find<QComboBox>("copies").setCurrentText("2 copies");
        driver.type("command", "php '" SOURCE_DIR "/docs/examples/naive_redis.php'");
        driver.click("grade");
        driver.awaitText("2 copies made 2 calls to the origin");
        VERIFY_MENTIONS(driver.find<ui::GradeChart>().accessibleDescription(), "value 2");
        driver.click("grade");
        driver.await([] { return childrenOf(QCoreApplication::applicationPid()).empty(); },
                     "the end of every process");
    }

    void aDrillSelectsNothingAndLeavesTheConnectionAlone() {
        const TestCache users(Topology::Redis);
        users.plantLock("lock:mine", 10min);
        WindowDriver driver;
        driver.connectTo(users);
        driver.press(Qt::Key_7, Qt::ControlModifier);
        driver.trigger("A dead holder");
        driver.awaitText("A part of the shop hangs");
        QCOMPARE(driver.window().windowTitle(), "Drill");
        driver.press(Qt::Key_2, Qt::ControlModifier);
        driver.awaitRow("Stale");
        QCOMPARE(driver.table().selectedCount(), 0);
        driver.pickRow("Stale");
        driver.click("repair");
        driver.click("confirm");
        driver.awaitText("Regenerated");
        driver.click("done");
        driver.awaitText("It freed the key");
        driver.click("lookAround");
        driver.click("leaveDrill");
        driver.press(Qt::Key_2, Qt::ControlModifier);
        driver.awaitRow(R"(Stale\|lock:mine)");
        QVERIFY(!QFile::exists(driver.home().auditLog()));
    }
};

HERDLOCK_TEST(LabPageTest)

} // namespace herdlock::test

#include "lab_page_test.moc"
