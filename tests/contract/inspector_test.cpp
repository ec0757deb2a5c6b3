#include "herdlock/store/text.h"
#include "monitor/queries/key_scan.h"
#include "tests/support/test_cache.h"

#include <set>

namespace herdlock::test {

class InspectorTest : public OnEachServer {
    Q_OBJECT

public:
    InspectorTest() : OnEachServer(everyTopology()) {}

private:
    ops::KeyListing list(const ops::KeyScan& scan) {
        return must(ops::listKeys(cache().inspector(), *systemClock(), scan, {}));
    }

    std::set<std::string> names(const std::string& glob) {
        std::set<std::string> found;
        const ops::KeyTable table = list({.glob = glob}).table;
        for (ops::RowId id = 0; id < table.size(); ++id) {
            found.emplace(table.name(id));
        }
        return found;
    }

    /// Such a cache says so, rather than seem empty.
    bool refusesToList() {
        const auto listing = ops::listKeys(cache().inspector(), *systemClock(), {}, {});
        QTest::qCompare(codeOf(listing), cache().canList() ? std::nullopt : std::optional(ErrorCode::Forbidden),
                        "the listing's error", "what the topology allows", __FILE__, __LINE__);
        return !cache().canList();
    }

    /// Likewise.
    bool refusesToPin() {
        const bool cannot = cache().isRedis() && !cache().canList();
        QTest::qCompare(codeOf(cache().inspector().pin("k")),
                        cannot ? std::optional(ErrorCode::Forbidden) : std::nullopt, "the pin's error",
                        "what the topology allows", __FILE__, __LINE__);
        return cannot;
    }

private slots:
    void listsEveryKeyWithItsFacts() {
        if (refusesToList()) {
            return;
        }
        std::set<std::string> keys{"\xff%41", "exp=5"};
        for (int i = 0; i < 1500; ++i) {
            keys.insert("item:" + std::to_string(i));
        }
        for (const std::string& key : keys) {
            cache().put(key, std::string(100, 'v'), key == "exp=5" ? Ttl() : 1h);
        }
        QCOMPARE(names("*"), keys);

        const ops::KeyListing listing = list({});
        QCOMPARE(listing.summary.keysSwept, keys.size());
        const ops::KeyRow row = listing.table.row(must(listing.table.find("item:7")));
        const Millis left = must(row.ttlAt(Instant::clock::now()));
        QCOMPARE(row.type, KeyType::String);
        QVERIFY(row.size >= 100U);
        QVERIFY(left > 59min && left <= 1h + 1s);
        QCOMPARE(listing.table.row(must(listing.table.find("exp=5"))).expiry, std::nullopt);
    }

    void matchesGlobsAndStopsAtALimit() {
        if (refusesToList()) {
            return;
        }
        for (const char* key : {"a*", "ab", "b[1]", "lock:a", "clock:a"}) {
            cache().put(key, "v");
        }
        QCOMPARE(names("lock:*"), std::set<std::string>{"lock:a"});
        QCOMPARE(names("[ab]?"), (std::set<std::string>{"a*", "ab"}));
        QCOMPARE(names(globLiteral("b[1]")), std::set<std::string>{"b[1]"});
        const ops::KeyListing two = list({.limit = 2});
        QCOMPARE(two.table.size(), 2U);
        QVERIFY(two.summary.endedEarly);
        QVERIFY(!list({.limit = 5}).summary.endedEarly);
    }

    void seesNothingOutsideItsPrefix() {
        if (refusesToList()) {
            return;
        }
        Url narrower = cache().url();
        narrower.prefix += "inner:";
        const Backend inner = must(Backend::open(narrower));
        must(inner.store->set("mine", {"v", 1min}));
        cache().put("outer", "v");
        const ops::KeyTable table = must(ops::listKeys(*inner.inspector, *systemClock(), {}, {})).table;
        QCOMPARE(table.size(), 1U);
        QCOMPARE(table.name(0), "mine");
    }

    void aScanCanBeCancelled() {
        if (refusesToList()) {
            return;
        }
        std::stop_source stop;
        stop.request_stop();
        QCOMPARE(codeOf(ops::listKeys(cache().inspector(), *systemClock(), {}, stop.get_token())),
                 ErrorCode::Cancelled);
    }

