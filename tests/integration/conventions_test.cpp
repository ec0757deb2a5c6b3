#include "ops/actions/invalidate.h"
#include "ops/actions/regenerate.h"
#include "ops/conventions/convention_draft.h"
#include "tests/support/gate.h"
#include "tests/support/operator_test.h"

#include <future>

namespace herdlock::test {

class ConventionsTest : public OperatorTest {
    Q_OBJECT

    static constexpr const char* hexToken = "9f86d081884c7d659a2feaa0c55ad015";
    static constexpr const char* laravelToken = "Zx81kQpw03LmNbVc";
    static constexpr const char* base64Token = "q83vEjRWeJCrze8SNFZ4kKvN";

    ops::Outcome release(const std::string& lock) { return applyRelease(session(), {look(lock), true}, {}); }

    ops::Outcome regenerate(const ops::RegenerateRequest& request) {
        const auto plan = planRegenerate(session(), request);
        return plan ? applyRegenerate(session(), *plan, {}, {}) : plan.error();
    }

    /// Calls `meanwhile` in mid-generation.
    QString regenerateAround(const Gate& gate, const ops::RegenerateRequest& request,
                             const std::function<void()>& meanwhile) {
        auto outcome = std::async(std::launch::async, [&] { return regenerate(request); });
        gate.awaitCalls(1);
        meanwhile();
        gate.open();
        return outcome.get().name();
    }

    void saveRecipeLockingAs(const QString& convention, const ops::Arguments& command) {
        must(session().recipes().add({.name = "hot",
                                      .pattern = must(ops::KeyPattern::parse("hot")),
                                      .source = ops::CommandSource{command},
                                      .convention = convention}));
    }

private slots:
    void recognisesThoseThatDebianDoesNotPackage() {
        const std::string task = "app_framework/schedule-" + std::string(40, 'a');
        cache().put("lock:import", base64Token);
        cache().put("users~lock", "");
        cache().put("top:lock", std::string("WEB_07_2210_") + hexToken);
        cache().put(task, laravelToken);
        cache().put(task + "0315", laravelToken);
        cache().put("shop:lock:hot", "1");
        cache().put("shop:lock:settings", "dark");
        cache().put("lock:redsync", "q83vEjRWeJCrze8SNFZ4kA==");
        QCOMPARE(listLocks(), (QStringList{ops::shown(task) + " laravel-scheduler a scheduled task",
                                           "lock:import python-redis-lock", "lock:redsync redlock redsync",
                                           "shop:lock:hot classic shop:hot", "top:lock fusioncache",
                                           "users~lock spring the whole cache users"}));
        QCOMPARE(look("top:lock").holderText(), "WEB_07 pid 2210");
        QCOMPARE(look(task).evidence.expected, 1h);
    }

    void anOperatorsFileChangesOrSwitchesOffAShippedOne() {
        cache().put("users~lock", "");
        cache().put("shop:lock:hot", "1");
        cache().put("top:lock", std::string("web_1_") + hexToken);
        saveConvention("spring", "enabled = false");
        saveConvention("classic", "prefix = 'none'");
        saveConvention("fusioncache", "expect = '5m'\nguards = '{name}'");
        QCOMPARE(listLocks(), QStringList("top:lock fusioncache top"));
        QCOMPARE(look("top:lock").evidence.expected, 5min);
    }

    void aDraftFromOneKeyFindsItsLikes() {
        cache().put("mutex:hot", "worker-7");
        cache().put("mutex:cold", "worker-12");
        cache().put("mutex:settings", "{}");
        const auto draft = ops::ConventionDraft::of(
            "mutex:hot", must(must(cache().inspector().head("mutex:hot", 100))), cache().url().kind);
        const auto preview = ops::ConventionPreview::of(session(), must(draft.read()), {});
        QCOMPARE(preview.matches.size(), 3U);
        QVERIFY(preview.whole && !preview.matches.back().isLock);
        must(session().conventions().add(draft.name, draft.fields()));
        QCOMPARE(listLocks(), (QStringList{"mutex:cold mutex cold", "mutex:hot mutex hot"}));
        VERIFY_MENTIONS(messageOf(session().conventions().add(draft.name, draft.fields())), "is taken");
    }

