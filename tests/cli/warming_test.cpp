#include "tests/support/ctl.h"
#include "tests/support/gate.h"
#include "tests/support/test_origin.h"

#include <csignal>

namespace herdlock::test {

class WarmingTest : public QObject {
    Q_OBJECT

    static void saveRecipe(const Ctl& ctl, const QByteArray& content, const QString& name = "products") {
        writeFile(ctl.path("config/herdlock/recipes/" + name + ".toml"), content);
    }

private slots:
    void warmsFiveHundredKeysWithinWhatTheOriginTakes_data() {
        QTest::addColumn<Topology>("topology");
        QTest::addColumn<int>("concurrency");
        QTest::newRow("never above its cap") << Topology::Redis << 8;
        QTest::newRow("by backing off") << Topology::MemcachedPool << 32;
    }

    void warmsFiveHundredKeysWithinWhatTheOriginTakes() {
        QFETCH(Topology, topology);
        QFETCH(int, concurrency);
        const TestCache cache(topology);
        const Ctl ctl(cache);
        std::atomic<int> working = 0;
        const TestOrigin origin([&](const TestOrigin::Request& request) {
            const auto leave = qScopeGuard([&] { --working; });
            if (++working > 16) {
                return TestOrigin::Reply{503, "<html>Busy</html>"};
            }
            systemClock()->sleepFor(300ms, request.closing);
            return TestOrigin::echo(request);
        });
        saveRecipe(ctl, origin.recipe());
        VERIFY_ENDS(ctl({"warm", "--range", "product:{1..500}", "--concurrency", QString::number(concurrency)}),
                    0, "500 warmed");
        for (int id = 1; id <= 500; ++id) {
            QCOMPARE(cache.get("product:" + std::to_string(id)), "from /" + std::to_string(id));
        }
        QVERIFY(origin.peak() <= concurrency);
        QCOMPARE(origin.calls() > 500, concurrency > 16);
    }

    void takesAListingOnItsInputAndExitsWithOneOnAFailure() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        for (const std::string key : {hostileKey, "b\xff", "bad"}) {
            cache.put(key, "old");
        }
        const QByteArray listing = ctl({"keys", "--json"}).output;
        const auto warm = [&](const QStringList& options) {
            const auto process = ctl.start(QStringList{"warm", "--from", "-", "--json"} + options,
                                           {"sh", "-c", "[ \"$0\" != bad ] && printf %s \"$0\"", "{key}"});
            process->write(listing);
            process->closeWriteChannel();
            return Ctl::finish(*process);
        };
        VERIFY_ENDS(warm({}), 0, "0 warmed, 3 skipped");
        QCOMPARE(warm({"--all", "--dry-run"}).objects().at(0)["outcome"], "would-regenerate");
        QCOMPARE(cache.get(hostileKey), "old");
        const Ran ran = warm({"--all", "--ttl", "2h", "--encoding", "raw"});
        VERIFY_MENTIONS(ctl({"audit", "--json"}).output, "Set for this run: TTL 2 h, encoding raw.");
        VERIFY_ENDS(ran, 1, "2 warmed, 0 skipped, 1 failed");
        for (const QJsonObject& line : ran.objects()) {
            QCOMPARE(line["outcome"], line["key"] == "bad" ? "failed" : "regenerated");
        }
        QCOMPARE(cache.get(hostileKey), hostileKey);
        QCOMPARE(cache.get("b\xff"), "b\xff");
        QCOMPARE(cache.get("bad"), "old");
    }

