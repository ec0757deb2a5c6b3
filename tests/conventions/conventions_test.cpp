#include "actions/invalidate/invalidate.h"
#include "actions/regenerate/regenerate.h"
#include "actions/warming/warm.h"
#include "diagnosis/locks/hold_times.h"
#include "monitor/queries/convention_draft.h"
#include "tests/support/gate.h"
#include "tests/support/operator_test.h"

#include <future>

namespace herdlock::test {

class ConventionsTest : public OperatorTest {
    Q_OBJECT

    static constexpr const char* hexToken = "9f86d081884c7d659a2feaa0c55ad015";
    static constexpr const char* laravelToken = "Zx81kQpw03LmNbVc";
    static constexpr const char* base64Token = "q83vEjRWeJCrze8SNFZ4kKvN";

    ops::Outcome force(const std::string& lock) { return release({.lock = look(lock), .force = true}); }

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
                                      .settings = {.encoding = ops::Encoding::Raw},
                                      .convention = convention}));
    }

private slots:
    void anOperatorsFileChangesOrSwitchesOffAShippedOne() {
        cache().put("users~lock", "");
        cache().put("shop:lock:hot", "1");
        cache().put("top:lock", std::string("web_1_") + hexToken);
        QCOMPARE(listLocks(), (QStringList{"shop:lock:hot classic shop:hot", "top:lock fusioncache",
                                           "users~lock spring the whole cache users"}));
        saveConvention("spring", "enabled = false");
        saveConvention("classic", "prefix = 'none'");
        saveConvention("fusioncache", "expect = '1m'\nguards = '{name}'");
        QCOMPARE(listLocks(),
                 (QStringList{"shop:lock:hot unknown", "top:lock fusioncache top", "users~lock unknown"}));
        QCOMPARE(watchFor(61s, "top:lock").verdict(), ops::Verdict::Stale);
    }

    void aDraftFromOneKeyFindsItsLikesWhateverTheyHold() {
        cache().put("running:7", "worker-7");
        cache().put("running:12", "{}");
        auto draft = ops::ConventionDraft::of(session().lockNames(), "running:7", nullptr);
        draft.kind = ops::LockKind::Job;
        const auto fitting = [&] {
            const auto preview = ops::ConventionPreview::of(session(), must(draft.read()), {});
            return std::ranges::count(preview.matches, true, &ops::ConventionPreview::Match::fits);
        };
        QCOMPARE(fitting(), 2);
        draft.value = ops::shapeLike("worker-12");
        QCOMPARE(fitting(), 1);
        must(session().conventions().add(draft.name, draft.fields()));
        QCOMPARE(listLocks(), QStringList("running:7 running"));
        VERIFY_MENTIONS(messageOf(session().conventions().add(draft.name, draft.fields())), "is taken");
    }

    void theHoldTimesSeenSoFarSuggestADeclaredTime() {
        for (const auto& [lock, held] :
             {std::pair("lock:job:1", 2s), {"lock:job:2", 3s}, {"lock:job:3", 30s}, {"lock:other", 600s}}) {
            cache().put(lock, "1", std::nullopt);
            watchFor(held, lock);
            must(cache().store()->remove(lock));
            session().locks().poll();
        }
        const ops::ConventionDraft draft{.kind = ops::LockKind::Job, .pattern = "lock:job:*"};
        const auto times = must(ops::HoldTimes::of(must(draft.read()), session().locks().poll().finished));
        QCOMPARE(std::tuple(times.count, times.median, times.longest), std::tuple(3U, 3s, 30s));
        QCOMPARE(times.suggestion(), 2min);
    }

    void aReleaseWakesTheLibrarysWaitersUnderADeclarationToo() {
        saveConvention("imports", "kind = 'job'\npattern = 'lock:*'");
        cache().put("lock:import", base64Token);
        if (!cache().isRedis()) {
            QCOMPARE(force("lock:import").message, "Released lock:import.");
            return;
        }
        auto woken = std::async(std::launch::async, [this] {
            return std::string(cache().redis({"BLPOP", "lock-signal:import", "0"})[1].text());
        });
        await([this] { return cache().figure("blocked_clients") == 1; }, "the waiter");
        QCOMPARE(force("lock:import").message, "Released lock:import.");
        QCOMPARE(woken.get(), "1");

        for (const auto& [lock, channel] : {std::pair("order", "redisson_lock__channel:{order}"),
                                            {"{eu}order", "redisson_lock__channel:{eu}order"}}) {
            cache().redis({"HSET", lock, "0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f:17", "1"});
            redis::Server server(cache().url());
            const auto waiter = must(server.router.nodes().front()->connect());
            must(waiter->call({"SUBSCRIBE", channel}));
            QCOMPARE(force(lock).name(), "released");
            QCOMPARE(must(waiter->receivePushed()).at(0)[2].text(), "0");
        }
    }

    void aWakeUpNeverReplacesAValue() {
        cache().put("lock:import", base64Token);
        cache().put("lock-signal:import", "data");
        const ops::Outcome outcome = force("lock:import");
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
        QCOMPARE(regenerateAround(gate,
                                  {.key = "shop_hot",
                                   .command = gate.command("new"),
                                   .settings = {.encoding = ops::Encoding::Raw},
                                   .replacing = {{look(lock), true}}},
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

    void aHolderUnderAPrefixOrWithAMissingValueIsNotRacedEither() {
        cache().put("app:_lockhot", cache().isRedis() ? hexToken : "1");
        cache().put("illuminate:cache:flexible:lock:cold", laravelToken);
        QVERIFY(!look("illuminate:cache:flexible:lock:cold").valueDatabase);
        if (cache().isRedis()) {
            must(cache().database(1)->set("other", {"v", 1h}));
        }
        for (const char* key : {"app:hot", "cold"}) {
            QCOMPARE(regenerate({.key = key, .command = {"true"}}).name(), "busy");
        }
    }

    void aRepairStoresNothingThatTheLibraryCannotRead() {
        cache().put("_lockhot", cache().isRedis() ? hexToken : "1");
        QCOMPARE(regenerate({.key = "hot", .command = {"printf", "x"}, .replacing = {{look("_lockhot"), true}}})
                     .name(),
                 "format-mismatch");
        QCOMPARE(cache().get("hot"), absent);
    }

    void aRecipesLockNameWinsOverAConventionThatAlsoFits() {
        must(session().recipes().add({.name = "hot",
                                      .pattern = must(ops::KeyPattern::parse("hot*")),
                                      .source = ops::CommandSource{{"true"}},
                                      .lockName = must(LockName::parse("jobs:lock:{key}"))}));
        cache().put("jobs:lock:hot1", "1");
        cache().plantLock("jobs:lock:hot2", 1h);
        QCOMPARE(listLocks(), (QStringList{"jobs:lock:hot1 classic hot1", "jobs:lock:hot2 herdlock hot2"}));
    }

    void aHoldersNameIsNeverTakenForAToken() {
        for (const char* name : {"lockedbyworker01", "507f1f77bcf86cd799439011"}) {
            cache().put("lock:hot", name, std::nullopt);
            const ops::LockReport first = look();
            QCOMPARE(first.identity().guards, "hot");
            must(cache().store()->remove("lock:hot"));
            cache().put("lock:hot", name, std::nullopt);
            QVERIFY(!look().isSameInstance(first));
        }
    }

    void aFlagWithLockInMidNameIsNeverStaleUnlessARecipeKnowsItsKey() {
        cache().put("account:lock:42", "1", std::nullopt);
        look("account:lock:42");
        clock().advance(1h);
        QCOMPARE(look("account:lock:42").verdict(), ops::Verdict::Suspect);
        QVERIFY(!look("account:lock:42").judgement.blocking);
        must(session().recipes().add({.name = "accounts",
                                      .pattern = must(ops::KeyPattern::parse("account:{id}")),
                                      .source = ops::CommandSource{{"true"}}}));
        QCOMPARE(look("account:lock:42").verdict(), ops::Verdict::Stale);
        must(session().recipes().remove("accounts"));
        QCOMPARE(applyInvalidate(session(), {"account:lock:42"}, {}).name(), "invalidated");
    }

    void sessionsAreFoundAndMaskedUnderAPrefixThatReachesIntoTheirNames() {
        cache().put("memc.sess.key.lock.k3v9q2m8x7c4b6n1z5a0s8d7f6", "1");
        for (const char* prefix : {"memc.", "memc.sess.key."}) {
            Url url = cache().url();
            url.prefix = prefix;
            const auto narrow = must(ops::Session::open({.url = url}, home(), {}));
            must(narrow->locks().sweep(ops::LockTracker::Depth::ByName, {}));
            const ops::LockReport lock = narrow->locks().poll().locks.at(0);
            QCOMPARE(prefix + lock.identity().guards.value_or(""), "memc.sess.key.k3v9q2m8x7c4b6n1z5a0s8d7f6");
            VERIFY_MENTIONS(lock.title, "lock.***");
            QCOMPARE(must(narrow->unmasked(ops::parseKey(lock.title))), lock.name);
        }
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
        cache().put(lock, "1", cache().isRedis() ? Ttl(1h) : std::nullopt);
        cache().put("memc.sess.key.lock.another0123456789abcdef", "1", 1h);
        const QString title = look(lock).title;
        QCOMPARE(must(session().unmasked(ops::parseKey(title))), lock);
        saveConvention("memcached-session", "expect = '30s'");
        clock().advance(31s);
        reopen({});
        listLocks();
        QCOMPARE(look(lock).verdict(), ops::Verdict::Stale);
        QVERIFY(!readFile(home().firstSeenFile()).contains(id));
        VERIFY_MENTIONS(regenerate({.key = "memc.sess.key." + id, .command = {"true"}}).message,
                        "only the application can write");
        QCOMPARE(must(ops::planWarm(session(), {{{"memc.sess.key." + id}}, {"true"}}, {}))->toRebuild(), 0U);

        const auto outcome =
            applyRelease(session(), {look(lock), false}, {.reason = ops::displayText("stuck: " + lock)});
        VERIFY_MENTIONS(outcome.message, "Released " + title + ".");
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
