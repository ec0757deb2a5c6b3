#include "tests/support/test_cache.h"

#include <thread>

namespace herdlock::test {

class StoreTest : public OnEachServer {
    Q_OBJECT

public:
    StoreTest() : OnEachServer(withTheSimulations(everyTopology())) {}

private:
    static std::vector<Topology> withTheSimulations(std::vector<Topology> real) {
        real.insert(real.end(), {Topology::MemoryAsRedis, Topology::MemoryAsMemcached});
        return real;
    }

private slots:
    void keepsBytesAsTheyAre() {
        for (const std::string& key :
             {std::string("plain"), std::string("*[{<b>"), std::string("\xff\xfe-é")}) {
            for (const std::string& bytes :
                 {std::string(), std::string("\0\r\nEND\r\n", 8), std::string(300'000, 'x')}) {
                cache().put(key, bytes);
                QCOMPARE(cache().get(key), bytes);
                QCOMPARE(must(cache().store()->peek(key)), Value(bytes));
            }
        }
        QCOMPARE(cache().get("other"), absent);
        QCOMPARE(must(cache().store()->peek("other")), std::nullopt);
    }

    void readsTheTtlWithTheValue() {
        cache().put("eternal", "v", std::nullopt);
        QCOMPARE(cache().ttlOf("eternal"), std::nullopt);
        // Past 30 days memcached wants a timestamp.
        for (const Millis ttl : {Millis(1h), Millis(720h), Millis(744h)}) {
            cache().put("k", "v", ttl);
            const Ttl left = cache().ttlOf("k");
            QVERIFY(cache().hidesTtls() ? !left : left > ttl - 1min && left <= ttl + 1s);
        }
    }

    void keepsFlagsWhereItSaysSo() {
        cache().put("k", {"v", UINT32_MAX});
        QCOMPARE(must(must(cache().store()->read("k"))).value.flags,
                 cache().store()->capabilities().keepsFlags ? UINT32_MAX : 0);
    }

    void exactlyOneAddWins() {
        std::atomic<int> winners = 0;
        {
            std::array<std::jthread, 40> threads;
            std::ranges::generate(threads, [&] {
                return std::jthread([&] { winners += must(cache().store()->add("k", {"v", 1min})) ? 1 : 0; });
            });
        }
        QCOMPARE(winners.load(), 1);
        QCOMPARE(cache().ttlOf("k").has_value(), !cache().hidesTtls());
    }

    void conditionalWritesCompare() {
        Store& store = *cache().store();
        QVERIFY(!must(store.replaceIf("k", {""}, {"new", 1min})));
        cache().put("k", "older");
        QVERIFY(!must(store.replaceIf("k", {"old"}, {"new", 1min})));
        QVERIFY(!must(store.removeIf("k", {"old"})));
        const Entry seen = must(must(store.read("k")));
        QVERIFY(must(store.replaceIf("k", seen.revision(), {"new", 1min})));
        QVERIFY(!must(store.removeIf("k", seen.revision())));
        QCOMPARE(cache().get("k"), "new");
        QVERIFY(must(store.removeIf("k", {"new"})));
        QCOMPARE(cache().get("k"), absent);
        QVERIFY(must(store.add("k", {"again", 1min})));
        QVERIFY(must(store.remove("k")));
        QVERIFY(!must(store.remove("k")));
    }

    void whatHasExpiredIsAbsentToEveryCall() {
        cache().put("k", "v", 1ms);
        QTRY_COMPARE(cache().get("k"), absent);
        QVERIFY(!must(cache().store()->replaceIf("k", {"v"}, {"v", 1min})));
        QVERIFY(must(cache().store()->add("k", {"next", 1min})));
    }

    void publishesInOneStepOrNotAtAll() {
        QFETCH_GLOBAL(Topology, topology);
        const bool able = topology == Topology::Redis || topology == Topology::RedisOnSocket ||
                          topology == Topology::RedisOverTls || topology == Topology::RedisSentinel ||
                          topology == Topology::MemoryAsRedis;
        const auto publish = [&](const char* token) {
            return must(cache().store()->publish("lock", token, "k", {token, 1min}));
        };
        cache().put("lock", "ours");
        QCOMPARE(publish("theirs"), able ? OneStep::Fenced : OneStep::Unavailable);
        QCOMPARE(cache().get("k"), absent);
        QCOMPARE(publish("ours"), able ? OneStep::Stored : OneStep::Unavailable);
        QCOMPARE(cache().get("k"), able ? "ours" : absent);
        QCOMPARE(cache().get("lock"), able ? absent : "ours");
    }

    void aListenerHearsItsOwnLockOrIsNull() {
        QFETCH_GLOBAL(Topology, topology);
        Store& store = *cache().store();
        const std::array listeners{store.listen("lock"), store.listen("other")};
        // The ACL user may use no channels, and the proxy has none.
        if (topology == Topology::RedisOnSocket || topology == Topology::RedisBehindProxy) {
            QTRY_VERIFY(!store.listen("lock"));
            QVERIFY(!listeners[0]->arm().live);
        } else if (store.capabilities().keepsFlags) {
            QVERIFY(!listeners[0]);
        } else {
            QTRY_VERIFY(listeners[0]->arm().live && listeners[1]->arm().live);
            const std::array alarms{listeners[0]->arm(), listeners[1]->arm()};
            store.announce("lock");
            QTRY_VERIFY(alarms[0].ring.stop_requested());
            QVERIFY(!alarms[1].ring.stop_requested());
            QVERIFY(!listeners[0]->arm().ring.stop_requested());
        }
    }

    void aFrozenServerEndsEveryCallAndNoLateReplyIsMistaken() {
        const auto store = cache().storeWithTimeout(300ms);
        cache().put("a", "first");
        cache().put("b", "second");
        QTRY_VERIFY(store->set("c", {"warms the connection", 1min}));
        cache().setFrozen(true);
        QCOMPARE(codeOf(store->add("c", {"v", 1min})), ErrorCode::Unreachable);
        VERIFY_MENTIONS(messageOf(store->read("a")), "did not answer in time");
        cache().setFrozen(false);
        std::string read;
        QTRY_VERIFY(store->read("b").map([&](const auto& entry) { read = must(entry).value.bytes; }));
        QCOMPARE(read, "second");
    }

    void aDeadServerIsAnErrorNotAHeldLock() {
        cache().put("k", "v");
        cache().stop();
        QCOMPARE(codeOf(cache().store()->add("k", {"v", 1min})), ErrorCode::Unreachable);
        QCOMPARE(codeOf(cache().store()->read("k")), ErrorCode::Unreachable);
        QCOMPARE(codeOf(cache().store()->removeIf("k", {"v"})), ErrorCode::Unreachable);
        QCOMPARE(codeOf(cache().store()->peek("k")), ErrorCode::Unreachable);
    }
};

HERDLOCK_TEST(StoreTest)

} // namespace herdlock::test

#include "store_test.moc"
