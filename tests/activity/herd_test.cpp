#include "tests/support/herd.h"
#include "tests/support/listened.h"
#include "tests/support/watching.h"

namespace herdlock::test {

class HerdTest : public OnEachServer {
    Q_OBJECT

    void expire(const Listened& listened, const std::string& key) {
        const auto writes = [&] { return listened.key(key).value_or(ops::KeyActivity()).writes; };
        const std::size_t before = writes();
        cache().put(key, "old");
        if (cache().isRedis()) {
            cache().redis({"PEXPIRE", key, "1"});
        } else {
            // A write and a miss that are a moment apart can be told in either order.
            await([&] { return writes() > before; }, "the write to be heard");
            sendLines(cache().nodes().front(), "touch " + key + " -1\r\n");
        }
        await([&] { return cache().get(key) == absent; }, "the key to expire");
    }

    void stampede(const Listened& listened, const std::string& key,
                  Herd::Language language = Herd::Language::Php) {
        expire(listened, key);
        Herd herd(cache(), key, language);
        listened.awaitMissing(key);
        herd.rebuild();
    }

private slots:
    void realClientsAreNamedAndARepeatIsCritical_data() {
        QTest::addColumn<bool>("isPhp");
        QTest::newRow("php") << true;
        QTest::newRow("python") << false;
    }
    void realClientsAreNamedAndARepeatIsCritical() {
        QFETCH(const bool, isPhp);
        const auto language = isPhp ? Herd::Language::Php : Herd::Language::Python;
        const Listened listened(cache().url());
        listened.awaitHearing();
        stampede(listened, "hot_items", language);
        await([&] { return listened.stampedes().join(' ').contains("12 times"); }, "the finding");
        VERIFY_MENTIONS(
            listened.stampedes().join('\n'),
            QRegularExpression(
                R"(^warning hot_items was missing for [\d.]+ m?s and then rebuilt at least 12 times\..* No lock was seen\.$)"));
        const ops::KeyActivity key = listened.hearing().activity->keys.at(0);
        QCOMPARE(key.name, "hot_items");
        QVERIFY(key.isStampeded);
        QCOMPARE(key.duplicateRebuilds, 11U);
        QCOMPARE(key.misses >= Herd::size, !cache().isRedis());
        QCOMPARE(key.misses.has_value(), !cache().isRedis());
        QCOMPARE(listened.hearing().activity->families.at(0).protection(),
                 ops::FamilyActivity::Protection::Neither);

        stampede(listened, "hot_items", language);
        await([&] { return listened.stampedes().value(0).startsWith("critical"); }, "the repeat");
        VERIFY_MENTIONS(listened.stampedes().at(0), "has had 2 such stampedes");
    }

    void countersSessionsQueuesImportsAndLockedRebuildsAreNone() {
        const Listened listened(cache().url());
        listened.awaitHearing();
        const std::string session = "PHPREDIS_SESSION:k3j4h5g6f7d8s9a0p1o2i3u4y5";
        const auto writeFromMany = [&](const std::string& key, const std::string& value) {
            expire(listened, key);
            std::vector<std::shared_ptr<Store>> clients(8);
            for (auto& client : clients) {
                client = cache().storeWithTimeout(20s);
                QVERIFY(!must(client->peek(key)));
            }
            listened.awaitMissing(key);
            for (const auto& client : clients) {
                must(client->set(key, {value, 600s}));
            }
        };
        writeFromMany("hits:today", "17");
        writeFromMany("throttle:10.0.0.1", "a:1:{i:0;i:5;}");
        writeFromMany(session, "user|i:7;");
        if (cache().isRedis()) {
            expire(listened, "jobs");
            listened.awaitMissing("jobs");
            for (int job = 0; job < 20; ++job) {
                cache().redis({"LPUSH", "jobs", "work"});
            }
        }
        cache().fill("import:", 3000);
        expire(listened, "report:1");
        listened.awaitMissing("report:1");
        cache().put("lock:report:1", "1");
        listened.awaitLock("lock:report:1");
        cache().put("report:1", "figures");

        // It comes last, so all before it have been judged once it is named.
        stampede(listened, "hot_items");
        await([&] { return !listened.stampedes().empty(); }, "the finding");
        QCOMPARE(listened.stampedes().size(), 1);
        VERIFY_MENTIONS(listened.stampedes().at(0), "hot_items");
        const auto activity = listened.hearing().activity;
        const auto reports = std::ranges::find(activity->families, "report:*", &ops::FamilyActivity::title);
        QVERIFY(reports != activity->families.end());
        QCOMPARE(reports->protection(), ops::FamilyActivity::Protection::Locked);
        QVERIFY(!must(listened.key(session)).title.contains("k3j4h5g6f7d8s9a0p1o2i3u4y5"));
    }

    void aHerdThatStoresWithAddIsNamedWhereTheServerTellsOfIt() {
        const Listened listened(cache().url());
        listened.awaitHearing();
        expire(listened, "hot_items");
        std::vector<std::shared_ptr<Store>> clients(8);
        for (auto& client : clients) {
            client = cache().storeWithTimeout(20s);
            QVERIFY(!must(client->peek("hot_items")));
        }
        listened.awaitMissing("hot_items");
        for (const auto& client : clients) {
            must(client->add("hot_items", {std::string("<html>"), 600s}));
        }
        stampede(listened, "last");
        await([&] { return listened.stampedes().join(' ').contains("last was"); }, "the finding");
        QCOMPARE(must(listened.key("hot_items")).duplicateRebuilds, cache().isRedis() ? 0U : 7U);
    }

    void theVerbsReportWhatTheyHearAndTheWatcherPostsIt() {
        const Ctl ctl(cache());
        const Receiver receiver;
        RunningWatcher watcher(ctl, {"--webhook", receiver.url()});
        const Listened listened(cache().url());
        listened.awaitHearing();
        const auto activity = ctl.start({"activity", "--observe", "10s", "--limit", "1", "--json"});
        const auto check = ctl.start({"check", "--observe", "10s"});
        await([&] { return cache().figure(cache().isRedis() ? "tracking_clients" : "log_watchers") == 4; },
              "all to listen");
        cache().put("other", "v");
        stampede(listened, "hot_items");

        const Ran ranked = Ctl::finish(*activity);
        QCOMPARE(ranked.code, 0);
        QCOMPARE(ranked.objects().size(), 1);
        const QJsonObject first = ranked.objects().at(0);
        QCOMPARE(first["key"], "hot_items");
        QCOMPARE(first["duplicate_rebuilds"], 11);
        QCOMPARE(first["stampede"], true);
        QVERIFY(first["writes"].toInt() >= 12);
        QCOMPARE(first["misses"].isNull(), cache().isRedis());
        const Ran checked = Ctl::finish(*check);
        VERIFY_MENTIONS(checked.output, "hot_items was missing");
        QCOMPARE(checked.code, 1);
        receiver.awaitEvent("opened stampede");
        QCOMPARE(watcher.end(SIGTERM), 0);
        QVERIFY(RunningWatcher::eventsIn(ctl({"timeline", "--json"}).objects()).contains("opened stampede"));
    }
};

HERDLOCK_TEST(HerdTest)

} // namespace herdlock::test

#include "herd_test.moc"
