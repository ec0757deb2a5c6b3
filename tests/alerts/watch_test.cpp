#include "catalog/sources/http_client.h"
#include "tests/support/watching.h"

#include <sys/resource.h>

namespace herdlock::test {

class WatchTest : public QObject {
    Q_OBJECT

    static ops::HttpResponse get(std::uint16_t port, const QString& target,
                                 const ops::HttpHeaders& headers = {}) {
        const QUrl url(QString("http://127.0.0.1:%1").arg(port) + target);
        return must(
            ops::HttpClient().send({.url = url, .headers = headers}, 1U << 24U, QDeadlineTimer(30s), {}));
    }
    static QString metricsOn(std::uint16_t port) { return QString::fromStdString(get(port, "/metrics").body); }
    static void awaitMetric(std::uint16_t port, const QString& line) {
        await([&] { return metricsOn(port).contains(line); }, qPrintable(line));
    }

    static Ran promtool(const QStringList& arguments, const QByteArray& input = {}) {
        QProcess process;
        process.start("promtool", arguments);
        process.write(input);
        process.closeWriteChannel();
        return process.waitForStarted() ? Ctl::finish(process) : Ran{-1, {}, "promtool is missing"};
    }

private slots:
    void aRealPrometheusFiresTheShippedRule() {
        const TestCache cache(Topology::Redis, {"--maxmemory", "1gb"});
        const Ctl ctl(cache);
        const Receiver receiver;
        const std::uint16_t port = ops::reservePort();
        cache.plantLock("lock:product:7", 1h);
        RunningWatcher watcher(ctl, {"--listen", QString::number(port), "--webhook", receiver.url()});
        awaitMetric(port, R"(verdict="active",blocking="true"} 1)");
        must(cache.store()->remove("lock:product:7"));
        awaitMetric(port, R"(family="lock:{key}",le="+Inf"} 1)");
        cache.plantLock("lock:hot", 1min);
        watcher.awaitEvent("opened stale-lock");
        std::ignore = cache.get("missing");
        awaitMetric(port, "herdlock_hit_ratio");

        const QString metrics = metricsOn(port);
        QVERIFY2(!metrics.contains("product") && !metrics.contains(":hot"), qPrintable(metrics));
        VERIFY_ENDS(promtool({"check", "metrics"}, metrics.toUtf8()), 0, "");
        const QString rules = SOURCE_DIR "/packaging/prometheus/herdlock.rules.yml";
        VERIFY_ENDS(promtool({"check", "rules", rules}), 0, "");
        const QByteArray dashboard = readFile(SOURCE_DIR "/packaging/grafana/herdlock.json");
        for (const auto& used :
             QRegularExpression(R"(herdlock_\w+)").globalMatch(QString(dashboard + readFile(rules)))) {
            VERIFY_MENTIONS(metrics, QRegularExpression("\n" + used.captured() + "[{ ]"));
        }

        const Daemon prometheus(
            "prometheus.yml",
            QString("global: {scrape_interval: 1s, evaluation_interval: 1s}\nrule_files: ['%1']\n"
                    "scrape_configs: [{job_name: herdlock, static_configs: [{targets: ['127.0.0.1:%2']}]}]\n")
                .arg(rules)
                .arg(port),
            {"prometheus", "--log.level=error", "--config.file=%dir/prometheus.yml",
             "--storage.tsdb.path=%dir/data", "--web.listen-address=127.0.0.1:%port"});
        const auto ask = [&](const QString& target) {
            return QJsonDocument::fromJson(
                get(prometheus.endpoint().port, "/api/v1/" + target).body.c_str())["data"];
        };
        await([&] { return !ask("alerts")["alerts"].toArray().isEmpty(); }, "an alert");
        const QJsonArray alerts = ask("alerts")["alerts"].toArray();
        QCOMPARE(alerts.size(), 1);
        QCOMPARE(alerts[0]["labels"]["alertname"], "HerdlockStaleLockBlocksRebuild");
        QCOMPARE(alerts[0]["state"], "firing");
        const QJsonArray panels = QJsonDocument::fromJson(dashboard)["panels"].toArray();
        QVERIFY(!panels.isEmpty());
        for (const QJsonValue panel : panels) {
            for (const QJsonValue target : panel["targets"].toArray()) {
                const QString query =
                    target["expr"].toString().replace("$cache", ".*").replace("$__rate_interval", "1m");
                await(
                    [&] {
                        // Without a look-up there is no hit rate.
                        std::ignore = cache.get("missing");
                        return !ask("query?query=" + QUrl::toPercentEncoding(query))["result"]
                                    .toArray()
                                    .isEmpty();
                    },
                    qPrintable(query));
            }
        }
        QCOMPARE(watcher.end(SIGTERM), 0);
    }

