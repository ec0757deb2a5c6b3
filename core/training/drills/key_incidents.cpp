#include "training/drills/key_incidents.h"

#include "herdlock/net/socket.h"

namespace herdlock::ops::lab {
namespace {

class UnprotectedKey final : public Incident {
public:
    using Incident::Incident;

    Result<void> begin() override {
        constexpr int visitors = 24;
        return site()
            .store->set(key, {"cached", 4s})
            .and_then([this] { return addRecipe(key, 30s, 1s); })
            .map([this] {
                for (int visitor = 0; visitor < visitors; ++visitor) {
                    employ(std::bind_front(&UnprotectedKey::visit, this));
                }
            });
    }

    [[nodiscard]] Story story() const override {
        return {
            QObject::tr("The database's load jumps every few seconds, although the traffic is flat."),
            QObject::tr(
                "The application rebuilt %1 with no lock, so each expiry sent every visitor to the database.")
                .arg(key),
            QObject::tr(
                "The Activity page counted many writes of that key after each absence, and no lock was seen. No lock was stuck."),
            QObject::tr(
                "Keep the key warm, so that it never expires. Then ask the application's team for a lock or an early refresh.")};
    }

    [[nodiscard]] bool isSettled(std::span<const AuditEntry> actions) const override {
        const auto keepsWarm = [](const AuditEntry& each) {
            return each.action == "keep-warm" && each.outcome == "started";
        };
        return std::ranges::any_of(actions, keepsWarm) &&
               site().store->peek(key).value_or(std::nullopt) == Value(rebuiltByTrainee);
    }

    [[nodiscard]] QString toll() const override {
        return QObject::tr("Calls to the database for that one key: %L1.").arg(m_calls.load());
    }

    [[nodiscard]] std::optional<ActionCost> costOf(const AuditEntry& action) const override {
        if (action.action == "keep-warm") {
            return ActionCost{QObject::tr(
                "It costs one call to the database before each expiry, and ends the stampedes while it runs.")};
        }
        if (action.target != key) {
            return std::nullopt;
        }
        return action.action == "invalidate"
                   ? ActionCost{QObject::tr("It started one more stampede."), true}
                   : ActionCost{
                         QObject::tr("It cost one call to the database, and only put the next stampede off.")};
    }

private:
    static constexpr const char* key = "offers:today";

    void visit(const std::stop_token& stop) {
        Clock& clock = site().clock;
        while (clock.sleepFor(std::chrono::ceil<Millis>(300ms + 500ms * clock.chance()), stop)) {
            if (const auto cached = site().store->peek(key); cached && !*cached && clock.sleepFor(1s, stop)) {
                ++m_calls;
                std::ignore = site().store->set(key, {"cached", 10s});
            }
        }
    }

    std::atomic<int> m_calls = 0;
};

class ExpiryCliff final : public Incident {
public:
    using Incident::Incident;

    Result<void> begin() override {
        Result<void> imported = addRecipe("sale:{id}", 50min, 0s);
        for (const std::string& key : keys()) {
            imported = imported.and_then([&] { return site().store->set(key, {"imported", 25min}); });
        }
        return imported;
    }

    [[nodiscard]] Story story() const override {
        return {
            QObject::tr(
                "A sale starts in 20 minutes, and its offers have just been imported. Nothing is failing. Is the cache ready?"),
            QObject::tr(
                "The import gave all %1 keys like sale:* the same TTL, so they would expire together, five minutes into the sale.")
                .arg(count),
            QObject::tr(
                "The expiry forecast on the Overview had one tall bar, and a finding named the family."),
            QObject::tr("Warm those keys with jitter, which spreads their expiry over many minutes.")};
    }

    [[nodiscard]] bool isSettled(std::span<const AuditEntry> /*actions*/) const override {
        return worstMinute() < count / 3;
    }

    [[nodiscard]] QString toll() const override {
        return QObject::tr("Offers that are missing, or will expire within one minute of each other: %L1.")
            .arg(worstMinute());
    }

