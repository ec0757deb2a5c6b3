#include "actions/warming/keep_warm.h"
#include "tests/support/operator_test.h"
#include "tests/support/test_origin.h"

#include <future>

namespace herdlock::test {

class KeepWarmTest : public OperatorTest {
    Q_OBJECT

    void keep(const TestOrigin& origin, const QByteArray& more = {}) {
        writeFile(home().recipes() + "/products.toml", origin.recipe("keep = ['product:{1..12}']\n" + more));
    }

    void cacheAll(Millis ttl) {
        for (int id = 1; id <= 12; ++id) {
            cache().put("product:" + std::to_string(id), "old", ttl);
        }
    }

private slots:
    void refreshesAheadOfExpiryOrOnAnInterval() {
        const TestOrigin origin;
        keep(origin);
        cacheAll(400s);
        QCOMPARE(refreshOnce(session(), {}, {}, {}).name(), "fresh");
        QVERIFY(audited().empty());
        const Millis wait = -clock().since(must(lookAtSchedules(session(), {}).at(0).next));
        QVERIFY(wait > 200s && wait <= 300s);

        cache().put("product:7", "old", 90s);
        QCOMPARE(refreshOnce(session(), {}, {}, {}).message, "1 warmed, 0 skipped, 0 failed.");
        QCOMPARE(cache().get("product:7"), "from /7");
        keep(origin, "every = '2m'");
        QCOMPARE(refreshOnce(session(), {}, {}, {}).message, "11 warmed, 0 skipped, 0 failed.");
        QCOMPARE(refreshOnce(session(), {}, {}, {}).name(), "fresh");
    }

    void twoUpdatersDoTheWorkOnce() {
        TestOrigin origin;
        keep(origin, "every = '2m'");
        origin.setShut(true);
        const auto updater = [this] {
            return refreshOnce(*must(ops::Session::open({.url = cache().url()}, home(), {})), {}, {}, {})
                .name();
        };
        auto first = std::async(std::launch::async, updater);
        origin.awaitCalls(4);
        auto second = std::async(std::launch::async, updater);
        origin.awaitCalls(8);
        origin.setShut(false);
        QCOMPARE(first.get(), "warmed");
        QCOMPARE(second.get(), "warmed");
        QCOMPARE(origin.calls(), 12U);
    }

    void aKeyThatFailsIsReportedAndRests() {
        const TestOrigin origin([](const auto& request) {
            return request.target == "/7" ? TestOrigin::Reply{500} : TestOrigin::echo(request);
        });
        keep(origin);
        ops::Schedule schedule(session(), session().recipes().reload()->all.at(0));
        schedule.refresh(must(schedule.look({})), [](const auto&, const auto&) {}, {});
        QVERIFY(must(schedule.look({})).empty());
        QCOMPARE(schedule.status().failing, 1U);
        VERIFY_MENTIONS(must(schedule.status().problem), "product:7");
        QCOMPARE(must(schedule.status().last).summary, "11 warmed, 0 skipped, 1 failed");
        clock().advance(1s);
        QCOMPARE(must(schedule.look({})), std::vector<std::string>{"product:7"});
    }

    void retryAfterBindsEveryKeyFromOneRunToTheNext() {
        const TestOrigin origin([](const auto&) { return TestOrigin::Reply{429, {}, {"Retry-After: 3600"}}; });
        keep(origin);
        ops::Schedule schedule(session(), session().recipes().reload()->all.at(0));
        schedule.refresh({"product:1"}, [](const auto&, const auto&) {}, {});
        clock().advance(59min);
        QVERIFY(must(schedule.look({})).empty());
        VERIFY_MENTIONS(must(schedule.status().problem), "HTTP 429");
        clock().advance(1min);
        QCOMPARE(must(schedule.look({})).size(), 12U);
    }

    void aKeyWithoutAnAgeIsReportedAndTheRealSourceIsAudited() {
        const TestOrigin origin;
        keep(origin, "every = '2m'");
        writeFile(home().recipes() + "/one.toml", "version = 1\npattern = 'product:1'\ncommand = ['date']");
        cache().put("product:2", "old", std::nullopt);
        VERIFY_MENTIONS(refreshOnce(session(), {}, {}, {}).message,
                        "11 warmed, 0 skipped, 0 failed. It has no expiry");
        VERIFY_MENTIONS(audited().at(0).detail, "Recipe 'one', which runs date");
    }

    void theServiceFollowsTheRecipesAndRestoresALostKey() {
        const TestOrigin origin;
        std::stop_source stop;
        auto service =
            std::async(std::launch::async, [&] { return keepWarm(session(), {}, {}, stop.get_token()); });
        const auto passTimeUntilCached = [this](const char* key) {
            await(
                [&] {
                    clock().advance(100ms);
                    return cache().get(key) != absent && cache().get(std::string("lock:") + key) == absent;
                },
                key);
        };
        clock().awaitSleepers(1);
        keep(origin);
        passTimeUntilCached("product:3");
        must(cache().store()->remove("product:3"));
        passTimeUntilCached("product:3");
        stop.request_stop();
        VERIFY_MENTIONS(service.get().message, "13 warmed");
        QCOMPARE(audited().size(), 1U);
        QCOMPARE(audited().at(0).target, "products");
    }
};

HERDLOCK_TEST(KeepWarmTest)

} // namespace herdlock::test

#include "keep_warm_test.moc"