    void aReleaseWakesTheLibrarysWaiters() {
        cache().put("lock:import", base64Token);
        if (!cache().isRedis()) {
            QCOMPARE(release("lock:import").message, "Released lock:import.");
            return;
        }
        auto woken = std::async(std::launch::async, [this] {
            return std::string(cache().redis({"BLPOP", "lock-signal:import", "0"})[1].text());
        });
        await([this] { return cache().figure("blocked_clients") == 1; }, "the waiter");
        QCOMPARE(release("lock:import").message, "Released lock:import.");
        QCOMPARE(woken.get(), "1");

        for (const auto& [lock, channel] : {std::pair("order", "redisson_lock__channel:{order}"),
                                            {"{eu}order", "redisson_lock__channel:{eu}order"}}) {
            cache().redis({"HSET", lock, "0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f:17", "1"});
            Footprint footprint;
            const auto waiter =
                must(redis::Connection::open(cache().url(), footprint, Instant::clock::now() + 60s));
            must(waiter->call({"SUBSCRIBE", channel}));
            QCOMPARE(release(lock).name(), "released");
            must(waiter->receive());
            QCOMPARE(must(must(waiter->nextReceived()))[2].text(), "0");
        }
    }

    void aWakeUpNeverReplacesAValue() {
        cache().put("lock:import", base64Token);
        cache().put("lock-signal:import", "data");
        const ops::Outcome outcome = release("lock:import");
        QCOMPARE(outcome.message.contains("were not woken"), cache().isRedis());
        QCOMPARE(cache().get("lock-signal:import"), "data");
        QVERIFY(cache().ttlOf("lock-signal:import") > 1min);
    }

    void aRepairHoldsTheLockThatWasSeenAndWritesWhereTheValueIs() {
        const Gate gate;
        const std::string lock = "shop_illuminate:cache:flexible:lock:hot";
        const auto values = cache().isRedis() ? cache().database(1) : cache().store();
        must(values->set("shop_hot", {"old", 1h}));
        cache().put(lock, laravelToken, std::nullopt);
        QVERIFY(!look(lock).judgement.blocking);
        QCOMPARE(regenerateAround(
                     gate,
                     {.key = "shop_hot", .command = gate.command("new"), .replacing = {{look(lock), true}}},
                     [&] {
                         QVERIFY(cache().get(lock).starts_with("herdlock/1"));
                         QVERIFY(!look(lock).judgement.blocking);
                     }),
                 "regenerated");
        QCOMPARE(must(must(values->read("shop_hot"))).value.bytes, "new");
        QCOMPARE(cache().get("shop_hot"), cache().isRedis() ? absent : "new");
        QCOMPARE(cache().get(lock), absent);
    }

    void aRecipeLocksInItsConventionsNameAndDatabase() {
        const Gate gate;
        saveRecipeLockingAs("laravel-flexible", gate.command("new"));
        Url values = cache().url();
        values.database = cache().isRedis() ? 1 : 0;
        const auto there = must(ops::Session::open({.url = values}, home(), {}));
        auto outcome = std::async(std::launch::async, [&] {
            return applyRegenerate(*there, must(planRegenerate(*there, {.key = "hot"})), {}, {});
        });
        gate.awaitCalls(1);
        const std::string held = cache().get("illuminate:cache:flexible:lock:hot");
        gate.open();
        QCOMPARE(outcome.get().name(), "regenerated");
        QVERIFY(held.starts_with("herdlock/1"));
        QCOMPARE(must(must(there->client()->store->read("hot"))).value.bytes, "new");
    }

