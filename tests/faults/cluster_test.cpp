#include "tests/support/ctl.h"
#include "tests/support/gate.h"

#include <set>

namespace herdlock::test {

/// A cluster that is resharded, or fails over, under a scan or a generation.
class ClusterTest : public QObject {
    Q_OBJECT

    /// One slot on its way, step by step as redis-cli moves it.
    struct Move {
        Move(std::string_view key, Endpoint source, Endpoint target)
            : slot(std::to_string(redis::slotOf(key))), from(std::move(source)), to(std::move(target)) {
            command(to, {"CLUSTER", "SETSLOT", slot, "IMPORTING", clusterIdOf(from)});
            command(from, {"CLUSTER", "SETSLOT", slot, "MIGRATING", clusterIdOf(to)});
        }

        void carryKeys() const {
            const redis::Reply keys = command(from, {"CLUSTER", "GETKEYSINSLOT", slot, "100000"});
            redis::Server source({.endpoints = {from}, .timeout = 60s});
            for (const std::string_view key : keys.texts()) {
                must(source.router.nodes().front()->call(
                    {"MIGRATE", to.host, std::to_string(to.port), key, "0", "60000"}));
            }
        }

        void finish() const {
            carryKeys();
            for (const Endpoint& node : {to, from}) {
                command(node, {"CLUSTER", "SETSLOT", slot, "NODE", clusterIdOf(to)});
            }
        }

        std::string slot;
        Endpoint from;
        Endpoint to;
    };

    // The slots of these are on the first, second and third node.
    static constexpr const char* lockOfHot = "lock:hot";
    static constexpr const char* hot = "hot";
    static constexpr const char* onThird = "{a}";

    static Endpoint addReplicaOf(TestCache& cache, std::size_t node) {
        Endpoint replica = growCluster(cache.servers());
        command(replica, {"CLUSTER", "REPLICATE", clusterIdOf(cache.nodes()[node])});
        awaitReplica(replica);
        return replica;
    }

    static void failOver(TestCache& cache, std::size_t node, const Endpoint& replica) {
        killOnceReplicated(cache, node, replica);
        promote(cache, node, replica);
    }

    static void killOnceReplicated(TestCache& cache, std::size_t node, const Endpoint& replica) {
        const auto offset = [](const Endpoint& of, std::size_t place) {
            return command(of, {"ROLE"})[place].integer();
        };
        await([&] { return offset(replica, 4) == offset(cache.nodes()[node], 1); }, "replication");
        cache.servers()[node]->kill();
    }

    static void promote(const TestCache& cache, std::size_t node, const Endpoint& replica) {
        command(replica, {"CLUSTER", "FAILOVER", "TAKEOVER"});
        for (const Endpoint& other : cache.nodes()) {
            const auto knows = [&] {
                return std::ranges::any_of(
                    redis::Member::allIn(command(other, {"CLUSTER", "NODES"})),
                    [&](const redis::Member& each) { return each.address == replica && each.hasSlots; });
            };
            await([&] { return other == cache.nodes()[node] || knows(); }, "news of the failover");
        }
    }

    struct Listing {
        std::set<std::string> keys;
        Result<ScanSummary> summary;
    };

    /// `accident` happens when the scan first reaches a key with this start.
    static Listing listDuring(const TestCache& cache, std::string_view start, std::function<void()> accident) {
        Listing listing;
        const auto sink = [&](std::string_view key, const KeyFacts&) {
            listing.keys.emplace(key);
            if (accident && key.starts_with(start)) {
                std::exchange(accident, nullptr)();
            }
            return true;
        };
        listing.summary = cache.inspector().scan("*", Detail::Expiry, sink, {});
        return listing;
    }

private slots:
    void isFoundFromAnyNode() {
        TestCache cache(Topology::RedisCluster);
        for (const std::string key : {"hot", "", "{}x", "a{b}c{d}", "{{b}}", "}{", "\xff{"}) {
            QCOMPARE(qint64{redis::slotOf(key)}, must(cache.redis({"CLUSTER", "KEYSLOT", key}).integer()));
        }
        addReplicaOf(cache, 0);
        cache.fill("k", 300);
        cache.plantLock("lock:hot", 10min);
        for (const Endpoint& node : cache.nodes()) {
            const Ctl ctl(Url{.endpoints = {node}, .timeout = 20s});
            const Ran listed = ctl({"keys", "--long", "--json"});
            VERIFY_ENDS(listed, 0, "");
            QCOMPARE(listed.objects().size(), 301);
            QCOMPARE(ctl({"show", "lock:hot", "--json"}).objects().at(0)["node"],
                     ops::displayText(cache.nodes()[0].name()));
        }
        const Ctl ctl(cache);
        QCOMPARE(ctl({"health", "--observe", "0", "--json"}).objects().at(0)["nodes"][2]["up"], true);
        VERIFY_ENDS(ctl({"release", "lock:hot", "--observe", "0", "--yes"}), 0, "Released");
        VERIFY_ENDS(ctl({"keys", "--url", ops::displayText("redis://" + cache.nodes()[0].name() + "/1")}), 2,
                    QRegularExpression("only database 0|no database of that number"));
    }

