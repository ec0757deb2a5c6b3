#include "herdlock/herdlock.h"
#include "tests/support/faulty_store.h"
#include "tests/support/manual_clock.h"
#include "tests/support/test_cache.h"

#include <future>

namespace herdlock::test {

class GuardTest : public OnEachServer {
    Q_OBJECT

public:
    GuardTest()
        : OnEachServer(
              {Topology::Redis, Topology::RedisWithoutScripts, Topology::Memcached, Topology::MemcachedPool}) {}

private:
    using Source = Fetched::Source;

    void prepare() override {
        m_clock = std::make_shared<ManualClock>();
        m_calls = 0;
    }

    Guard guard(const Policy& policy = {}) { return Guard(hostOn(cache().store(), m_clock), policy); }

    Generator giving(const Result<Value>& result) {
        return [this, result](const std::stop_token&) {
            ++m_calls;
            return result;
        };
    }

    std::future<Result<Fetched>> fetchInBackground(const Policy& policy = {},
                                                   const std::stop_token& cancel = {}) {
        return std::async(std::launch::async,
                          [=, this] { return guard(policy).fetch("hot", giving("waiter's"), cancel); });
    }

    std::shared_ptr<ManualClock> m_clock;
    std::atomic<int> m_calls = 0;

private slots:
    void aReadThroughTakesFiveLines() {
        const auto client = herdlock::connect(cache().address().toStdString());
        const Guard guard(client.value());
        const auto page = guard.fetch("hot", [](const std::stop_token&) { return std::string("built"); });
        QCOMPARE(must(page).value.bytes, "built");
        QCOMPARE(must(page).source, Source::Generated);
        QCOMPARE(cache().get("hot"), "built");
        QVERIFY(cache().ttlOf("hot") > 9min);
        QCOMPARE(cache().get("lock:hot"), absent);
    }

    void anEmptyValueIsAHit() {
        QCOMPARE(must(guard().fetch("hot", giving(""))).source, Source::Generated);
        const auto sent = cache().inspector().load().commands;
        QCOMPARE(must(guard().fetch("hot", giving("x"))).value.bytes, "");
        QCOMPARE(cache().inspector().load().commands - sent, cache().isRedis() ? 2 : 1);
        QCOMPARE(m_calls.load(), 1);
    }

    void waitersGetTheWinnersValue() {
        Lease lease = must(must(guard().claim("hot")).lease);
        std::array waiters{fetchInBackground(), fetchInBackground({.strategy = Strategy::Wait})};
        m_clock->awaitSleepers(3);
        QCOMPARE(must(lease.publish("winner's")), Published::Stored);
        for (auto& waiter : waiters) {
            const Fetched fetched = must(m_clock->runUntil(waiter));
            QCOMPARE(fetched.value.bytes, "winner's");
            QCOMPARE(fetched.source, Source::Waited);
        }
        QCOMPARE(m_calls.load(), 0);
    }

    void aWaiterTakesOverWhenTheLockGoes() {
        cache().put("lock:hot", "1");
        auto waiter = fetchInBackground();
        m_clock->awaitSleepers(1);
        must(cache().store()->remove("lock:hot"));
        QCOMPARE(must(m_clock->runUntil(waiter)).source, Source::Generated);
    }

    void aWaitEndsAtItsLimitOrOnCancel() {
        cache().plantLock("lock:hot", 1h);
        std::stop_source cancel;
        auto patient = fetchInBackground();
        auto cancelled = fetchInBackground({}, cancel.get_token());
        m_clock->awaitSleepers(2);
        cancel.request_stop();
        QCOMPARE(codeOf(cancelled.get()), ErrorCode::Cancelled);
        m_clock->advance(30s);
        const auto result = patient.get();
        QCOMPARE(codeOf(result), ErrorCode::WaitOver);
        VERIFY_MENTIONS(messageOf(result), "web-07 pid 2210");
        QCOMPARE(m_calls.load(), 0);
    }

    // The clock stands still, so a caller that waited at all would wait for ever.
    void whileOneRefreshesNobodyElseWaits() {
        cache().put("hot", "old", 50s);
        const auto refreshed = guard().fetch("hot", [&](const std::stop_token&) {
            return must(guard().fetch("hot", giving("second"))).value.bytes + ", refreshed";
        });
        QCOMPARE(must(refreshed).value.bytes, "old, refreshed");
        QCOMPARE(cache().get("hot"), "old, refreshed");
        QCOMPARE(m_calls.load(), 0);
    }

