#include "tests/ui/window_driver.h"

#include <QApplication>

namespace herdlock::test {

class FleetPageTest : public QObject {
    Q_OBJECT

    static void save(const WindowDriver& driver, const ops::Profile& profile) {
        must(ops::ProfileStore(driver.home().profiles()).add(profile));
    }

private slots:
    void nothingIsContactedUntilTheOperatorSaysSo() {
        const TestCache watched(Topology::Memcached);
        const TestCache quiet(Topology::Redis);
        quiet.plantLock("lock:hot", 10min);
        WindowDriver driver;
        save(driver, {.name = "a-watched", .url = watched.url(), .isMonitored = true});
        save(driver, {.name = "b-quiet", .url = quiet.url()});
        const qint64 before = quiet.figure("total_connections_received");
        driver.window().showStart();
        QCOMPARE(driver.awaitRow(R"(Healthy\|a-watched)"), 0);
        QCOMPARE(driver.awaitRow(R"(Not seen\|b-quiet.*\|Off)"), 1);
        const qint64 now = quiet.figure("total_connections_received");
        QCOMPARE(now - before, quiet.figure("total_connections_received") - now);

        driver.table().selectRow(1);
        driver.press(Qt::Key_M);
        driver.awaitRow(R"(Critical\|b-quiet\|lock:hot is stale.*\|1 stale\|.*\|On)");
        driver.await([&] { return driver.rows().front().contains("b-quiet"); }, "the worst to come first");
        QVERIFY(must(ops::ProfileStore(driver.home().profiles()).load("b-quiet")).isMonitored);
        driver.press(Qt::Key_Return);
        driver.find<ui::Page>("overview");
        driver.press(Qt::Key_0, Qt::ControlModifier);
        driver.press(Qt::Key_M);
        driver.awaitRow(R"(Not seen\|b-quiet)");
        driver.await([&] { return quiet.figure("connected_clients") <= 2; }, "its connections to close");
    }

    void aClickOpensACacheAndNothingIsLostOnTheWayBack() {
        const TestCache one(Topology::Redis);
        const TestCache other(Topology::Memcached);
        one.fill("product:", 30);
        WindowDriver driver;
        save(driver, {.name = "one", .url = one.url(), .group = "production", .isMonitored = true});
        save(driver, {.name = "other", .url = other.url(), .group = "production", .isMonitored = true});
        save(driver, {.name = "third", .url = other.url(), .group = "staging"});
        driver.window().showStart();
        driver.awaitRow(R"(Not seen\|third)");
        QTest::keyClick(&driver.find<QComboBox>("group"), Qt::Key_Down);
        driver.pickRow(R"(Healthy\|one)");
        driver.awaitText("The cache is healthy");
        driver.press(Qt::Key_3, Qt::ControlModifier);
        driver.type("filter", "product:2");
        driver.awaitText("11 of 30 listed");

        driver.press(Qt::Key_0, Qt::ControlModifier);
        driver.pickRow(R"(Healthy\|other)");
        driver.awaitText("memcached 1.");
        driver.press(Qt::Key_0, Qt::ControlModifier);
        QCOMPARE(driver.rows().size(), 2);
        driver.pickRow(R"(Healthy\|one)");
        driver.find<ui::Page>("overview");
        driver.press(Qt::Key_3, Qt::ControlModifier);
        QCOMPARE(driver.find<QLineEdit>("filter").text(), "product:2");
    }

    void aMissingPasswordMarksItsRowAndIsAskedForOnAClick() {
        const TestCache guarded(Topology::Redis, {"--requirepass", "hunter2"});
        WindowDriver driver;
        save(driver, {.name = "known", .url = guarded.url(), .hasPassword = true, .isMonitored = true});
        save(driver, {.name = "unsaid", .url = guarded.url(), .isMonitored = true});
        driver.window().showStart();
        driver.awaitRow(R"(Password\|unsaid\|.*Redis needs a password)");
        driver.awaitRow(R"(Password\|known)");
        QCOMPARE(QApplication::activeModalWidget(), nullptr);
        driver.pickRow(R"(Password\|known)");
        driver.type("password", "hunter2");
        driver.click("connect");
        driver.awaitText("The cache is healthy");
        driver.press(Qt::Key_W, Qt::ControlModifier);
        driver.click("allCaches");
        driver.awaitRow(R"(Healthy\|known)");
    }

