#include "herdlock/guard/guard.h"
#include "ops/keys/key_scan.h"
#include "tests/support/test_cache.h"

#include <future>

namespace herdlock::test {

class MemcachedTest : public QObject {
    Q_OBJECT

    static Result<ops::KeyListing> list(const TestCache& cache) {
        return ops::listKeys(cache.inspector(), *systemClock(), {}, {});
    }

private slots:
    void refusesKeysThatItCannotHold() {
        const TestCache cache(Topology::MemcachedPool);
        cache.put("victim", "v");
        for (const std::string& key : {std::string(), std::string("a b"), std::string("x\r\ndelete app:victim"),
                                       std::string("a\0", 2), std::string(247, 'k')}) {
            VERIFY_MENTIONS(messageOf(cache.store()->set(key, {"v", 1min})), "memcached cannot hold");
            QCOMPARE(codeOf(cache.store()->read(key)), ErrorCode::InvalidArgument);
            QCOMPARE(codeOf(cache.inspector().head(key, 1)), ErrorCode::InvalidArgument);
        }
        QCOMPARE(cache.get("victim"), "v");

        const std::string fitsButNotItsLock(246, 'k');
        cache.put(fitsButNotItsLock, "v");
        VERIFY_MENTIONS(messageOf(Guard(hostOn(cache.store())).claim(fitsButNotItsLock)), "255 bytes");
    }

    void aValueTooBigLeavesTheOldOne() {
        const TestCache cache(Topology::Memcached);
        constexpr std::size_t largest = (1024 * 1024) - 64;
        cache.put("k", {std::string(largest, 'x'), 1});
        QCOMPARE(codeOf(cache.store()->set("k", {{std::string(largest + 1, 'y'), 1}, 1min})),
                 ErrorCode::TooBig);
        QCOMPARE(cache.get("k"), std::string(largest, 'x'));
    }

    void aServerWithoutCasHoldsNoLocks() {
        const TestCache cache(Topology::Memcached, {"-C"});
        cache.put("k", "v");
        VERIFY_MENTIONS(messageOf(Guard(hostOn(cache.store())).claim("cold")), "without CAS");
        QCOMPARE(codeOf(cache.store()->removeIf("k", {"v"})), ErrorCode::Unsupported);
        QCOMPARE(cache.get("k"), "v");
    }

    void aForbiddenListingIsNotAnEmptyOne() {
        const TestCache cache(Topology::Memcached, {"-X"});
        QCOMPARE(codeOf(list(cache)), ErrorCode::Forbidden);
    }

    void listingsAtOnceTakeTurnsAndCountNoHits() {
        const TestCache cache(Topology::Memcached);
        for (int i = 0; i < 3000; ++i) {
            cache.put(std::to_string(i), "v");
        }
        std::array<std::future<ops::RowId>, 4> listings;
        std::ranges::generate(listings, [&] {
            return std::async(std::launch::async, [&] { return must(list(cache)).table.size(); });
        });
        for (auto& listing : listings) {
            QCOMPARE(listing.get(), 3000U);
        }
        QVERIFY(must(cache.inspector().facts(std::vector<std::string>{"7"}, Detail::Full).front()));
        QCOMPARE(cache.figure("get_hits"), 0);
    }

    void aDeadNodeKeepsItsKeys() {
        TestCache cache(Topology::MemcachedPool);
        for (int i = 0; i < 60; ++i) {
            cache.put(std::to_string(i), "v");
        }
        const ops::KeyTable before = must(list(cache)).table;
        cache.stopNode(1);
        ops::RowId alive = 0;
        for (ops::RowId id = 0; id < before.size(); ++id) {
            const bool lost = before.row(id).node == 1;
            alive += lost ? 0 : 1;
            QCOMPARE(codeOf(cache.store()->add(before.name(id), {"v", 1min})),
                     lost ? std::optional(ErrorCode::Unreachable) : std::nullopt);
        }
        const ops::KeyListing after = must(list(cache));
        QVERIFY(alive < before.size());
        QCOMPARE(after.table.size(), alive);
        QCOMPARE(after.summary.missingNodes.size(), 1U);
        QCOMPARE(must(cache.inspector().describe()).missingNodes().size(), 1U);
    }
};

HERDLOCK_TEST(MemcachedTest)

} // namespace herdlock::test

#include "memcached_test.moc"