    void onlyEarlyRefreshesAndNeverAnEternalKey() {
        cache().put("due", "old", 50s);
        cache().put("eternal", "old", std::nullopt);
        QCOMPARE(must(guard({.strategy = Strategy::Wait}).fetch("due", giving("new"))).value.bytes, "old");
        QCOMPARE(must(guard().fetch("eternal", giving("new"))).value.bytes, "old");
    }

    void underStatusOneIsToldToGenerate() {
        const Guard status = guard({.strategy = Strategy::Status});
        std::array<std::future<Claim>, 16> callers;
        std::ranges::generate(
            callers, [&] { return std::async(std::launch::async, [&] { return must(status.claim("hot")); }); });
        std::array<Claim, 16> claims;
        std::ranges::transform(callers, claims.begin(), [](auto& caller) { return caller.get(); });
        QCOMPARE(std::ranges::count(claims, Status::Generate, &Claim::status), 1);
        QCOMPARE(std::ranges::count(claims, Status::NotFound, &Claim::status), 15);
        QCOMPARE(codeOf(status.fetch("hot", giving("v"))), ErrorCode::NotFound);

        Lease lease = must(std::move(std::ranges::find(claims, Status::Generate, &Claim::status)->lease));
        must(lease.publish("v"));
        QCOMPARE(codeOf(lease.publish("twice")), ErrorCode::InvalidArgument);
        QCOMPARE(must(status.claim("hot")).status, Status::Success);
    }

    void noneTakesNoLock() {
        cache().put("lock:hot", "1");
        QCOMPARE(must(guard({.strategy = Strategy::None}).fetch("hot", giving("v"))).source, Source::Generated);
        QCOMPARE(must(guard({.strategy = Strategy::None}).fetch("hot", giving("w"))).value.bytes, "v");
    }

    void theWinnerReadsAgainBeforeGenerating() {
        const auto store = std::make_shared<FaultyStore>(cache().store());
        store->before("add lock:hot", [&] { cache().put("hot", "just finished"); });
        QCOMPARE(must(Guard(hostOn(store)).fetch("hot", giving("again"))).value.bytes, "just finished");
        QCOMPARE(m_calls.load(), 0);
        QCOMPARE(cache().get("lock:hot"), absent);
    }

    void aFailureStoresNothingAndSparesTheOrigin() {
        const Guard patient = guard({.backOff = 1min});
        const auto throwing = [](const std::stop_token&) -> Result<Value> {
            throw std::runtime_error("database is down");
        };
        QCOMPARE(messageOf(patient.fetch("hot", throwing)), "database is down");
        QCOMPARE(must(LockToken::parse(cache().get("lock:hot"))).state, LockToken::State::Failed);
        QCOMPARE(codeOf(patient.fetch("hot", giving("v"))), ErrorCode::GeneratorFailed);
        QCOMPARE(m_calls.load(), 0);
        QCOMPARE(cache().get("hot"), absent);
    }

    void aFailedRefreshServesTheOldValue() {
        cache().put("hot", "old", 50s);
        const Fetched fetched = must(guard().fetch("hot", giving(failure(ErrorCode::GeneratorFailed, "no"))));
        QCOMPARE(fetched.value.bytes, "old");
        QCOMPARE(must(fetched.problem).message, "no");
        QCOMPARE(cache().get("hot"), "old");
    }

    void anOutageFollowsThePolicy() {
        const auto store = std::make_shared<FaultyStore>(cache().store());
        store->drop("add lock:hot");
        QCOMPARE(codeOf(Guard(hostOn(store), {.outage = Outage::Fail}).fetch("hot", giving("v"))),
                 ErrorCode::Unreachable);
        store->drop("read hot");
        QCOMPARE(must(Guard(hostOn(store)).fetch("hot", giving("local"))).source, Source::Unstored);
        QCOMPARE(cache().get("hot"), absent);

        cache().put("hot", "due", 50s);
        store->drop("add lock:hot");
        QCOMPARE(must(Guard(hostOn(store), {.outage = Outage::Fail}).fetch("hot", giving("v"))).value.bytes,
                 "due");
    }

    void aLostReplyToAcquireIsReadBack() {
        const auto store = std::make_shared<FaultyStore>(cache().store());
        store->loseReplyTo("add lock:hot");
        QCOMPARE(must(Guard(hostOn(store), {.outage = Outage::Fail}).fetch("hot", giving("v"))).source,
                 Source::Generated);
    }
};

HERDLOCK_TEST(GuardTest)

} // namespace herdlock::test

#include "guard_test.moc"
