#include "training/drills/lock_incidents.h"

#include "herdlock/guard/guard.h"
#include "training/demo/shop.h"

namespace herdlock::ops::lab {
namespace {

/// A key is missing and its lock is held, so the requests for it fail. The two kinds look alike at first.
class BlockedKey : public Incident {
public:
    using Incident::Incident;

    [[nodiscard]] QString toll() const override {
        return QObject::tr("Requests that failed: %L1.").arg(m_failedRequests.load());
    }

protected:
    [[nodiscard]] std::string key() const { return victimOf(site().seed); }
    [[nodiscard]] std::string lock() const { return LockName().lockOf(key()); }
    [[nodiscard]] bool isServed() const { return m_isServed; }
    [[nodiscard]] bool isAboutIt(const AuditEntry& action) const {
        return action.target == displayText(action.action == "release" ? lock() : key());
    }
    [[nodiscard]] static QString symptom() {
        return QObject::tr("A part of the shop hangs, and its requests fail.");
    }

    /// Whoever gets the lock works for this long.
    void employCustomers(Millis work) {
        constexpr int customers = 8;
        for (int customer = 0; customer < customers; ++customer) {
            employ([this, work](const std::stop_token& stop) { ask(work, stop); });
        }
    }

private:
    void ask(Millis work, const std::stop_token& stop) {
        const Guard guard(std::make_shared<Client>(site().store), {.lease = 9s, .waitLimit = 2s});
        const auto build = [&](const std::stop_token& abandoned) {
            return site().clock.sleepFor(work, abandoned) ? Result<Value>("cached")
                                                          : failure(ErrorCode::Cancelled, std::string());
        };
        while (!guard.fetch(key(), build, stop)) {
            if (!site().clock.sleepFor(100ms, stop)) {
                return;
            }
            ++m_failedRequests;
        }
        m_isServed = true;
    }

    std::atomic<int> m_failedRequests = 0;
    std::atomic<bool> m_isServed = false;
};

class DeadHolder final : public BlockedKey {
public:
    using BlockedKey::BlockedKey;

    Result<void> begin() override {
        const Value token = isClassic() ? std::string("1") : Shop::crashedHolder(site().clock.wallNow()).text();
        return site()
            .store->set(lock(), {token, isClassic() ? Ttl() : 19min})
            .and_then([this] { return addRecipe(key(), 10min, 1s, 3s); })
            .map([this] { employCustomers(100ms); });
    }

    [[nodiscard]] Story story() const override {
        const QString name = displayText(lock());
        return {
            symptom(),
            (isClassic() ? QObject::tr("The holder of %1 died before it gave its lock an expiry.")
                         : QObject::tr("The holder of %1 crashed with a lease of an hour."))
                .arg(name),
            isClassic()
                ? QObject::tr(
                      "The lock had no expiry, its key was missing, and it outlasted the 3 s that its recipe expects. So it was stale.")
                : QObject::tr(
                      "Its key was missing, and less than a third of the lease was left. A live holder would have renewed it long before, so the lock was stale."),
            QObject::tr(
                "Release and regenerate. A release alone works too, because the next request then rebuilds the key.")};
    }

    [[nodiscard]] bool isSettled(std::span<const AuditEntry> /*actions*/) const override { return isServed(); }

    [[nodiscard]] std::optional<ActionCost> costOf(const AuditEntry& action) const override {
        return action.isRelease() && isAboutIt(action)
                   ? std::optional(ActionCost{QObject::tr("It freed the key, for one call to the database.")})
                   : std::nullopt;
    }

private:
    [[nodiscard]] bool isClassic() const { return site().seed % 2 == 0; }
};

class SlowHolder final : public BlockedKey {
public:
    using BlockedKey::BlockedKey;

    Result<void> begin() override {
        return addRecipe(key(), 10min, work, 3s).map([this] { employCustomers(work); });
    }

    [[nodiscard]] Story story() const override {
        return {
            symptom(),
            QObject::tr("The holder of %1 was alive, and its query needed %2.")
                .arg(displayText(lock()), displayText(work)),
            QObject::tr(
                "Its lease was renewed every few seconds. So the lock was suspect but never stale, and a release needed force."),
            QObject::tr(
                "Wait, and look at why the database is slow. Nobody else could rebuild the key any sooner.")};
    }

    [[nodiscard]] bool isSettled(std::span<const AuditEntry> /*actions*/) const override { return true; }

    [[nodiscard]] std::optional<ActionCost> costOf(const AuditEntry& action) const override {
        if (!isAboutIt(action) || (!action.isRelease() && action.action != "invalidate")) {
            return std::nullopt;
        }
        return ActionCost{
            QObject::tr("It threw a live holder's work away, and the query of %1 had to start again.")
                .arg(displayText(work)),
            true};
    }

private:
    static constexpr std::chrono::seconds work = 90s;
};

class LockOut final : public Incident {
public:
    using Incident::Incident;

    Result<void> begin() override {
        Result<void> planted;
        for (int user = firstUser; planted && user < firstUser + users; ++user) {
            planted = site().store->set(lockOf(user), {"1", 23h}).and_then([&] {
                return site().store->set("login:failures:" + std::to_string(user), {"250", 23h});
            });
        }
        return planted.map([this] { employ(std::bind_front(&LockOut::guessPasswords, this)); });
    }

    [[nodiscard]] Story story() const override {
        return {
            QObject::tr(
                "Some customers cannot log in, and a colleague has seen locks in the cache that never go away."),
            QObject::tr(
                "The keys lock:user:* were no locks. They kept accounts closed while someone was guessing their passwords."),
            QObject::tr(
                "Herdlock listed them only as possible locks. They had a TTL of a day, nobody waited for them, and each had a count of failed logins beside it."),
            QObject::tr(
                "Leave them alone, and tell the application's team. Declare the family as data, so that nobody can release it.")};
    }

    [[nodiscard]] bool isSettled(std::span<const AuditEntry> /*actions*/) const override { return true; }

    [[nodiscard]] QString toll() const override {
        return QObject::tr("Guessed passwords that the shop checked: %L1.").arg(m_guesses.load());
    }

    [[nodiscard]] std::optional<ActionCost> costOf(const AuditEntry& action) const override {
        return action.target.startsWith("lock:user:")
                   ? std::optional(ActionCost{
                         QObject::tr("It opened an account to whoever was guessing its password."), true})
                   : std::nullopt;
    }

private:
    static constexpr int firstUser = 7001;
    static constexpr int users = 12;

    static std::string lockOf(int user) { return "lock:user:" + std::to_string(user); }

    void guessPasswords(const std::stop_token& stop) {
        for (int turn = 0; site().clock.sleepFor(40ms, stop); ++turn) {
            const auto closed = site().store->peek(lockOf(firstUser + turn % users));
            m_guesses += closed && !*closed ? 1 : 0;
        }
    }

    std::atomic<int> m_guesses = 0;
};

} // namespace

std::unique_ptr<Incident> deadHolder(const Site& site) {
    return std::make_unique<DeadHolder>(site);
}

std::unique_ptr<Incident> slowHolder(const Site& site) {
    return std::make_unique<SlowHolder>(site);
}

std::unique_ptr<Incident> lockOut(const Site& site) {
    return std::make_unique<LockOut>(site);
}

} // namespace herdlock::ops::lab
