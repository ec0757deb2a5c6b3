#include "tests/support/ctl.h"
#include "tests/support/gate.h"

#include <set>

namespace herdlock::test {

class SentinelTest : public QObject {
    Q_OBJECT

    /// The old primary stays up, and takes writes, until its Sentinel gets round to it.
    static void failOver(const TestCache& cache) {
        const auto ask = [&](redis::Command words) {
            return tryCommand(cache.sentinel(), words, sentinelPassword);
        };
        const Endpoint replica = cache.nodes()[1];
        await(
            [&] {
                return command(replica, {"ROLE"})[4].integer() ==
                       command(cache.nodes()[0], {"ROLE"})[1].integer();
            },
            "replication");
        await([&] { return ask({"SENTINEL", "FAILOVER", sentinelGroup}).has_value(); }, "a replica to promote");
        await(
            [&] {
                return must(ask({"SENTINEL", "GET-MASTER-ADDR-BY-NAME", sentinelGroup}))[1].text() ==
                       std::to_string(replica.port);
            },
            "the promotion");
    }

private slots:
    void aFailoverBetweenTwoChecksIsInTheTimeline() {
        const TestCache cache(Topology::RedisSentinel);
        const Ctl ctl(cache);
        ctl({"check", "--observe", "1ms"});
        failOver(cache);
        ctl({"check", "--observe", "1ms"});
        ctl({"check", "--observe", "1ms"});
        const QString events = ctl({"timeline"}).output;
        VERIFY_MENTIONS(events,
                        (cache.nodes()[1].name() + " took over from " + cache.nodes()[0].name()).c_str());
        QCOMPARE(events.count("took over"), 1);
    }

    void namesEachMistakeWithoutThePassword() {
        const TestCache cache(Topology::RedisSentinel);
        Url url = cache.url();
        url.sentinel.password = "hunter2";
        const Ran refused = Ctl(url)({"keys"});
        VERIFY_ENDS(refused, 4, "The Sentinel 127.0.0.1");
        QVERIFY(!refused.errors.contains("hunter2"));

        url.sentinel.password.clear();
        Ctl ctl(url);
        VERIFY_ENDS(ctl({"keys"}), 4, "is taken from HERDLOCK_SENTINEL_PASSWORD");
        ctl.environment.insert("HERDLOCK_SENTINEL_PASSWORD", sentinelPassword);
        VERIFY_ENDS(ctl({"keys"}), 0, "");
        VERIFY_ENDS(ctl({"profiles", "add", "shop"}), 0, "Saved");
        QVERIFY(!readFile(ctl.path("config/herdlock/profiles/shop.toml")).contains("s3nt"));
        VERIFY_ENDS(ctl({"keys", "--profile", "shop"}), 0, "");
        ctl.environment.remove("HERDLOCK_SENTINEL_PASSWORD");
        VERIFY_ENDS(ctl({"keys", "--profile", "shop"}), 4, "Set HERDLOCK_SENTINEL_PASSWORD");

        url = cache.url();
        url.sentinel.group = "other";
        VERIFY_ENDS(Ctl(url)({"keys"}), 2, "knows no group called 'other'");
        url.endpoints.pop_back();
        VERIFY_ENDS(Ctl(url)({"keys"}), 4, "No Sentinel answers");
        VERIFY_ENDS(Ctl(Url{.endpoints = {cache.sentinel()}, .user = "default", .password = sentinelPassword})(
                        {"keys"}),
                    2, "redis+sentinel://");
    }

    void aGenerationAndAPinFollowAFailover() {
        const TestCache cache(Topology::RedisSentinel);
        const Ctl ctl(cache);
        const Gate gate;
        cache.put("pinned", "1");
        const auto pin = must(cache.inspector().pin("pinned"));
        const auto holder = ctl.start({"fetch", "hot", "--lease", "5m"}, gate.command("first"));
        gate.awaitCalls(1);
        failOver(cache);
        VERIFY_ENDS(ctl({"fetch", "hot", "--strategy", "status"}, {"printf", "usurper"}), 3, "is held by");
        gate.open();
        QCOMPARE(Ctl::finish(*holder).errors, "");
        QCOMPARE(command(cache.nodes()[1], {"GET", "hot"}).text(), "first");
        QVERIFY(command(cache.nodes()[1], {"GET", "lock:hot"}).isNil());
        QVERIFY(!must(pin->swap(std::nullopt)));
        QCOMPARE(must(cache.inspector().describe()).nodes.at(0).name, cache.nodes()[1].name());
    }

    void aScanFollowsAFailover() {
        TestCache cache(Topology::RedisSentinel);
        cache.fill("k", 3000);
        std::set<std::string> keys;
        const auto sink = [&](std::string_view key, const KeyFacts&) {
            if (keys.empty()) {
                failOver(cache);
                cache.servers()[0]->kill();
            }
            keys.emplace(key);
            return true;
        };
        QVERIFY(must(cache.inspector().scan("*", Detail::Name, sink, {})).gaps.empty());
        QCOMPARE(keys.size(), 3000U);
    }

    void withoutItsSentinelsThePrimaryStillServes() {
        const TestCache cache(Topology::RedisSentinel);
        cache.put("k", "v");
        std::ignore = tryCommand(cache.sentinel(), {"SHUTDOWN"}, sentinelPassword);
        await([&] { return !must(cache.inspector().describe()).weaknesses.empty(); }, "word of it");
        VERIFY_MENTIONS(ops::displayText(must(cache.inspector().describe()).weaknesses.at(0)),
                        "would not be followed");
        QVERIFY(must(cache.store()->replaceIf("k", {"v"}, {"w", 1min})));
    }
};

HERDLOCK_TEST(SentinelTest)

} // namespace herdlock::test

#include "sentinel_test.moc"
