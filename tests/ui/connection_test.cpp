#include "tests/ui/window_driver.h"

#include <csignal>

namespace herdlock::test {

class ConnectionTest : public QObject {
    Q_OBJECT

private slots:
    void testsSavesAndAsksForAPasswordThatNoKeychainKept() {
        const TestCache cache(Topology::Redis, {"--requirepass", "hunter2"});
        WindowDriver driver;
        driver.click("connect");
        driver.type("url", "cache");
        driver.click("test");
        driver.awaitText("must start with");
        driver.type("url", cache.address());
        driver.click("test");
        driver.awaitText("Redis needs a password");
        driver.click("hasPassword");
        driver.type("password", "hunter2");
        driver.click("test");
        driver.awaitText("Connected to ");
        driver.type("name", "shop");
        driver.click("connect");
        driver.find<ui::Page>("overview");
        driver.awaitText("asked for each time");
        QVERIFY(!readFile(driver.home().profiles() + "/shop.toml").contains("hunter2"));

        driver.press(Qt::Key_W, Qt::ControlModifier);
        driver.pickRow("shop");
        driver.click("open");
        driver.type("password", "wrong");
        driver.click("connect");
        driver.awaitText("refused the user name or password");
        driver.type("password", "hunter2");
        driver.click("connect");
        driver.awaitText("The cache is healthy");
    }

    void whatIsPastedFillsTheFormAndTheFormTheUrl() {
        WindowDriver driver;
        const auto textOf = [&](const char* field) { return driver.find<QLineEdit>(field).text(); };
        driver.click("connect");
        driver.type(
            "url",
            "REDIS_URL=rediss://ada:a/b=@store:7000/2?ssl_ca_certs=/ca.pem&timeout=5s&socket_keepalive=1");
        driver.press(Qt::Key_Tab);
        driver.awaitText("Ignored, as only for another client: socket_keepalive");
        QCOMPARE(textOf("url"), "rediss://ada:@store:7000/2?timeout=5s&cacert=/ca.pem");
        QCOMPARE((QStringList{textOf("hosts"), textOf("database"), textOf("user"), textOf("password"),
                              textOf("cacert")}),
                 (QStringList{"store:7000", "2", "ada", "a/b=", "/ca.pem"}));
        QVERIFY(!driver.text().contains("a/b="));
        driver.click("tls");
        driver.type("ssh", "ops@gate");
        driver.type("prefix", "a&b:");
        QCOMPARE(textOf("url"), "redis://ada:@store:7000/2?prefix=a%26b:&timeout=5s&ssh=ops@gate");
        QTest::keyClick(&driver.find<QComboBox>("kind"), Qt::Key_M);
        driver.type("hosts", "b, a");
        QTest::keyClick(&driver.find<QComboBox>("distribution"), Qt::Key_K);
        QCOMPARE(textOf("url"),
                 "memcached://ada:@b,a?distribution=ketama&prefix=a%26b:&timeout=5s&ssh=ops@gate");
        driver.type("url", "redis://elsewhere");
        QCOMPARE(textOf("password"), "");
    }

    void aBareAddressIsTestedAndSavedAsTheServerThatAnswers() {
        const TestCache cache(Topology::Memcached);
        const QString address = QString::fromStdString(cache.nodes().front().name());
        WindowDriver driver;
        driver.click("connect");
        driver.type("url", "127.0.0.1:" + QString::number(ops::reservePort()));
        driver.click("test");
        driver.awaitText("The test failed at the port.");
        driver.type("url", address);
        driver.awaitText("whichever answers at " + address);
        driver.type("name", "shop");
        driver.click("connect");
        driver.find<ui::Page>("overview");
        QCOMPARE(must(ops::ProfileStore(driver.home().profiles()).load("shop")).address(),
                 "memcached://" + address);
    }

    void theSentinelsPasswordIsAskedForApart() {
        const TestCache cache(Topology::RedisSentinel);
        WindowDriver driver;
        driver.click("connect");
        driver.find<QLineEdit>("url");
        QCOMPARE(driver.showing<QLineEdit>("sentinelPassword"), nullptr);
        driver.type("url", QString::fromStdString(cache.url().text()));
        driver.type("sentinelPassword", "wrong");
        driver.click("connect");
        driver.awaitText("The Sentinel 127.0.0.1");
        driver.type("password", sentinelPassword);
        driver.click("connect");
        driver.find<ui::Page>("overview");
    }

    void theLoadLimitIsChosenAndKeptForTheNextConnection() {
        const TestCache cache(Topology::Redis);
        WindowDriver driver;
        std::shared_ptr<ops::Session> session;
        connect(&driver.window().connector(), &ui::Connector::opened,
                [&](const std::shared_ptr<ops::Session>& opened) { session = opened; });
        driver.connectTo(cache);
        QCOMPARE(session->budget().limit.load(), 0.05);
        driver.trigger("At most 25% of a core");
        QCOMPARE(session->budget().limit.load(), 0.25);
        VERIFY_MENTIONS(driver.find<QAbstractButton>("load").text(), "limit 25%");
        session.reset();
        driver.window().connector().open({.url = cache.url()});
        driver.await([&] { return session != nullptr; }, "the next session");
        QCOMPARE(session->budget().limit.load(), 0.25);
    }

