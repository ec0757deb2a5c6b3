#include "training/drills/drill.h"

#include "actions/audit/audited_write.h"
#include "herdlock/guard/guard.h"
#include "training/demo/shop.h"
#include "training/drills/key_incidents.h"
#include "training/drills/lock_incidents.h"

namespace herdlock::ops::lab {
namespace {

std::unique_ptr<Incident> incidentOf(IncidentKind kind, const Site& site) {
    switch (kind) {
    case IncidentKind::DeadHolder:
        return deadHolder(site);
    case IncidentKind::SlowHolder:
        return slowHolder(site);
    case IncidentKind::LockOut:
        return lockOut(site);
    case IncidentKind::Stampede:
        return stampede(site);
    case IncidentKind::ExpiryCliff:
        return expiryCliff(site);
    case IncidentKind::FullCache:
        break;
    }
    return fullCache(site);
}

/// Its key is due again at once, so that its lock is nearly always held.
void keepRefreshing(const Site& site, const std::string& key, const std::stop_token& stop) {
    const Guard guard(std::make_shared<Client>(site.store),
                      {.ttl = 10min, .refreshAt = 10min - 1s, .lease = 9s});
    const auto build = [&](const std::stop_token& abandoned) {
        const Millis time = std::chrono::ceil<Millis>(8s * (1 + site.clock.chance() / 2));
        return site.clock.sleepFor(time, abandoned) ? Result<Value>("cached")
                                                    : failure(ErrorCode::Cancelled, std::string());
    };
    do {
        std::ignore = guard.fetch(key, build, stop);
    } while (site.clock.sleepFor(200ms, stop));
}

} // namespace

QString Debrief::verdict() const {
    if (isRight()) {
        return (actions.empty() ? QObject::tr("Right: you changed nothing, and decided that in %1.")
                                : QObject::tr("Right, in %1."))
            .arg(displayText(took));
    }
    if (isSettled) {
        return QObject::tr("Something that you did made things worse.");
    }
    return (didHarm() ? QObject::tr("Not repaired after %1, and something that you did made things worse.")
                      : QObject::tr("Not repaired after %1."))
        .arg(displayText(took));
}

Result<std::shared_ptr<Drill>> Drill::start(IncidentKind kind, ServerKind backend, std::uint32_t seed) try {
    auto drill = std::make_shared<Drill>();
    drill->m_kind = kind;
    return PrivateServer::start(kind == IncidentKind::FullCache ? ServerKind::Redis : backend)
        .and_then([&](std::unique_ptr<PrivateServer> server) {
            drill->m_server = std::move(server);
            return Session::open({.name = QObject::tr("Drill cache"), .url = drill->m_server->url()},
                                 Home::under(drill->m_server->directory() + "/home"), {});
        })
        .and_then([&](std::shared_ptr<Session> session) {
            drill->m_session = std::move(session);
            return Backend::open(drill->m_server->url());
        })
        .and_then([&](const Backend& application) {
            return drill->begin({*drill->m_session, application.store, *drill->m_clock, seed});
        })
        .map([&] { return drill; });
} catch (const std::system_error&) {
    return failure(ErrorCode::LocalFault,
                   QObject::tr("This machine allows no more threads, so the drill cannot start."));
}

Drill::~Drill() {
    std::ranges::for_each(m_healthyHosts, &std::jthread::request_stop);
    if (m_incident) {
        m_incident->end();
    }
}

Result<void> Drill::begin(const Site& site) {
    constexpr int products = 300;
    Result<void> stocked;
    for (int id = 1000; stocked && id < 1000 + products; ++id) {
        stocked =
            site.store->set("product:" + std::to_string(id),
                            {Shop::product(id, 19), std::chrono::ceil<Millis>(1h + 5h * site.clock.chance())});
    }
    for (const std::string key : drillKeys) {
        if (stocked && key != victimOf(site.seed)) {
            stocked = site.store->set(key, {"cached", 5min});
            m_healthyHosts.emplace_back(std::bind_front(keepRefreshing, site, key));
        }
    }
    m_incident = incidentOf(m_kind, site);
    return stocked.and_then([this] { return m_incident->begin(); });
}

ActionCost Drill::costOf(const AuditEntry& action) const {
    const auto outcome = Outcome::named(action.outcome);
    // "Release and regenerate" has released even if it then fails.
    if (outcome && (outcome->refused() || (!outcome->succeeded() && action.action != "release-and-regenerate" &&
                                           action.action != "keep-warm"))) {
        return {QObject::tr("It did not go through. %1").arg(action.message)};
    }
    if (auto own = m_incident->costOf(action)) {
        return std::move(*own);
    }
    if (action.isRelease()) {
        return {
            QObject::tr(
                "That lock was healthy, so its holder's work was thrown away. A lock that needs force is seldom the one."),
            true};
    }
    if (action.action == "invalidate") {
        return {QObject::tr("That value was good, so its next reader has to wait for the database."), true};
    }
    return {action.action == "restore"
                ? QObject::tr("It undid a release, but not what happened meanwhile.")
                : QObject::tr("It cost calls to the database, and had no bearing on the incident.")};
}

Debrief Drill::review() const {
    auto actions = auditLogOf(*m_session).latest({}).value_or(std::vector<AuditEntry>());
    std::ranges::sort(actions, {}, &AuditEntry::id);
    Debrief debrief{titleOf(m_kind), m_incident->story(), m_incident->isSettled(actions),
                    std::chrono::ceil<std::chrono::seconds>(m_clock->since(m_started)), m_incident->toll()};
    for (const AuditEntry& action : actions) {
        ActionCost& cost = debrief.actions.emplace_back(costOf(action));
        cost.text.prepend(QString("%1 %2: ").arg(QString(action.action).replace('-', ' '), action.target));
        cost.text[0] = cost.text[0].toUpper();
    }
    return debrief;
}

} // namespace herdlock::ops::lab
