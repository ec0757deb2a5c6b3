#include "actions/timeline/timeline.h"
#include "catalog/profiles/profile_store.h"
#include "tests/support/gate.h"
#include "tests/support/watching.h"
#include "tests/ui/window_driver.h"
#include "ui/health/chart_card.h"
#include "ui/timeline/timeline_chart.h"
#include "ui/timeline/timeline_entry.h"

#include <QDir>
#include <QLineEdit>

namespace herdlock::test {

class TimelinePageTest : public OnEachServer {
    Q_OBJECT

    /// So that the window and herdlockctl share their data, as they do for one user.
    static void shareData(const Ctl& ctl, const WindowDriver& driver) {
        QVERIFY(QDir().mkpath(ctl.path("data")) && QFile::link(driver.home().data, homeOf(ctl).data));
    }

    static void openTimeline(WindowDriver& driver) {
        driver.press(Qt::Key_8, Qt::ControlModifier);
        driver.find<ui::Page>("timeline");
    }

    /// Two hours of figures until an hour ago, with a finding of ten minutes in their middle, and some locks.
    void recordTheNight(const ops::Home& home) {
        const WallTime end = systemClock()->wallNow() - 1h;
        ops::Recording night{.watched = {{end - 2h, end}}};
        for (WallTime time = end - 2h; time < end; time += 30s) {
            night.samples.push_back({.start = time, .delta = {{.commands = 3690}, 30s}});
            night.locks.push_back({.title = "lock:report:" + QString::number(night.locks.size()),
                                   .family = "lock:report:*",
                                   .ended = time,
                                   .held = night.locks.empty() ? 15s : 2s,
                                   .heldIsExact = true});
        }
        night.episodes = {{.kind = "stale-lock",
                           .message = "lock:<script>x</script> is stale.",
                           .evidence = {"It was never renewed."},
                           .opened = end - 65min,
                           .lastSeen = end - 55min,
                           .resolved = end - 55min}};
        const ops::Profile profile{.url = cache().url()};
        must(ops::HistoryStore(home, profile)
                 .record(night, {{}, ops::HealthHistory(profile.url), {}, profile.url, {}, end}, {1, 0s}));
    }

    /// Of the last six hours.
    static QPoint placeOf(const ui::TimelineChart& chart, Millis ago) {
        constexpr int left = 194;
        return {left + qRound((chart.width() - left - 16) * (1 - std::chrono::duration<double>(ago) / 6h)), 60};
    }

private slots:
    void aWarningThatBecameCriticalSaysSo() {
        using enum ops::Finding::Severity;
        const WallTime start = systemClock()->wallNow() - 1h;
        const auto stampede = [&](ops::Finding::Severity severity, Millis from, Millis until) {
            return ops::Episode{.topic = "stampede/top",
                                .severity = severity,
                                .message = "Rebuilt.",
                                .opened = start + from,
                                .resolved = start + until};
        };
        ops::History history;
        history.episodes = {stampede(Warning, 0min, 5min), stampede(Critical, 1min, 5min),
                            stampede(Warning, 10min, 12min), stampede(Critical, 20min, 22min)};
        history.episodes.insert(history.episodes.begin() + 1, stampede(Warning, 30s, 40s))->subjects += "other";
        QStringList messages;
        std::ranges::transform(ui::TimelineEntry::allOf(history), std::back_inserter(messages),
                               &ui::TimelineEntry::message);
        QCOMPARE(messages,
                 (QStringList{"Rebuilt.", "Rebuilt.", "It got worse. Rebuilt.", "Rebuilt.", "Rebuilt."}));
    }

    void theMorningAfter() {
        WindowDriver driver;
        const Ctl ctl(cache());
        shareData(ctl, driver);
        const Receiver receiver;
        cache().fill("page:", 500, "v", 24h);
        RunningWatcher watcher(ctl, {"--webhook", receiver.url()});

        const Gate gate;
        const auto holder = ctl.start({"fetch", "hot", "--lease", "30s"}, gate.command("never"));
        gate.awaitCalls(1);
        holder->kill();
        QCOMPARE(Ctl::finish(*holder).code, -1);
        receiver.awaitEvent("opened stale-lock");
        sendLines(cache().nodes().front(), cache().isRedis() ? "FLUSHALL\r\n" : "flush_all\r\n");
        receiver.awaitEvent("opened keys-lost");
        receiver.awaitEvent("resolved stale-lock");
        cache().restart();
        receiver.awaitEvent("opened restart");
        // The receiver has it a moment before the watcher knows that.
        await(
            [&] {
                return readFile(QDir(homeOf(ctl).alerts()).entryInfoList({"*.json"}).at(0).filePath())
                    .contains("\"waiting\":[]");
            },
            "the answer");
        QCOMPARE(watcher.end(SIGKILL), -1);

        // Whether the restart was also seen as an outage, or the holder as slow, is chance.
        const auto theThree = [](const QStringList& events) {
            return events.filter(QRegularExpression("opened (stale-lock|keys-lost|restart)"));
        };
        const QStringList expected{"opened stale-lock", "opened keys-lost", "opened restart"};
        QCOMPARE(theThree(RunningWatcher::eventsIn(ctl({"timeline", "--json"}).objects())), expected);

        RunningWatcher next(ctl, {"--webhook", receiver.url(), "--watch", "cold"});
        receiver.awaitEvent("opened watched-key-missing");
        QCOMPARE(next.end(SIGTERM), 0);
        QCOMPARE(theThree(receiver.events()), expected);
        QCOMPARE(theThree(next.events()), QStringList());

        driver.connectTo(cache());
        openTimeline(driver);
        const int restart = driver.awaitRow(R"(.*Restart\|127.0.0.1:\d+ restarted)");
        const int flush = driver.awaitRow(R"(.*Warning\|127.0.0.1:\d+ was flushed)");
        const int stale = driver.awaitRow(R"(.*Critical\|lock:hot is stale)");
        QVERIFY(restart < flush && flush < stale);
        QCOMPARE(driver.rows().filter(QRegularExpression("restarted|flushed|is stale")).size(), 3);
        driver.pickRow(".*Critical.lock:hot");
        driver.awaitText("Its holder");
    }