    void aHungCacheDelaysNoOtherAndCanBeOpened() {
        const TestCache hung(Topology::Redis);
        const TestCache slow(Topology::Redis);
        const TestCache other(Topology::Redis);
        hung.setFrozen(true);
        slow.setFrozen(true);
        WindowDriver driver;
        Url patient = slow.url();
        patient.timeout = 1h;
        save(driver, {.name = "hung", .url = hung.url(), .isMonitored = true});
        save(driver, {.name = "never", .url = patient, .isMonitored = true});
        save(driver, {.name = "other", .url = other.url(), .isMonitored = true});
        driver.window().showStart();
        driver.awaitRow(R"(Healthy\|other)");
        driver.awaitRow(R"(Looking…\|never)");
        slow.setFrozen(false);
        driver.pickRow(R"(Critical\|hung\|The cache is down)");
        driver.awaitText("The cache has a critical problem");
        hung.setFrozen(false);
    }

    void aLockInAnotherDatabaseIsListedReleasedAndItsKeysPicked() {
        const TestCache cache(Topology::Redis);
        const auto third = cache.database(3);
        cache.plantLock("lock:hot", 1h);
        must(third->set("lock:hot", {LockToken::issue(systemClock()->wallNow() - 50min, 1h).text(), 10min}));
        must(third->set("only-here", {std::string("v"), std::nullopt}));
        WindowDriver driver;
        driver.connectTo(cache, "shop");
        driver.awaitRow(R"(Active\|lock:hot)");
        driver.pickRow(R"(Stale\|lock:hot)");
        driver.click("release");
        driver.awaitText("Release on shop, database 3");
        driver.click("confirm");
        driver.awaitText("Released lock:hot");
        QVERIFY(!must(third->peek("lock:hot")) && cache.get("lock:hot") != absent);

        driver.press(Qt::Key_3, Qt::ControlModifier);
        auto& picker = driver.find<QComboBox>("database");
        driver.await([&] { return picker.itemText(1) == "Database 3 · 1 key"; }, "the counts");
        QTest::keyClick(&picker, Qt::Key_Down);
        driver.pickRow("only-here");
        driver.click("watch");
        driver.await(
            [&] { return driver.find<ui::Workspace>().monitor().snapshot().in(3).isWatched("only-here"); },
            "the watch list");
        must(third->remove("only-here"));
        driver.press(Qt::Key_1, Qt::ControlModifier);
        driver.awaitText("Database 3: The watched key only-here is missing");

        driver.press(Qt::Key_6, Qt::ControlModifier);
        driver.pickRow(R"(.*\|lock:hot)");
        driver.click("undoRelease");
        driver.click("confirm");
        driver.awaitText("Restored lock:hot");
        QVERIFY(must(third->peek("lock:hot")));
    }

    void theServerPaneShowsTheFiguresBehindAFinding() {
        const TestCache redis(Topology::Redis, {"--maxclients", "200"});
        redis.stall(1100ms, "report:7");
        WindowDriver driver;
        driver.window().connector().open({.url = redis.url()});
        driver.click("showFigures");
        driver.awaitText("of 200 (");
        driver.awaitText("Append-only file");
        driver.awaitRow(R"(EVAL\|report:\*\|1)");

        const TestCache memcached(Topology::Memcached);
        memcached.fill("k", 25);
        driver.window().connector().open({.url = memcached.url()});
        driver.awaitText("memcached 1.");
        driver.click("serverFigures");
        driver.awaitRow(R"(96 bytes\|25 of )");
    }
};

HERDLOCK_TEST(FleetPageTest)

} // namespace herdlock::test

#include "fleet_page_test.moc"