    void followsAskAndThenMoved() {
        const TestCache cache(Topology::RedisCluster);
        Store& store = *cache.store();
        cache.put(hot, "old");
        const auto early = must(cache.inspector().pin(hot));
        const Move move(hot, cache.nodes()[1], cache.nodes()[2]);
        QCOMPARE(cache.get(hot), "old");
        move.carryKeys();
        QVERIFY(!must(early->swap(std::nullopt)));
        QVERIFY(!must(store.add(hot, {"second holder", 1min})));
        QVERIFY(must(store.replaceIf(hot, {"old"}, {"new", 1min})));
        QCOMPARE(must(must(cache.inspector().head(hot, 9))).value.bytes, "new");
        const auto pin = must(cache.inspector().pin(hot));
        QVERIFY(must(pin->intact()));
        QVERIFY(must(pin->swap(Write{"pinned", 1min})));
        move.finish();
        QCOMPARE(cache.get(hot), "pinned");
        QCOMPARE(command(move.to, {"GET", hot}).text(), "pinned");
    }

    void aScanFollowsKeysToANodeThatItHasPassed_data() {
        QTest::addColumn<bool>("finishes");
        QTest::addColumn<bool>("isNew");
        QTest::newRow("moved") << true << false;
        QTest::newRow("still moving to a node without slots") << false << true;
    }
    void aScanFollowsKeysToANodeThatItHasPassed() {
        QFETCH(const bool, finishes);
        QFETCH(const bool, isNew);
        TestCache cache(Topology::RedisCluster);
        const Endpoint target = isNew ? growCluster(cache.servers()) : cache.nodes()[0];
        cache.fill(onThird, 3000);
        const Listing listing = listDuring(cache, onThird, [&] {
            const Move move(onThird, cache.nodes()[2], target);
            if (finishes) {
                move.finish();
            } else {
                move.carryKeys();
            }
        });
        QCOMPARE(listing.keys.size(), 3000U);
        QVERIFY(must(listing.summary).gaps.empty());
    }

    void aScanFollowsAFailover() {
        TestCache cache(Topology::RedisCluster);
        const Endpoint replica = addReplicaOf(cache, 2);
        cache.fill(onThird, 3000);
        const Listing listing = listDuring(cache, onThird, [&] { failOver(cache, 2, replica); });
        QCOMPARE(listing.keys.size(), 3000U);
        QVERIFY(must(listing.summary).gaps.empty());
        QCOMPARE(must(listing.summary).keysSwept, 3000U);

        // The node in the URL is the one that died.
        std::ranges::for_each(std::array{0U, 1U, 3U}, [&](std::size_t node) {
            command(cache.nodes()[node], {"CONFIG", "SET", "cluster-node-timeout", "3000"});
        });
        await([&] { return !must(cache.inspector().describe()).weaknesses.empty(); }, "word of the dead node");
        const ServerInfo server = must(cache.inspector().describe());
        VERIFY_MENTIONS(ops::displayText(server.weaknesses.at(0)), ops::displayText(cache.nodes()[2].name()));
        QVERIFY(server.missingNodes().empty());
    }