    void aMomentShowsWhatWasOpenAndASpanIsExported() {
        WindowDriver driver;
        recordTheNight(driver.home());
        driver.connectTo(cache());
        openTimeline(driver);
        driver.click("last6h");
        driver.awaitRow(".*Gap.Nobody was watching for 2 h 59");
        auto& chart = driver.find<ui::TimelineChart>();
        QTest::mouseClick(&chart, Qt::LeftButton, {}, placeOf(chart, 2h));
        QCOMPARE(driver.rows().size(), 1);
        driver.awaitText("It was never renewed.");
        VERIFY_MENTIONS(chart.accessibleDescription(), "Commands 123/s");
        QTest::mouseClick(&chart, Qt::LeftButton, {}, placeOf(chart, 90min));
        driver.awaitText("Nothing was found, and nothing was done");
        QTest::mouseClick(&chart, Qt::LeftButton, {}, placeOf(chart, 30min));
        driver.awaitText("What happened in this time is unknown");
        VERIFY_MENTIONS(chart.accessibleDescription(), "not watched");

        QTest::mouseClick(&chart, Qt::LeftButton, {}, placeOf(chart, 150min));
        driver.click("addNote");
        driver.type("note", "deployed <b>4.2</b>");
        driver.click("confirm");
        driver.awaitRow(".*Note.deployed <b>4.2</b>");
        chart.setFocus();
        for (int step = 0; step < 20; ++step) {
            driver.press(Qt::Key_Right, Qt::ShiftModifier);
        }
        driver.awaitRow(".*Warning.lock:<script>");
        QTest::mousePress(&chart, Qt::LeftButton, {}, placeOf(chart, 160min));
        QTest::mouseMove(&chart, placeOf(chart, 100min));
        QTest::mouseRelease(&chart, Qt::LeftButton, {}, placeOf(chart, 100min));
        QCOMPARE(driver.rows().size(), 2);

        driver.click("export");
        const QByteArray report = driver.saveAs("html");
        for (const char* part : {"<svg", "lock:&lt;script&gt;x", "deployed &lt;b&gt;4.2",
                                 "It was never renewed.", "lock:report:*"}) {
            QVERIFY2(report.contains(part), part);
        }
        QVERIFY(!report.contains("<script") && !report.contains("Nobody was watching for"));

        driver.click("zoomIn");
        driver.awaitText("watched all the time");
        driver.pickRow(".*Note");
        driver.click("removeNote");
        driver.click("confirm");
        driver.await([&] { return driver.rows().size() == 1; }, "the removal");
    }

    void theChartsAndHoldTimesSurviveARestart() {
        WindowDriver driver;
        recordTheNight(driver.home());
        driver.connectTo(cache());
        driver.press(Qt::Key_1, Qt::ControlModifier);
        driver.click("last6h");
        auto& commands = driver.find<ui::ChartCard>("commands_per_second");
        commands.setPosition(4.0 / 6);
        driver.await([&] { return commands.accessibleDescription().contains("123/s"); }, "the stored figures");

        openTimeline(driver);
        driver.click("holdTimes");
        driver.awaitRow(R"(lock:report:\*\|240\|2 s\|2 s\|15 s\|0)");
        driver.click("declare");
        QCOMPARE(driver.find<QLineEdit>("pattern").text(), "lock:report:{id}");
        QCOMPARE(driver.find<QLineEdit>("expect").text(), "1m");
    }

    void aWatcherElsewhereIsTheHistoryEvenOfACacheThatIsDown() {
        Ctl ctl(cache());
        recordTheNight(homeOf(ctl));
        ctl.environment.insert("HERDLOCK_WATCH_TOKEN", "t0ken");
        const QString address = "127.0.0.1:" + QString::number(ops::reservePort());
        RunningWatcher watcher(ctl, {"--listen", address});
        cache().stop();
        watcher.awaitEvent("opened node-down");

        WindowDriver driver;
        must(addNote(driver.home(), {.url = cache().url()}, systemClock()->wallNow() - 1s, "my own",
                     systemClock()->wallNow()));
        qputenv("HERDLOCK_WATCH_TOKEN_127_0_0_1", "t0ken");
        driver.click("connect");
        driver.type("url", cache().address());
        driver.type("name", "shop");
        driver.type("watcher", address);
        driver.click("connect");
        driver.find<ui::Page>("overview");
        openTimeline(driver);
        driver.awaitRow(".*Warning.lock:<script>");
        driver.awaitRow(".*Note.my own");
        driver.awaitText("by the watcher at " + address);

        QCOMPARE(watcher.end(SIGTERM), 0);
        driver.awaitText("so this is only what this machine recorded");
        QCOMPARE(driver.rows().filter("<script>"), QStringList());
    }
};

HERDLOCK_TEST(TimelinePageTest)

} // namespace herdlock::test

#include "timeline_page_test.moc"
