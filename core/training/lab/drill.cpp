#include "training/lab/drill.h"

#include "actions/audit/audited_write.h"
#include "herdlock/guard/guard.h"
#include "herdlock/guard/lock_token.h"
#include "training/demo/shop.h"

namespace herdlock::ops::lab {
namespace {

constexpr std::array drillKeys{"checkout:shipping_rates", "home:bestsellers", "menu:categories",
                               "search:facets", "stock:levels"};
constexpr Millis usualWork = 8s;

Recipe drillRecipe(const std::string& key, Millis expected) {
    return {.name = displayText(key).section(':', 0, 0),
            .pattern = KeyPattern::parse(key).value(),
            .source = CommandSource{{"sh", "-c", "sleep 1; printf rebuilt"}},
            .expect = expected};
}

} // namespace

QString Debrief::text() const {
    QStringList sentences{repaired ? QObject::tr("Repaired in %1.").arg(displayText(took))
                                   : QObject::tr("Not repaired after %1.").arg(displayText(took)),
                          QObject::tr("Requests that failed meanwhile: %L1.").arg(failedRequests), cause};
    if (harmed.isEmpty()) {
        sentences += QObject::tr("You left every healthy lock alone.");
    } else {
        sentences +=
            QObject::tr(
                "You also released a healthy lock: %1. Its holder was alive and renewing, so its work was thrown away. A lock that needs force is seldom the one.")
                .arg(harmed.join(", "));
    }
    return sentences.join(' ');
}

Result<std::shared_ptr<Drill>> Drill::start(ServerKind backend, std::uint32_t seed) try {
    auto drill = std::make_shared<Drill>();
    return PrivateServer::start(backend)
        .and_then([&](std::unique_ptr<PrivateServer> server) {
            drill->m_server = std::move(server);
            return Session::open({.name = QObject::tr("the drill"), .url = drill->m_server->url()},
                                 Home::under(drill->m_server->directory() + "/home"), {});
        })
        .and_then([&](std::shared_ptr<Session> session) {
            drill->m_session = std::move(session);
            return Backend::open(drill->m_server->url());
        })
        .and_then([&](const Backend& application) {
            drill->m_store = application.store;
            return drill->plant(seed);
        })
        .map([&] { return drill; });
} catch (const std::system_error&) {
    return failure(ErrorCode::LocalFault,
                   QObject::tr("This machine allows no more threads, so the drill cannot start."));
}

Drill::~Drill() {
    // All are told before any is waited for.
    std::ranges::for_each(m_hosts, &std::jthread::request_stop);
}

Result<void> Drill::plant(std::uint32_t seed) {
    constexpr int customers = 8;
    m_incident = seed % 2 == 0 ? Incident::ClassicWithoutExpiry : Incident::CrashedHolder;
    m_victim = drillKeys.at(seed % drillKeys.size());
    const std::string decoy = drillKeys.at((seed + 1) % drillKeys.size());
    const std::string lock = LockName().lockOf(m_victim);
    const LockToken crashed = Shop::crashedHolder(m_clock.wallNow());
    Result<void> planted = m_incident == Incident::ClassicWithoutExpiry
                               ? m_store->set(lock, {"1", std::nullopt})
                               : m_store->set(lock, {crashed.text(), 19min});
    for (const std::string key : drillKeys) {
        const bool isMissing = key == m_victim || key == decoy;
        planted =
            planted
                .and_then(
                    [&] { return m_session->recipes().add(drillRecipe(key, isMissing ? 3s : 2 * usualWork)); })
                .and_then([&] { return isMissing ? Result<void>() : m_store->set(key, {"cached", 5min}); });
        if (key != m_victim) {
            // The decoy is slow and blocking, but alive.
            m_hosts.emplace_back(std::bind_front(&Drill::work, this, key, key == decoy ? 1h : usualWork));
        }
    }
    for (int customer = 0; customer < customers; ++customer) {
        m_hosts.emplace_back(std::bind_front(&Drill::shop, this));
    }
    return planted;
}

void Drill::work(const std::string& key, Millis takes, const std::stop_token& stop) const {
    // Due again at once, so that its lock is nearly always held.
    const Guard guard(std::make_shared<Client>(m_store),
                      {.ttl = 10min, .refreshAt = 10min - 1s, .lease = 9s, .longestGeneration = 2h});
    const auto build = [&](const std::stop_token& abandoned) {
        const Millis time = std::chrono::ceil<Millis>(takes * (1 + m_clock.chance() / 2));
        return m_clock.sleepFor(time, abandoned) ? Result<Value>("cached")
                                                 : failure(ErrorCode::Cancelled, std::string());
    };
    do {
        std::ignore = guard.fetch(key, build, stop);
    } while (m_clock.sleepFor(200ms, stop));
}

void Drill::shop(const std::stop_token& stop) {
    const Guard guard(std::make_shared<Client>(m_store), {.waitLimit = 2s});
    const auto build = [](const std::stop_token&) { return Value("rebuilt"); };
    while (!guard.fetch(m_victim, build, stop)) {
        if (!m_clock.sleepFor(100ms, stop)) {
            return;
        }
        ++m_failedRequests;
    }
    Instant never = Instant::max();
    m_repairedAt.compare_exchange_strong(never, m_clock.now());
}

Debrief Drill::review() const {
    const QString lock = displayText(LockName().lockOf(m_victim));
    const Instant repairedAt = m_repairedAt;
    Debrief debrief{
        .cause = (m_incident == Incident::ClassicWithoutExpiry
                      ? QObject::tr("The cause was %1, a classic lock that had no expiry.")
                      : QObject::tr("The cause was %1, whose holder had crashed with a lease of an hour."))
                     .arg(lock),
        .repaired = repairedAt != Instant::max(),
        .took = std::chrono::ceil<std::chrono::seconds>(std::min(repairedAt, m_clock.now()) - m_started),
        .failedRequests = m_failedRequests};
    // The Locks page has two actions. "Release and regenerate" has released even if it then fails.
    for (const AuditEntry& entry : auditLogOf(*m_session).latest({}).value_or(std::vector<AuditEntry>())) {
        const QString released =
            entry.action == "release" ? entry.target : displayText(LockName().lockOf(parseKey(entry.target)));
        if (const auto outcome = Outcome::named(entry.outcome);
            outcome && released != lock &&
            (entry.action == "release" ? outcome->succeeded() : !outcome->refused())) {
            debrief.harmed += released;
        }
    }
    debrief.harmed.removeDuplicates();
    return debrief;
}

} // namespace herdlock::ops::lab