    void aScanReturnsToTheHeirOfANodeThatItFoundDead() {
        TestCache cache(Topology::RedisCluster);
        const Endpoint replica = addReplicaOf(cache, 0);
        cache.put(lockOfHot, "1");
        cache.put(hot, "v");
        killOnceReplicated(cache, 0, replica);
        const Listing listing = listDuring(cache, hot, [&] { promote(cache, 0, replica); });
        QCOMPARE(listing.keys, (std::set<std::string>{lockOfHot, hot}));
        QVERIFY(must(listing.summary).gaps.empty());
    }

    void publishesInOneStepWithinASlot() {
        const TestCache cache(Topology::RedisCluster);
        cache.put("lock:{a}", "token");
        QCOMPARE(must(cache.store()->publish("lock:{a}", "token", onThird, {"v", 1min})), OneStep::Stored);
        QCOMPARE(cache.get(onThird), "v");
    }

    void aNodeThatNobodyReplacesLeavesAGap() {
        TestCache cache(Topology::RedisCluster);
        cache.fill("{hot}", 3000);
        cache.put(lockOfHot, "1");
        const Listing listing = listDuring(cache, "{hot}", [&] { cache.servers()[1]->kill(); });
        QCOMPARE(must(listing.summary).nodesListed, 2U);
        QCOMPARE(must(listing.summary).gaps.size(), 1U);
        const Ctl ctl(cache);
        VERIFY_ENDS(ctl({"keys"}), 4, "incomplete");
        QCOMPARE(ctl({"check", "--observe", "0"}).code, 2);
        QCOMPARE(codeOf(cache.store()->read(hot)), ErrorCode::Unreachable);
        QCOMPARE(cache.get(lockOfHot), "1");
    }

    void aGenerationOutlastsTheMovesOfItsLockAndItsKey_data() {
        QTest::addColumn<bool>("failsOver");
        QTest::newRow("resharding") << false;
        QTest::newRow("failover") << true;
    }
    void aGenerationOutlastsTheMovesOfItsLockAndItsKey() {
        QFETCH(const bool, failsOver);
        TestCache cache(Topology::RedisCluster);
        const Endpoint replica = failsOver ? addReplicaOf(cache, 0) : Endpoint();
        const Ctl ctl(cache);
        const Gate gate;
        const auto holder = ctl.start({"fetch", hot, "--lease", "5m"}, gate.command("first"));
        gate.awaitCalls(1);
        if (failsOver) {
            failOver(cache, 0, replica);
        } else {
            Move(lockOfHot, cache.nodes()[0], cache.nodes()[2]).carryKeys();
            Move(hot, cache.nodes()[1], cache.nodes()[0]).finish();
        }
        VERIFY_ENDS(ctl({"fetch", hot, "--strategy", "status"}, {"printf", "usurper"}), 3, "is held by");
        gate.open();
        QCOMPARE(Ctl::finish(*holder).errors, "");
        QCOMPARE(cache.get(hot), "first");
        QCOMPARE(cache.get(lockOfHot), absent);
    }

    void withoutItsMapKeysAreReachedAndAListingIsPartial() {
        const TestCache cache(Topology::RedisCluster,
                              {"--user", "blind", "on", "nopass", "~*", "+@all", "-cluster"});
        Url url = cache.url();
        url.user = "blind";
        const Ctl ctl(url);
        QCOMPARE(ctl({"fetch", hot}, {"printf", "v"}).errors, "");
        QCOMPARE(cache.get(hot), "v");
        VERIFY_ENDS(ctl({"keys"}), 1, "+cluster|slots");
    }

    void hearsOfChangesOnEveryNode() {
        const TestCache cache(Topology::RedisCluster, {"--notify-keyspace-events", "K$gx"});
        std::set<std::string> heard;
        const auto sink = [&](std::span<const KeyChange> changes) {
            std::ranges::for_each(changes, [&](const KeyChange& change) { heard.insert(change.key); });
            std::ranges::for_each(std::array{lockOfHot, hot, onThird},
                                  [&](const char* key) { cache.put(key, "v"); });
            return heard.size() < 3;
        };
        must(cache.inspector().listen(std::array<std::string, 1>{"*"}, sink, {}));
        QCOMPARE(heard, (std::set<std::string>{lockOfHot, hot, onThird}));
    }
};

HERDLOCK_TEST(ClusterTest)

} // namespace herdlock::test

#include "cluster_test.moc"