    void itNeverWritesAndAScrapeAsksNothingOfTheCache() {
        const TestCache cache(Topology::Redis);
        cache.plantLock("lock:hot", 1min);
        cache.redis(
            {"ACL", "SETUSER", "reader", "on", "nopass", "~*", "&*", "+@all", "-@write", "-@scripting"});
        Url url = cache.url();
        url.user = "reader";
        url.password = "any";
        const Ctl ctl(url);
        const std::uint16_t port = ops::reservePort();
        RunningWatcher watcher(ctl, {"--listen", ":" + QString::number(port), "--watch", "cold"});
        watcher.awaitEvent("opened stale-lock");
        watcher.awaitEvent("opened watched-key-missing");
        QCOMPARE(cache.redis({"ACL", "LOG"}).size(), 0U);
        // A cache that answers nothing could not give these.
        cache.setFrozen(true);
        VERIFY_MENTIONS(metricsOn(port), R"(kind="stale-lock"} 1)");
        cache.setFrozen(false);
        QCOMPARE(watcher.end(SIGINT), 0);
    }

    void itFollowsProfilesAndConventions() {
        const TestCache redis(Topology::Redis);
        const TestCache memcached(Topology::Memcached);
        const Ctl ctl;
        VERIFY_ENDS(ctl({"watch", "--all"}), 2, "No profile is saved");
        VERIFY_ENDS(ctl({"profiles", "add", "shop", "--url", redis.address()}), 0, "Saved");
        const std::uint16_t port = ops::reservePort();
        RunningWatcher watcher(ctl, {"--all", "--listen", QString::number(port)});
        memcached.put("job:7", "1", std::nullopt);
        VERIFY_ENDS(ctl({"profiles", "add", "jobs", "--url", memcached.address()}), 0, "Saved");
        awaitMetric(port, R"(herdlock_status{cache="jobs"} 0)");
        VERIFY_ENDS(
            ctl({"conventions", "add", "job", "--pattern", "job:{id}", "--kind", "job", "--expect", "1s"}), 0,
            "");
        watcher.awaitEvent("opened stale-lock");

        writeFile(homeOf(ctl).profiles() + "/shop.toml", "version = 1\nurl = 'redis://");
        watcher.awaitMessage("shop is still watched as it was before");
        writeFile(homeOf(ctl).profiles() + "/new.toml", "version = 1\nurl = 'redis://");
        awaitMetric(port, R"(herdlock_status{cache="new"} 3)");
        awaitMetric(port, R"(herdlock_status{cache="shop"} 0)");
        VERIFY_ENDS(ctl({"profiles", "remove", "jobs"}), 0, "");
        await([&] { return !metricsOn(port).contains("jobs"); }, "the removal");
        QCOMPARE(watcher.end(SIGTERM), 0);
    }

