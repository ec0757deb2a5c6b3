#include "monitor/engine/notification_listening.h"

#include "herdlock/store/either_stop.h"

namespace herdlock::ops {
namespace {

QString noEventYet() {
    return QObject::tr("No keyspace notification has come yet.");
}

} // namespace

NotificationListening::NotificationListening(Session& session)
    : m_session(session), m_whyNoEvents(noEventYet()) {}

// Measured with `./dev bench load`, on a server that sends both kinds of notification, and rounded up.
double NotificationListening::shareOfCore(std::size_t patterns, double messagesPerSecond) const {
    constexpr double eachChange = 2e-6;
    constexpr double eachPatternOfAChange = 1e-6;
    constexpr double eachMessage = 10e-6;
    return (m_changesPerSecond.value_or(0) *
            (eachChange + (eachPatternOfAChange * static_cast<double>(patterns)))) +
           (messagesPerSecond * eachMessage);
}

std::optional<QString> NotificationListening::whyNot(std::size_t patterns, double messagesPerSecond) const {
    const LoadBudget& budget = m_session.budget();
    if (m_session.profile().url.kind != ServerKind::Redis) {
        return std::nullopt;
    }
    if (m_isShortOfConnections) {
        return QObject::tr("This server is short of connections, so Herdlock keeps none for listening.");
    }
    if (!m_changesPerSecond) {
        return QObject::tr(
            "This server does not report how many writes it takes, so the cost of listening to them is unknown.");
    }
    const double share = shareOfCore(patterns, messagesPerSecond);
    if (share <= budget.limit / 2) {
        return std::nullopt;
    }
    return QObject::
        tr("At %L1 writes a second, keyspace notifications would take about %L2% of the server's core. That is over half of the load limit, so Herdlock does not listen.")
            .arg(qRound64(*m_changesPerSecond))
            .arg(share * 100, 0, 'f', 1);
}

Millis NotificationListening::run(const std::set<std::uint32_t>& databases, const std::stop_token& stop) {
    const std::size_t patterns = m_session.lockNames().globs().size() * databases.size();
    if (const std::scoped_lock lock(m_mutex); const auto why = whyNot(patterns, 0)) {
        m_whyNoEvents = why;
        return 1s;
    }
    std::optional<Error> error;
    std::stop_source oneEnded;
    const EitherStop either(stop, oneEnded.get_token());
    const auto hearing = [&] {
        const std::scoped_lock lock(m_mutex);
        m_patterns = patterns;
        m_whyNoEvents.reset();
    };
    std::vector<std::unique_ptr<Worker>> listeners;
    listeners.reserve(databases.size());
    for (const std::uint32_t database : databases) {
        listeners.push_back(m_session.clock()->start([&, database](const std::stop_token&) {
            const auto ended = m_session.inDatabase(database).locks().listen(hearing, either.token());
            oneEnded.request_stop();
            const std::scoped_lock lock(m_mutex);
            error = ended ? error : ended.error();
        }));
    }
    listeners.clear();

    const std::scoped_lock lock(m_mutex);
    m_patterns = 0;
    m_session.budget().listening = 0;
    if (std::exchange(m_wasTooCostly, false)) {
        return 60s;
    }
    m_whyNoEvents = error ? displayText(*error) : noEventYet();
    return !error || error->code == ErrorCode::Unreachable ? 1s : 60s;
}

bool NotificationListening::account(const HealthHistory& history, double messagesPerSecond) {
    const std::scoped_lock lock(m_mutex);
    const ServerInfo& server = history.server();
    const auto databases =
        m_session.profile().url.coversEveryDatabase() ? server.keysByDatabase() : std::nullopt;
    m_isShortOfConnections =
        !server.hasRoomFor(m_patterns == 0 ? 2 * (1 + (databases ? databases->size() : 0)) : 0);
    m_changesPerSecond = 0;
    for (const NodeHealth& node : history.nodes()) {
        if (node.stats && !node.stats->persistence) {
            m_changesPerSecond.reset();
            break;
        }
        const auto rate = [&](std::int64_t Totals::* counter) {
            return node.delta.perSecond(counter).value_or(0);
        };
        m_changesPerSecond =
            std::max(m_changesPerSecond.value_or(0),
                     rate(&Totals::changes) + rate(&Totals::expiries) + rate(&Totals::evictions));
    }
    if (m_patterns == 0) {
        return true;
    }
    m_session.budget().listening = shareOfCore(m_patterns, messagesPerSecond);
    const auto why = whyNot(m_patterns, messagesPerSecond);
    if (why) {
        m_whyNoEvents = why;
        m_wasTooCostly = true;
    }
    return !why;
}

std::optional<QString> NotificationListening::whyNoEvents() const {
    const std::scoped_lock lock(m_mutex);
    return m_whyNoEvents;
}

} // namespace herdlock::ops