    [[nodiscard]] std::optional<ActionCost> costOf(const AuditEntry& action) const override {
        return action.action == "warm"
                   ? std::optional(ActionCost{
                         QObject::tr(
                             "It cost one call to the database for each key, at a pace of your choice. %1")
                             .arg(action.message)})
                   : std::nullopt;
    }

private:
    static constexpr int count = 400;

    static std::vector<std::string> keys() {
        std::vector<std::string> all;
        for (int id = 1; id <= count; ++id) {
            all.push_back("sale:" + std::to_string(id));
        }
        return all;
    }

    [[nodiscard]] int worstMinute() const {
        std::vector<Millis> ttls;
        for (auto& found : site().trainee.inspector().facts(keys(), Detail::Expiry)) {
            const KeyFacts* facts = presentIn(found);
            ttls.push_back(facts == nullptr ? 0ms : facts->ttl.value_or(24h));
        }
        std::ranges::sort(ttls);
        std::ptrdiff_t most = 0;
        for (auto first = ttls.begin(); first != ttls.end(); ++first) {
            most = std::max(most, std::lower_bound(first, ttls.end(), *first + 1min) - first);
        }
        return static_cast<int>(most);
    }
};

class FullCache final : public Incident {
public:
    using Incident::Incident;

    Result<void> begin() override {
        Result<void> filled;
        for (int night = 1; filled && night <= 3; ++night) {
            filled = site().store->set("export:orders:" + std::to_string(night),
                                       {std::string(8'000'000, 'x'), std::nullopt});
        }
        // Lowered only now, because a server that is full would have refused those. It is the drill's own.
        return filled
            .and_then([this] {
                return Socket::open(site().trainee.profile().url.endpoints.front(), site().clock.now() + 10s);
            })
            .and_then([](Socket socket) {
                return socket.send("CONFIG SET maxmemory 23mb\r\n")
                    .and_then([&] { return socket.receive(); })
                    .map([](auto) {});
            })
            .map([this] { employ(std::bind_front(&FullCache::fillCarts, this)); });
    }

    [[nodiscard]] Story story() const override {
        return {
            QObject::tr("The whole shop is slow, and customers lose their carts."),
            QObject::tr(
                "A nightly job had left three large keys like export:orders:* without an expiry. The cache was full, and may not evict."),
            QObject::tr(
                "The Overview said that the server refuses writes. On the Keys page, one family took nearly all the memory."),
            QObject::tr("Invalidate the exports. Then give them a TTL, or let the server evict.")};
    }

    [[nodiscard]] bool isSettled(std::span<const AuditEntry> /*actions*/) const override {
        return site().store->set("cart:0", {"tea", 1min}).has_value();
    }

    [[nodiscard]] QString toll() const override {
        return QObject::tr("Carts that could not be stored: %L1.").arg(m_refused.load());
    }

    [[nodiscard]] std::optional<ActionCost> costOf(const AuditEntry& action) const override {
        return action.target.startsWith("export:")
                   ? std::optional(ActionCost{QObject::tr("It freed 8 MB that no customer was reading.")})
                   : std::nullopt;
    }

private:
    void fillCarts(const std::stop_token& stop) {
        for (int cart = 0; site().clock.sleepFor(200ms, stop); ++cart) {
            m_refused += site().store->set("cart:" + std::to_string(cart % 50), {"tea", 1min}) ? 0 : 1;
        }
    }

    std::atomic<int> m_refused = 0;
};

} // namespace

std::unique_ptr<Incident> stampede(const Site& site) {
    return std::make_unique<UnprotectedKey>(site);
}

std::unique_ptr<Incident> expiryCliff(const Site& site) {
    return std::make_unique<ExpiryCliff>(site);
}

std::unique_ptr<Incident> fullCache(const Site& site) {
    return std::make_unique<FullCache>(site);
}

} // namespace herdlock::ops::lab
