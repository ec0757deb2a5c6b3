#include "tests/support/test_cache.h"

#include <csignal>
#include <thread>

namespace herdlock::test {

class StoreTest : public OnEachServer {
    Q_OBJECT

public:
    StoreTest() : OnEachServer(everyTopology()) {}

private slots:
    void keepsBytesAsTheyAre() {
        for (const std::string& key :
             {std::string("plain"), std::string("*[{<b>"), std::string("\xff\xfe-é")}) {
            for (const std::string& bytes :
                 {std::string(), std::string("\0\r\nEND\r\n", 8), std::string(300'000, 'x')}) {
                cache().put(key, bytes);
                QCOMPARE(cache().get(key), bytes);
            }
        }
        QCOMPARE(cache().get("other"), absent);
    }

    void readsTheTtlWithTheValue() {
        cache().put("eternal", "v", std::nullopt);
        QCOMPARE(cache().ttlOf("eternal"), std::nullopt);
        // Past 30 days memcached wants a timestamp.
        for (const Millis ttl : {Millis(1h), Millis(720h), Millis(744h)}) {
            cache().put("k", "v", ttl);
            const Millis left = must(cache().ttlOf("k"));
            QVERIFY(left > ttl - 1min && left <= ttl + 1s);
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
        QVERIFY(cache().ttlOf("k").has_value());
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

    void aFrozenServerEndsEveryCallAndNoLateReplyIsMistaken() {
        Url hasty = cache().url();
        hasty.timeout = 300ms;
        const auto store = must(Backend::open(hasty)).store;
        cache().put("a", "first");
        cache().put("b", "second");
        QTRY_VERIFY(store->set("c", {"warms the connection", 1min}));
        const auto signalAll = [&](int signal) {
            for (std::size_t node = 0; node < hasty.endpoints.size(); ++node) {
                cache().signalNode(node, signal);
            }
        };
        signalAll(SIGSTOP);
        QCOMPARE(codeOf(store->add("c", {"v", 1min})), ErrorCode::Unreachable);
        VERIFY_MENTIONS(messageOf(store->read("a")), "did not answer in time");
        signalAll(SIGCONT);
        std::string read;
        QTRY_VERIFY(store->read("b").map([&](const auto& entry) { read = must(entry).value.bytes; }));
        QCOMPARE(read, "second");
    }

    void aDeadServerIsAnErrorNotAHeldLock() {
        cache().put("k", "v");
        for (std::size_t node = 0; node < cache().url().endpoints.size(); ++node) {
            cache().stopNode(node);
        }
        QCOMPARE(codeOf(cache().store()->add("k", {"v", 1min})), ErrorCode::Unreachable);
        QCOMPARE(codeOf(cache().store()->read("k")), ErrorCode::Unreachable);
        QCOMPARE(codeOf(cache().store()->removeIf("k", {"v"})), ErrorCode::Unreachable);
        QCOMPARE(codeOf(cache().inspector().describe()), ErrorCode::Unreachable);
    }
};

HERDLOCK_TEST(StoreTest)

} // namespace herdlock::test

#include "store_test.moc"
