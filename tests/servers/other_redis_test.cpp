#include "tests/support/ctl.h"
#include "tests/support/monitored.h"
#include "tests/support/proxy.h"

#include <QJsonArray>

namespace herdlock::test {

/// Older releases, and services that speak Redis's protocol. Each is a real Redis with a command taken away, or
/// behind a proxy that answers as the vendor documents.
class OtherRedisTest : public QObject {
    Q_OBJECT

    using Words = std::vector<std::string>;

    static Proxy::Imitation infoWith(const std::string& pattern, const std::string& replacement) {
        // No other service calls itself Valkey, as the server behind the proxy may.
        return {.instead = {"EVAL",
                            "return (redis.call('INFO'):gsub('valkey', 'other'):gsub(ARGV[1], ARGV[2]))", "0",
                            pattern, replacement}};
    }

private slots:
    void withoutPexpiretimeALocksAgeIsKeptBetweenRuns() {
        const TestCache cache(Topology::Redis);
        const Proxy old(cache, [](const Words& words) {
            return words[0] == "PEXPIRETIME" ? Proxy::Imitation{.instead = {"NOSUCHCOMMAND"}}
                                             : Proxy::Imitation();
        });
        cache.put("lock:hot", "1", 1h);
        const Ctl ctl(old.url());
        const auto age = [&](const char* observe) {
            return ctl({"locks", "--json", "--observe", observe}).objects().at(0)["age_ms"].toInt();
        };
        const int first = age("1s");
        QVERIFY(first >= 1000);
        QVERIFY(age("0") >= first);
        cache.put("lock:hot", "1", 2h);
        QVERIFY(age("0") < first);
    }

    void aWritableReplicaIsKnownWithoutHelloAndAsASlave() {
        const TestCache primary(Topology::Redis, {"--repl-diskless-sync-delay", "0"});
        const TestCache replica(Topology::Redis,
                                {"--replicaof", "127.0.0.1", std::to_string(primary.nodes().front().port),
                                 "--replica-read-only", "no"});
        awaitReplica(replica.nodes().front());
        for (const std::string hello :
             {"-ERR unknown command 'HELLO'\r\n", "*4\r\n+mode\r\n+standalone\r\n+role\r\n+slave\r\n"}) {
            const Proxy other(replica, [&](const Words& words) {
                return Proxy::Imitation{words[0] == "HELLO" ? hello : ""};
            });
            VERIFY_ENDS(Ctl(other.url())({"regenerate", "hot"}, {"printf", "new"}), 3,
                        "Connect to its primary");
        }
        QCOMPARE(replica.get("hot"), absent);
    }

    void garnetHasNoScriptsAndNoHitCounts() {
        const TestCache cache(Topology::Redis);
        const Proxy garnet(cache, [](const Words& words) {
            if (words[0] == "EVAL") {
                return Proxy::Imitation{"-ERR This instance has Lua scripting support disabled\r\n"};
            }
            return words == Words{"INFO"} ? infoWith("keyspace_hits:%d+", "garnet_version:1.0.87")
                                          : Proxy::Imitation();
        });
        const Ctl ctl(garnet.url());
        QCOMPARE(ctl({"fetch", "hot"}, {"printf", "new"}).output, "new");
        QCOMPARE(cache.get("hot") + cache.get("lock:hot"), std::string("new") + absent);
        const QJsonObject health = ctl({"health", "--json", "--observe", "0"}).objects().at(0);
        QCOMPARE(health["nodes"][0]["product"], "Garnet 1.0.87");
        QCOMPARE(health["findings"][0]["reason_code"], "no-hit-counts");
        QVERIFY(health["hit_ratio"].isNull() && health["memory_bytes"].toDouble() > 0);
    }

    void aProxyWordsItsCrossSlotErrorOtherwise() {
        const TestCache cache(Topology::Redis);
        const Proxy proxy(cache, [](const Words& words) {
            return Proxy::Imitation{
                words[0] == "EVAL" && words[2] == "2" ? "-ERR 'EVAL' command keys must in same slot\r\n" : ""};
        });
        QCOMPARE(Ctl(proxy.url())({"fetch", "hot"}, {"printf", "new"}).output, "new");
        QCOMPARE(cache.get("hot") + cache.get("lock:hot"), std::string("new") + absent);
        QVERIFY(replyHas(cache.nodes().front(), {"INFO", "commandstats"}, "cmdstat_eval"));
    }

    void withoutWatchAClassicLockIsReleasedByItsExpiry() {
        const TestCache cache(Topology::Redis, {"--rename-command", "WATCH", ""});
        cache.put("lock:hot", "1", 1h);
        const auto pin = must(cache.inspector().pin("lock:hot"));
        QVERIFY(must(pin->intact()));
        cache.put("lock:hot", "1", 1h + 1s);
        QVERIFY(!must(pin->swap(std::nullopt)));
        QCOMPARE(cache.get("lock:hot"), "1");

        cache.put("lock:eternal", "1", std::nullopt);
        const Ctl ctl(cache);
        VERIFY_ENDS(ctl({"release", "lock:hot", "--expect", "1ms", "--observe", "50ms", "--yes"}), 0,
                    "Released");
        VERIFY_ENDS(ctl({"release", "lock:eternal", "--force", "--observe", "0", "--yes"}), 1,
                    "That needs WATCH");
        QCOMPARE(cache.get("lock:hot") + cache.get("lock:eternal"), std::string(absent) + "1");
    }

    void upstashBillsEachCommand() {
        const TestCache cache(Topology::Redis);
        cache.fill("product:", 10'000);
        const Proxy upstash(cache, [](const Words& words) {
            return words == Words{"INFO"} ? infoWith("redis_git_sha1", "upstash_version") : Proxy::Imitation();
        });
        Monitored seen(upstash.url());
        const std::jthread running([&](const std::stop_token& stop) { seen.monitor.run({}, stop); });
        await([&] { return seen.monitor.snapshot()->hasSeenAll(); }, "the first sweep");
        for (int second = 0; second < 600; ++second) {
            seen.clock->advance(1s);
            seen.clock->awaitSleepers(5);
        }
        const auto inTenMinutes = seen.session->inspector().load().commands;
        QVERIFY2(inTenMinutes > 60 && inTenMinutes < 200, qPrintable(QString::number(inTenMinutes)));
        VERIFY_MENTIONS(seen.words(), "charges for each command");
    }
};

HERDLOCK_TEST(OtherRedisTest)

} // namespace herdlock::test

#include "other_redis_test.moc"
