#include "tests/support/monitored.h"

namespace herdlock::test {

class ListeningTest : public QObject {
    Q_OBJECT

    static std::int64_t patternsOn(const TestCache& cache) {
        return must(cache.redis({"PUBSUB", "NUMPAT"}).integer());
    }

private slots:
    void itsCostIsCountedAndItStopsBeforeTheLimit() {
        const TestCache cache(Topology::Redis, {"--notify-keyspace-events", "KEA"});
        must(cache.database(4)->set("k", {std::string("v"), std::nullopt}));
        const QTemporaryDir home;
        const auto session = must(ops::Session::open({.url = cache.url()}, ops::Home::under(home.path()), {}));
        ops::NotificationListening listening(*session);
        ManualClock clock;
        ops::HealthHistory history(cache.url());
        std::chrono::seconds uptime{};
        Totals totals;
        const auto keepsOnAt = [&](std::int64_t writesPerSecond) {
            for (int second = 0; second < 6; ++second) {
                clock.advance(1s);
                totals.changes += writesPerSecond;
                history.add(ServerInfo{{{"node", NodeStats{.uptime = ++uptime,
                                                           .totals = totals,
                                                           .persistence = Persistence()}}}},
                            std::nullopt, clock);
            }
            return listening.account(history, 0);
        };
        {
            const std::jthread running([&](const std::stop_token& stop) { listening.run({0, 4}, stop); });
            await(
                [&] {
                    return !listening.whyNoEvents() &&
                           patternsOn(cache) == 2 * std::ssize(session->lockNames().globs());
                },
                "the subscriptions");
            QVERIFY(keepsOnAt(100));
            const double quiet = session->budget().listening;
            QVERIFY(quiet > 0 && quiet < ops::defaultLoadLimit / 2);
            QVERIFY(!keepsOnAt(20'000));
            QVERIFY(session->budget().listening > 100 * quiet);
        }
        await([&] { return patternsOn(cache) == 0; }, "the subscriptions to end");
        QCOMPARE(session->budget().listening.load(), 0.0);
        QCOMPARE(listening.run({0}, {}), 1s);
        VERIFY_MENTIONS(must(listening.whyNoEvents()), QRegularExpression("At 20,?000 writes a second"));
    }

    void whereTrackingIsRefusedAMonitorTakesNotificationsWhileTheyAreCheap() {
        const TestCache cache(Topology::Redis,
                              {"--notify-keyspace-events", "KEA", "--rename-command", "client", "hidden"});
        const QTemporaryDir home;
        const auto session = must(ops::Session::open({.url = cache.url()}, ops::Home::under(home.path()), {}));
        ops::CacheMonitor monitor(*session);
        const std::jthread running([&](const std::stop_token& stop) { monitor.run({}, stop); });
        const auto awaitListening = [&](bool listens) {
            await([&] { return (patternsOn(cache) > 0) == listens; }, listens ? "listening" : "no listening");
        };
        awaitListening(true);
        monitor.setInBackground(true);
        awaitListening(false);
        monitor.setInBackground(false);
        awaitListening(true);
        await(
            [&] {
                cache.fill("busy:", 5000);
                return patternsOn(cache) == 0 && monitor.snapshot()->hearing.whyNoLockEvents;
            },
            "the monitor to stop listening");
    }
};

HERDLOCK_TEST(ListeningTest)

} // namespace herdlock::test

#include "listening_test.moc"