    void aBrokenProfileSaysWhyAndCanBeRemoved() {
        WindowDriver driver;
        writeFile(driver.home().profiles() + "/shop.toml", "version = 1\nurl = 7");
        driver.window().showWelcome();
        driver.pickRow(R"(shop\|.*Broken)");
        driver.click("open");
        driver.awaitText("shop.toml, line 2");
        driver.click("remove");
        driver.click("confirm");
        driver.awaitText("None yet");
        QVERIFY(QDir(driver.home().profiles()).isEmpty());
    }

    void aLostConnectionKeepsTheDataAndComesBack() {
        const TestCache cache(Topology::Redis);
        cache.plantLock("lock:hot", 10min);
        WindowDriver driver;
        Url hasty = cache.url();
        hasty.timeout = 2s;
        driver.window().showPage(ui::PageId::Locks);
        driver.window().connector().open({.url = hasty});
        driver.awaitRow("Stale");
        cache.signalNode(0, SIGSTOP);
        driver.awaitText("last known state");
        QVERIFY(driver.find<ui::Page>("locks").graphicsEffect() != nullptr);
        QCOMPARE(driver.rows().size(), 1);
        cache.signalNode(0, SIGCONT);
        cache.plantLock("lock:new", 1h);
        driver.awaitRow("Active");
        driver.await([&] { return !driver.text().contains("last known state"); }, "the banner to go");
    }

    void notAllowedIsNotNothingFound() {
        const TestCache cache(Topology::Memcached, {"-X"});
        cache.plantLock("lock:hot", 10min);
        WindowDriver driver;
        driver.connectTo(cache);
        driver.awaitText("Not allowed to look");
        driver.type("filter", "lock:hot");
        driver.press(Qt::Key_Return);
        QCOMPARE(driver.awaitRow("Stale"), 0);
    }

    void aUrlThatMisplacesKeysIsCorrectedInTwoClicks() {
        const TestCache cache(Topology::MemcachedPool);
        cache.fill("k", 200);
        Url wrong = cache.url();
        wrong.distribution = Distribution::Ketama;
        WindowDriver driver;
        const ops::ProfileStore store(driver.home().profiles());
        must(store.add({.name = "shop", .url = wrong}));
        driver.window().connector().openSaved("shop");
        driver.click("correct");
        driver.awaitText("Connected to memcached");
        driver.click("connect");
        driver.awaitText("The cache is healthy");
        QCOMPARE(must(store.load("shop")).address(), QString::fromStdString(cache.url().text()));
    }

    void anEditStartsFromTheFileAndKeepsWhatItDoesNotShow() {
        const TestCache cache(Topology::RedisSentinel);
        WindowDriver driver;
        const ops::ProfileStore store(driver.home().profiles());
        const ops::Profile opened{.name = "shop", .url = cache.url(), .hasSentinelPassword = true};
        ops::Profile saved = opened;
        saved.readOnly = true;
        must(store.add(saved));
        driver.window().connector().open(opened);
        driver.find<ui::Page>("overview");
        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.type("refreshAt", "1m");
        driver.click("connect");
        driver.awaitText("Password for the Sentinels");
        saved = must(store.load("shop"));
        QCOMPARE(std::tuple(saved.refreshWindow(), saved.readOnly, saved.hasSentinelPassword),
                 std::tuple(Millis(1min), true, true));
    }

    void anOpenConnectionIsSavedAndOpenedAgainByKeyboard() {
        const TestCache cache(Topology::Redis);
        WindowDriver driver;
        driver.connectTo(cache);
        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.type("name", "shop");
        driver.press(Qt::Key_Return);
        driver.await([&] { return driver.window().windowTitle() == "shop"; }, "the saved connection");
        driver.press(Qt::Key_W, Qt::ControlModifier);
        driver.awaitRow("shop");
        driver.press(Qt::Key_Return);
        driver.find<ui::Page>("locks");
    }

    void neitherAHeldEnterNorEnterOnCancelConfirms() {
        const TestCache cache(Topology::Redis);
        cache.plantLock("lock:hot", 10min);
        WindowDriver driver;
        driver.connectTo(cache);
        driver.pickRow("Stale");
        driver.click("release");
        auto& cancel = driver.find<QPushButton>("cancel");
        int result = -1;
        connect(qobject_cast<QDialog*>(cancel.window()), &QDialog::finished, [&](int code) { result = code; });
        QKeyEvent held(QEvent::KeyPress, Qt::Key_Return, {}, {}, true);
        QCoreApplication::sendEvent(&driver.find<QLineEdit>("reason"), &held);
        QCOMPARE(result, -1);
        cancel.setFocus();
        driver.press(Qt::Key_Return);
        QTRY_COMPARE(result, QDialog::Rejected);
    }

    void aSweepThatGaveWayToTheKeysPageComesBack() {
        const TestCache cache(Topology::Memcached);
        cache.put("hot", "v");
        WindowDriver driver;
        driver.window().showPage(ui::PageId::Keys);
        driver.window().connector().open({.url = cache.url()});
        driver.awaitText("1 listed");
        cache.plantLock("lock:hot", 10min);
        QCOMPARE(driver.awaitRow(R"(hot\|.*Stale)"), 0);
    }

    void aMissingNodeIsShown() {
        TestCache cache(Topology::MemcachedPool);
        cache.stopNode(0);
        WindowDriver driver;
        driver.connectTo(cache);
        driver.awaitText("This list is incomplete");
        VERIFY_MENTIONS(driver.text(), "on 2 of 3 nodes");
        QVERIFY(!driver.text().contains("No locks were found"));
    }
};

HERDLOCK_TEST(ConnectionTest)

} // namespace herdlock::test

#include "connection_test.moc"
