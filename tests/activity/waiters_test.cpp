#include "tests/support/ctl.h"
#include "tests/support/listened.h"

namespace herdlock::test {

class WaitersTest : public QObject {
    Q_OBJECT

private slots:
    void onRedisTheyAreTheSubscribersOfItsChannel() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        cache.plantLock("lock:hot", 1h);
        cache.put("lock:plain", "1");
        const auto waitersOf = [&](const QString& name) {
            const auto locks = ctl({"locks", "--observe", "0", "--json"}).objects();
            return (*std::ranges::find(
                locks, name, [](const QJsonObject& each) { return each["lock"].toString(); }))["waiters"];
        };
        QCOMPARE(waitersOf("lock:hot"), 0);
        QVERIFY(waitersOf("lock:plain").isNull());
        const std::array waiters{ctl.start({"fetch", "hot", "--wait", "10m"}, {"printf", "v"}),
                                 ctl.start({"fetch", "hot", "--wait", "10m"}, {"printf", "v"})};
        await([&] { return waitersOf("lock:hot") == 2; }, "two waiters");
        VERIFY_MENTIONS(ctl({"locks", "--observe", "0", "--json"}).output, "2 callers are waiting");
        for (const auto& waiter : waiters) {
            waiter->kill();
            waiter->waitForFinished();
        }
    }

    void itsIdleTimeBoundsTheAgeOfALockAtFirstSight() {
        const TestCache cache(Topology::Redis);
        cache.put("template", "a-token");
        cache.redis(
            {"RESTORE", "lock:old", "600000", cache.redis({"DUMP", "template"}).text(), "IDLETIME", "1000"});
        const Ctl ctl(cache);
        const auto age = ctl({"locks", "--observe", "0", "--json"}).objects().at(0)["age_ms"].toInteger();
        QVERIFY2(age >= 990'000 && age < 1'200'000, qPrintable(QString::number(age)));
    }

    void onMemcachedTheyAreThoseWhoseAddFailedAndTheHolderIsAnAddress() {
        const TestCache cache(Topology::Memcached);
        const Listened listened(cache.url());
        listened.awaitHearing();
        std::vector<std::shared_ptr<Store>> clients(4);
        for (auto& client : clients) {
            client = cache.storeWithTimeout(20s);
        }
        for (const auto& client : clients) {
            QCOMPARE(must(client->add("lock:hot", {std::string("1"), 600s})), client == clients.front());
        }
        const auto lock = listened.awaitLock("lock:hot", [&](const ops::LockReport& each) {
            // A waiter tries again.
            for (const auto& client : std::span(clients).subspan(1)) {
                std::ignore = client->add("lock:hot", {std::string("1"), 600s});
            }
            return each.evidence.waiters == 3U;
        });
        clients.resize(2);
        listened.awaitLock("lock:hot", [&](const ops::LockReport& each) {
            std::ignore = clients.back()->add("lock:hot", {std::string("1"), 600s});
            return each.evidence.waiters == 1U;
        });
        VERIFY_MENTIONS(must(lock.identity().holder), QRegularExpression(R"(^127\.0\.0\.1:\d+$)"));
    }
};

HERDLOCK_TEST(WaitersTest)

} // namespace herdlock::test

#include "waiters_test.moc"
