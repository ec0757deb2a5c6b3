#include "herdlock/guard/guard.h"
#include "monitor/queries/key_scan.h"
#include "tests/support/ctl.h"

#include <future>

namespace herdlock::test {

class MemcachedTest : public QObject {
    Q_OBJECT

    static Result<ops::KeyListing> list(const TestCache& cache) {
        return ops::listKeys(cache.inspector(), *systemClock(), {}, {});
    }

private slots:
    void aHungServerWithSaslIsNotDescribedAsUp() {
        const TestCache hanging(Topology::MemcachedWithSasl);
        Url url = hanging.url();
        url.timeout = 2s;
        const auto inspector = must(Backend::open(url)).inspector;
        await([&] { return inspector->describe().has_value(); }, "an answer");
        hanging.setFrozen(true);
        QCOMPARE(codeOf(inspector->describe()), ErrorCode::Unreachable);
    }

    void refusesKeysThatItCannotHold() {
        const TestCache cache(Topology::MemcachedPool);
        cache.put("victim", "v");
        for (const std::string& key : {std::string(), std::string("a b"), std::string("x\r\ndelete app:victim"),
                                       std::string("a\0", 2), std::string(247, 'k')}) {
            VERIFY_MENTIONS(messageOf(cache.store()->set(key, {"v", 1min})), "memcached cannot hold");
            QCOMPARE(codeOf(cache.store()->read(key)), ErrorCode::InvalidArgument);
            // Another client can write a key with a space, so it may be looked for.
            const auto head = cache.inspector().head(key, 1);
            QVERIFY(key.empty() || key.size() > 200 ? codeOf(head) == ErrorCode::InvalidArgument : !must(head));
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

    void namesEachProblemWithSasl() {
        const TestCache cache(Topology::MemcachedWithSasl);
        Url url = cache.url();
        url.password = "hunter2";
        for (const QStringList& verb : {QStringList{"show", "k"}, {"health"}, {"invalidate", "k", "--yes"}}) {
            const Ran wrong = Ctl(url)(verb);
            VERIFY_ENDS(wrong, 4, "refused the user name or password");
            QVERIFY(!wrong.errors.contains("hunter2"));
        }
        url.password.clear();
        Ctl ctl(url);
        ctl.environment.insert("HERDLOCK_PASSWORD", QString::fromStdString(cache.url().password));
        VERIFY_ENDS(ctl({"show", "k"}), 1, "There is no key");
        url.user.clear();
        VERIFY_ENDS(Ctl(url)({"show", "k"}), 4, "needs a login (SASL)");
    }

    void keysOnOtherNodesStopWritesUntilTheUrlFits_data() {
        QTest::addColumn<int>("mistake");
        QTest::newRow("distribution") << 0;
        QTest::newRow("prefix") << 1;
        QTest::newRow("order") << 2;
    }
    void keysOnOtherNodesStopWritesUntilTheUrlFits() {
        QFETCH(const int, mistake);
        const TestCache cache(Topology::MemcachedPool);
        Url right = cache.url();
        Url wrong = right;
        right.distribution = mistake == 0 ? Distribution::Ketama : right.distribution;
        wrong.prefix = mistake == 1 ? "" : wrong.prefix;
        std::swap(wrong.endpoints[0], wrong.endpoints[mistake == 2 ? 1 : 0]);
        const auto application = must(Backend::open(right)).store;
        for (int i = 0; i < 200; ++i) {
            must(application->set(std::to_string(i), {"v", std::nullopt}));
        }
        const Ctl ctl(wrong);
        const QString advice = "use " + QString::fromStdString(right.text()) + "\n";
        VERIFY_ENDS(ctl({"regenerate", "new"}, {"printf", "v"}), 3, advice);
        VERIFY_ENDS(ctl({"invalidate", "k1", "--yes"}), 3, advice);
        VERIFY_ENDS(ctl({"locks"}), 0, advice);
        VERIFY_ENDS(ctl({"keys"}), 0, advice);
        QCOMPARE(ctl({"check", "--observe", "0"}).code, 3);
        QCOMPARE(must(list(cache)).table.size(), 200U);
        VERIFY_ENDS(Ctl(right)({"regenerate", "new"}, {"printf", "v"}), 0, "");
        wrong.checksPlacement = false;
        VERIFY_ENDS(Ctl(wrong)({"regenerate", "new"}, {"printf", "v"}), 0, "placement=unchecked");
    }

    void aMisplacementIsNotForgottenWhenNothingCanBeListed() {
        TestCache cache(Topology::MemcachedPool);
        cache.fill("k", 100);
        Url wrong = cache.url();
        wrong.distribution = Distribution::Ketama;
        const auto inspector = must(Backend::open(wrong)).inspector;
        const auto sweep = [&] {
            return inspector->scan("*", Detail::Name, [](auto, auto) { return true; }, {});
        };
        QVERIFY(must(sweep()).misplacement);
        cache.restart();
        cache.servers()[0]->kill();
        QVERIFY(must(sweep()).misplacement);
        QVERIFY(!inspector->checkWritesLand());
        cache.restart();
        QVERIFY(!must(sweep()).misplacement);
    }

    void theRestOfALongValueIsNotFetched() {
        const TestCache cache(Topology::Memcached, {"-I", "64m", "-m", "256"});
        cache.put("long", QByteArray(60'000'000, 'x').toStdString());
        QCOMPARE(must(must(cache.inspector().head("long", 10))).length, 60'000'000U);
        QVERIFY(cache.figure("bytes_written") < 30'000'000);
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
        QCOMPARE(after.summary.gaps.size(), 1U);
        QCOMPARE(must(cache.inspector().describe()).missingNodes().size(), 1U);
    }
};

HERDLOCK_TEST(MemcachedTest)

} // namespace herdlock::test

#include "memcached_test.moc"