    void waitersOnOurLockAreWokenInTheRecipesConvention() {
        const Gate gate;
        saveRecipeLockingAs("python-redis-lock", gate.command("new"));
        std::future<std::size_t> woken;
        QCOMPARE(regenerateAround(
                     gate, {.key = "hot"},
                     [&] {
                         woken = std::async(std::launch::async, [this] {
                             return cache().isRedis() ? cache().redis({"BLPOP", "lock-signal:hot", "0"}).size()
                                                      : 2;
                         });
                         await([this] { return !cache().isRedis() || cache().figure("blocked_clients") == 1; },
                               "the waiter");
                     }),
                 "regenerated");
        QCOMPARE(woken.get(), 2U);
    }

    void aHolderOfAnotherConventionIsNotRaced() {
        cache().put("_lockhot", cache().isRedis() ? hexToken : "1");
        const ops::Outcome outcome = regenerate({.key = "hot", .command = {"printf", "new"}});
        QCOMPARE(outcome.name(), "busy");
        VERIFY_MENTIONS(outcome.message, "_lockhot");
        VERIFY_MENTIONS(applyInvalidate(session(), {"hot"}, {}).message, "was left");
    }

    void anUnknownConventionOrOneThatCannotBeHeldIsRefused() {
        saveRecipeLockingAs("dogpil", {"true"});
        VERIFY_MENTIONS(regenerate({.key = "hot"}).message, "none of that name");
        must(session().recipes().remove("hot"));
        saveRecipeLockingAs("redisson", {"true"});
        QCOMPARE(regenerate({.key = "hot"}).message.contains("cannot hold a lock"), cache().isRedis());
    }

    void aLockIsNoValueButADecoyIs() {
        cache().put("users~lock", "");
        cache().put("door:lock", "{}");
        QCOMPARE(applyInvalidate(session(), {"users~lock"}, {}).name(), "invalid");
        QCOMPARE(regenerate({.key = "users~lock", .command = {"true"}}).name(), "invalid");
        QCOMPARE(cache().get("users~lock"), "");
        QCOMPARE(applyInvalidate(session(), {"door:lock"}, {}).name(), "invalidated");
    }

    void aSessionIdReachesNoFileAndItsMaskIsAcceptedBack() {
        const std::string id = "k3v9q2m8x7c4b6n1z5a0s8d7f6";
        const std::string lock = "memc.sess.key.lock." + id;
        cache().put(lock, "1", 1h);
        cache().put("memc.sess.key.lock.another0123456789abcdef", "1", 1h);
        const QString title = look(lock).title;
        QCOMPARE(must(session().unmasked(ops::typed(title))), lock);
        clock().advance(31s);
        reopen({});
        listLocks();
        QCOMPARE(look(lock).verdict(), ops::Verdict::Stale);
        QVERIFY(!readFile(home().sightings()).contains(id));
        VERIFY_MENTIONS(
            regenerate({.key = "memc.sess.key." + id, .command = {"true"}, .replacing = {{look(lock), false}}})
                .message,
            "Release it only");

        const auto outcome =
            applyRelease(session(), {look(lock), false}, {.reason = ops::shown("stuck: " + lock)});
        QCOMPARE(outcome.message, "Released " + title + ".");
        QCOMPARE(audited().at(0).target, title);
        QVERIFY(!readFile(home().auditLog()).contains(id));
    }

    void severalAreReleasedEachByItsOwnInstance() {
        std::vector<ops::ReleasePlan> plans;
        for (const char* lock : {"lock:a", "lock:b", "lock:c"}) {
            cache().plantLock(lock, 10min);
            plans.push_back({look(lock), false});
        }
        const LockToken successor = cache().plantLock("lock:b", 10min);
        QStringList each;
        const auto outcome = applyReleases(
            session(), plans, {}, [&](const auto&, const ops::Outcome& ended) { each += ended.name(); }, {});
        QCOMPARE(each, (QStringList{"released", "changed", "released"}));
        VERIFY_MENTIONS(outcome.message, "Released 2 of 3 locks. lock:b is no longer");
        QCOMPARE(cache().get("lock:b"), successor.text());
        QCOMPARE(audited().size(), 3U);
    }
};

HERDLOCK_TEST(ConventionsTest)

} // namespace herdlock::test

#include "conventions_test.moc"