    void anInterruptEndsTheCommandsAndLeavesNoLock() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        const Gate gate;
        const auto process = ctl.start({"warm", "--range", "k:{1..9}"}, gate.command("late"));
        gate.awaitCalls(4);
        kill(static_cast<pid_t>(process->processId()), SIGINT);
        VERIFY_ENDS(Ctl::finish(*process), 1, "9 not tried");
        QCOMPARE(ctl({"keys"}).output, "");
        QTRY_VERIFY(std::ranges::none_of(gate.callers(),
                                         [](const QByteArray& pid) { return isRunning(pid.toLongLong()); }));
    }

    void fetchAndWarmExcludeEachOtherUnderARecipesLock() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        const Gate gate;
        saveRecipe(ctl, "version = 1\npattern = 'hot'\ncommand = ['true']\nlock_key = 'mutex:{key}'");
        const auto holder = ctl.start({"fetch", "hot"}, gate.command("theirs"));
        gate.awaitCalls(1);
        VERIFY_ENDS(ctl({"warm", "--range", "hot"}), 0, "0 warmed, 1 skipped");
        gate.open();
        QCOMPARE(Ctl::finish(*holder).output, "theirs");
    }

    void aSecretReachesTheOriginAndNothingElse() {
        const TestCache cache(Topology::Redis);
        Ctl ctl(cache);
        const TestOrigin origin([](const auto& request) {
            return TestOrigin::Reply{403, "bad token " + request.headers.at("x-token")};
        });
        saveRecipe(ctl, origin.recipe("headers = ['X-Token: {env:SHOP_TOKEN}']"));
        VERIFY_ENDS(ctl({"warm", "--range", "product:1"}), 2, "SHOP_TOKEN, which is not set");
        ctl.environment.insert("SHOP_TOKEN", "hunter2");
        const Ran ran = ctl({"warm", "--range", "product:1"});
        QCOMPARE(origin.requests().at(0).headers.at("x-token"), "hunter2");
        VERIFY_MENTIONS(ran.output, "bad token {env:SHOP_TOKEN}");
        QVERIFY(!(ran.errors + ran.output + ctl({"audit", "--json"}).output).contains("hunter2"));
    }

    void refreshRunsOnceOrAsAService() {
        const TestCache cache(Topology::Memcached);
        const Ctl ctl(cache);
        const TestOrigin origin;
        VERIFY_ENDS(ctl({"refresh", "--once"}), 2, "No recipe keeps any key warm");
        saveRecipe(ctl, origin.recipe("keep = ['product:{1..3}']"));
        VERIFY_ENDS(ctl({"refresh", "--once"}), 0, "3 warmed");
        VERIFY_ENDS(ctl({"refresh", "--once"}), 0, "No key is due");
        const auto service = ctl.start({"refresh", "--json"});
        cache.put("product:2", "due", 30s);
        QVERIFY(service->waitForReadyRead(60'000));
        service->terminate();
        const Ran ran = Ctl::finish(*service);
        VERIFY_ENDS(ran, 0, "1 warmed");
        QCOMPARE(ran.objects().at(0)["key"], "product:2");
        QCOMPARE(cache.get("product:2"), "from /2");
    }

    void recipesListsMatchesTriesAndRemoves() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        const TestOrigin origin;
        saveRecipe(ctl, origin.recipe());
        saveRecipe(ctl, "version = 1\npattern = '*'\ncommand = ['true']", "all");
        QCOMPARE(ctl({"recipes", "--json"}).objects().at(1)["source"], "http");
        VERIFY_ENDS(ctl({"recipes", "match", "product:1"}), 0, "The recipe 'products' is used");
        cache.put("product:1", "old");
        const Ran tried = ctl({"recipes", "try", "product:1"});
        VERIFY_ENDS(tried, 0, "Nothing was stored");
        VERIFY_MENTIONS(tried.output, "- old\n+ from /1");
        QCOMPARE(cache.get("product:1"), "old");
        saveRecipe(ctl, origin.recipe("tll = 5"));
        VERIFY_ENDS(ctl({"recipes"}), 2, "products.toml, line 4: tll");
        QCOMPARE(ctl({"recipes", "remove", "products"}).code, 0);
        QCOMPARE(ctl({"recipes", "--json"}).objects().size(), 1);
    }
};

HERDLOCK_TEST(WarmingTest)

} // namespace herdlock::test

#include "warming_test.moc"