    void theTimelineNeedsATokenOffLoopback() {
        const TestCache cache(Topology::Redis);
        Ctl ctl(cache);
        VERIFY_ENDS(ctl({"timeline", "note", "deployed 4.2"}), 0, "Added");
        const std::uint16_t port = ops::reservePort();
        {
            RunningWatcher watcher(ctl, {"--listen", QString::number(port)});
            QCOMPARE(QByteArray::fromStdString(get(port, "/timeline?since=1h").body),
                     ctl({"timeline", "--json"}).output);
            QCOMPARE(get(port, "/timeline", {{"host", "rebound.example"}}).status, 403);
            QCOMPARE(get(port, "/timeline?since=soon").status, 400);
            QCOMPARE(get(port, "/timeline?cache=other").status, 404);
            QCOMPARE(get(port, "/timeline?parts=all&id=redis://other:6379").status, 404);
            VERIFY_ENDS(ctl({"watch", "--listen", QString::number(port)}), 1, "Address already in use");
            watcher.end(SIGTERM);
        }
        const QStringList everywhere{"--listen", "0.0.0.0:" + QString::number(port)};
        {
            RunningWatcher watcher(ctl, everywhere);
            QCOMPARE(get(port, "/timeline").status, 403);
            QCOMPARE(get(port, "/metrics").status, 200);
            watcher.end(SIGTERM);
        }
        ctl.environment.insert("HERDLOCK_WATCH_TOKEN", "t0ken");
        RunningWatcher watcher(ctl, everywhere);
        QCOMPARE(get(port, "/timeline").status, 401);
        QCOMPARE(get(port, "/timeline", {{"authorization", "Bearer t0ke"}}).status, 401);
        VERIFY_MENTIONS(get(port, "/timeline", {{"authorization", "Bearer t0ken"}}).body.c_str(),
                        "deployed 4.2");
        watcher.end(SIGTERM);
    }

    void aWebhookThatHangsDelaysNothing() {
        const TestCache cache(Topology::Memcached);
        Ctl ctl(cache);
        Receiver receiver;
        receiver.server().setShut(true);
        VERIFY_ENDS(ctl({"watch", "--webhook", "{env:HOOK}"}), 2, "HOOK, which is not set");
        QVERIFY(!ctl({"watch", receiver.url()}).errors.contains("s3cret"));
        ctl.environment.insert("HOOK", receiver.url());
        RunningWatcher watcher(ctl, {"--webhook", "{env:HOOK}"});
        cache.plantLock("lock:hot", 1min);
        receiver.server().awaitCalls(1);
        must(cache.store()->remove("lock:hot"));
        watcher.awaitEvent("resolved stale-lock");
        QCOMPARE(receiver.messages().size(), 0);
        receiver.server().setShut(false);
        receiver.awaitEvent("resolved stale-lock");
        QCOMPARE(watcher.end(SIGTERM), 0);
        QVERIFY(!watcher.errors().contains("s3cret"));
    }

    void aFullDiskIsPostedAndMonitoringGoesOn() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        const Receiver receiver;
        // The watcher inherits this, and so gets an error for a write past its limit.
        const auto before = std::signal(SIGXFSZ, SIG_IGN);
        RunningWatcher watcher(ctl, {"--webhook", receiver.url()});
        std::ignore = std::signal(SIGXFSZ, before);
        const auto setRoom = [&](rlim_t bytes) {
            const rlimit limit{bytes, RLIM_INFINITY};
            return prlimit(watcher.pid(), RLIMIT_FSIZE, &limit, nullptr);
        };
        QCOMPARE(setRoom(0), 0);
        receiver.awaitEvent("opened not-recorded");
        cache.plantLock("lock:hot", 1min);
        receiver.awaitEvent("opened stale-lock");
        QCOMPARE(setRoom(RLIM_INFINITY), 0);
        receiver.awaitEvent("resolved not-recorded");
        QCOMPARE(watcher.end(SIGTERM), 0);
        const QStringList expected{"opened not-recorded", "opened stale-lock", "resolved not-recorded"};
        QCOMPARE(RunningWatcher::eventsIn(ctl({"timeline", "--json"}).objects()), expected);
        QCOMPARE(receiver.events(), expected);
    }
};

HERDLOCK_TEST(WatchTest)

} // namespace herdlock::test

#include "watch_test.moc"