    void looksUpFactsAndHeads() {
        cache().put("exp=7", std::string(600'000, 'x'), 1h);
        cache().put("empty", "", std::nullopt);
        const std::vector<std::string> keys{"exp=7", "missing", "empty"};
        const auto facts = cache().inspector().facts(keys, Detail::Full);
        QCOMPARE(must(must(facts[0])).hidesTtl, cache().hidesTtls());
        QCOMPARE(must(must(facts[0])).ttl > 59min, !cache().hidesTtls());
        QVERIFY(!must(facts[1]));
        QCOMPARE(must(must(facts[2])).ttl, std::nullopt);

        const auto heads = cache().inspector().heads(keys, 4);
        const Head big = must(must(heads[0]));
        QCOMPARE(big.value.bytes, "xxxx");
        QCOMPARE(big.length, 600'000U);
        QVERIFY(!big.whole);
        QVERIFY(!must(heads[1]));
        QVERIFY(must(must(heads[2])).whole);
    }

    void aPinHoldsThroughReadsAndFailedAdds() {
        if (refusesToPin()) {
            return;
        }
        cache().put("k", "1", std::nullopt);
        const auto pin = must(cache().inspector().pin("k"));
        QVERIFY(!must(cache().store()->add("k", {"1", 1min})));
        QCOMPARE(cache().get("k"), "1");
        QVERIFY(must(pin->intact()));
        QVERIFY(must(pin->intact()));
        QVERIFY(must(pin->swap(Write{"ours", 1min})));
        QCOMPARE(cache().get("k"), "ours");
        QVERIFY(!must(pin->swap(std::nullopt)));
    }

    void aPinBreaksOnAnIdenticalSuccessor() {
        if (refusesToPin()) {
            return;
        }
        cache().put("k", "1", std::nullopt);
        const auto asked = must(cache().inspector().pin("k"));
        const auto unasked = must(cache().inspector().pin("k"));
        must(cache().store()->remove("k"));
        cache().put("k", "1", std::nullopt);
        QVERIFY(!must(asked->intact()));
        QVERIFY(!must(asked->swap(std::nullopt)));
        QVERIFY(!must(unasked->swap(std::nullopt)));
        QCOMPARE(cache().get("k"), "1");
    }

    void aWatchNoticesAWriteToAnyOfItsKeys() {
        const std::vector<std::string> keys{"{a}1", "{a}2"};
        cache().put(keys[0], "1", std::nullopt);
        auto quiet = cache().inspector().watch(keys);
        QCOMPARE(quiet.has_value(), cache().isRedis() && cache().canList());
        if (quiet) {
            QCOMPARE(cache().get(keys[0]), "1");
            QVERIFY(must((*quiet)->end()));
            const auto written = must(cache().inspector().watch(keys));
            cache().put(keys[1], "1");
            QVERIFY(!must(written->end()));
        }
    }

    void aCollectionIsAddedOnlyWhereThereIsNoKey() {
        const std::vector<std::string> members{"holder", "1"};
        const auto add = [&](const char* key) {
            return cache().inspector().addCollection(key, KeyType::Hash, members, 1h);
        };
        cache().put("taken", "v");
        QCOMPARE(add("free").value_or(false), cache().isRedis() && cache().canList());
        QVERIFY(!add("taken").value_or(false));
        QCOMPARE(cache().get("taken"), "v");
        if (const auto head = must(cache().inspector().head("free", 100))) {
            QCOMPARE(head->members, members);
            QVERIFY(head->facts.ttl > 59min);
        }
    }

    void isDescribedUntilItDies() {
        const ServerInfo server = must(cache().inspector().describe());
        QVERIFY(server.missingNodes().empty());
        QVERIFY(cache().inspector().checkWritesLand());
        cache().stop();
        QCOMPARE(codeOf(cache().inspector().describe()), ErrorCode::Unreachable);
    }
};

HERDLOCK_TEST(InspectorTest)

} // namespace herdlock::test

#include "inspector_test.moc"
