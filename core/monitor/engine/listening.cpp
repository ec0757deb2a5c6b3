#include "monitor/engine/listening.h"

namespace herdlock::ops {
namespace {

/// Long enough for an expiry and the rebuilds after it.
constexpr Millis listeningTurn = 5s;

/// The server's time for each key that Redis names, or each line that memcached logs. Measured with
/// `./dev bench load`, and rounded up.
double secondsForEachMessage(ServerKind server) {
    return server == ServerKind::Redis ? 2e-6 : 1e-6;
}

QString refusalText(const Error& error, ServerKind server) {
    return server == ServerKind::Redis && error.code == ErrorCode::Forbidden
               ? QObject::tr(
                     "Herdlock cannot listen to this server, because its user lacks a permission. Listening needs the ACL rules +client|id +client|tracking +subscribe &__redis__:invalidate.")
               : QObject::tr("Herdlock cannot listen to this server. %1").arg(displayText(error));
}

} // namespace

Listening::Listening(Session& session, Signals signalled)
    : m_session(session),
      m_signals(std::move(signalled)),
      m_hearing{.whyNoActivity = QObject::tr("Herdlock has not begun to listen yet.")} {}

std::optional<QString> Listening::whyNotNow() const {
    const LoadBudget& budget = m_session.budget();
    if (budget.inBackground || budget.isMetered) {
        return QObject::tr("Herdlock does not listen in the background, or where each command is charged for.");
    }
    const std::scoped_lock lock(m_mutex);
    return m_isShortOfConnections
               ? std::optional(
                     QObject::tr("This server is short of connections, so Herdlock keeps none for listening."))
               : std::nullopt;
}

Millis Listening::run(const std::set<std::uint32_t>& databases, const std::stop_token& stop) {
    if (const auto why = whyNotNow()) {
        noteSilence(*why, false);
        m_retryDue = {};
        return 1s;
    }
    if (m_session.clock()->now() >= m_retryDue) {
        if (stream(databases, true, stop)) {
            const double share = hearing().share;
            return std::chrono::ceil<Millis>(listeningTurn * (1 / share - 1));
        }
        if (!hearing().isRefused) {
            return 1s;
        }
        // Each try would be a line in the server's ACL log.
        m_retryDue = m_session.clock()->now() + 1min;
    }
    return m_notifications.run(databases, stop);
}

void Listening::runUnpaced(const std::set<std::uint32_t>& databases, const std::stop_token& stop) {
    if (const auto why = whyNotNow()) {
        noteSilence(*why, false);
        return;
    }
    while (!stream(databases, false, stop) && !hearing().isRefused) {
        m_signals.news();
        if (!systemClock()->sleepFor(200ms, stop)) {
            return;
        }
    }
}

Result<void> Listening::stream(const std::set<std::uint32_t>& databases, bool isPaced,
                               const std::stop_token& stop) {
    const Clock& clock = *m_session.clock();
    LoadBudget& budget = m_session.budget();
    const Instant began = clock.now();
    Instant publishDue;
    ActivityStream::Scope scope{databases};
    std::vector<Error> gaps;
    bool hasBegun = false;
    m_messages.clear();
    const auto take = [&](const KeyEvents& batch) {
        const auto [hasNews, wantsSweep] = m_stream.take(batch, scope);
        budget.changesHeard += batch.events.size() + (batch.followsBreak ? 1 : 0);
        if (hasNews || batch.followsBreak || clock.now() >= publishDue) {
            publishDue = clock.now() + 500ms;
            gaps.assign(batch.gaps.begin(), batch.gaps.end());
            if (isPaced) {
                measureCost();
            }
            publish(gaps);
            const std::scoped_lock lock(m_mutex);
            scope.hasOthers = !std::ranges::includes(databases, m_databasesInUse);
        }
        // Between turns the sweeps go on at their own pace.
        if (batch.followsBreak && hearing().share == 1) {
            m_signals.missed();
        } else if (wantsSweep) {
            m_signals.unsorted();
        }
        if (!std::exchange(hasBegun, true) || hasNews) {
            m_signals.news();
        }
        return clock.since(began) < listeningTurn || hearing().share == 1;
    };
    auto ended = m_session.inspector().follow(take, stop);
    m_stream.end(scope);
    if (hasBegun) {
        publish(gaps);
    }
    if (!ended) {
        const ErrorCode code = ended.error().code;
        const bool isRefused = code == ErrorCode::Forbidden || code == ErrorCode::Unsupported;
        if (!isPaced && !isRefused) {
            const std::scoped_lock lock(m_mutex);
            m_interruption = QObject::tr("Listening was interrupted. %1").arg(displayText(ended.error()));
        }
        noteSilence(refusalText(ended.error(), m_session.profile().url.kind), isRefused);
    }
    const std::scoped_lock lock(m_mutex);
    m_isStreaming = false;
    budget.hearsEveryChange = false;
    return ended;
}

void Listening::measureCost() {
    LoadBudget& budget = m_session.budget();
    const auto [now, messages] =
        m_messages.emplace_back(m_session.clock()->now(), m_session.inspector().load().notifications);
    while (now - m_messages.front().first > listeningTurn) {
        m_messages.pop_front();
    }
    const auto [then, before] = m_messages.front();
    // A short rush, such as an import, is no reason to stop.
    if (now - then < listeningTurn - 1s) {
        return;
    }
    const std::scoped_lock lock(m_mutex);
    const double cost = static_cast<double>(messages - before) /
                        std::chrono::duration<double>(now - then).count() *
                        secondsForEachMessage(m_session.profile().url.kind) / static_cast<double>(m_nodes);
    m_hearing.share =
        std::clamp(LoadBudget::mostForListening * budget.limit / std::max(cost, 1e-9), 0.005, 1.0);
    budget.listening = cost * m_hearing.share;
}

void Listening::publish(std::span<const Error> gaps) {
    auto activity = std::make_shared<const ActivitySnapshot>(m_stream.snapshot());
    const std::scoped_lock lock(m_mutex);
    m_hearing = {.activity = std::move(activity), .share = m_hearing.share, .gaps = {gaps.begin(), gaps.end()}};
    m_isStreaming = true;
    m_session.budget().hearsEveryChange = m_session.profile().url.kind == ServerKind::Redis && gaps.empty();
}

void Listening::noteSilence(const QString& why, bool isRefused) {
    m_session.budget().listening = 0;
    const std::scoped_lock lock(m_mutex);
    m_hearing = {.activity = m_hearing.activity, .whyNoActivity = why, .isRefused = isRefused};
}

bool Listening::account(const HealthHistory& history, double messagesPerSecond) {
    const ServerInfo& server = history.server();
    std::unique_lock lock(m_mutex);
    m_isShortOfConnections = !server.hasRoomFor(m_isStreaming ? 0 : 2);
    m_nodes = std::max<std::size_t>(server.nodes.size(), 1);
    m_databasesInUse.clear();
    for (const auto& [database, keys] :
         server.keysByDatabase().value_or(std::map<std::uint32_t, std::uint64_t>())) {
        m_databasesInUse.insert(database);
    }
    const bool mustStop = m_isStreaming && m_isShortOfConnections;
    lock.unlock();
    return m_notifications.account(history, messagesPerSecond) && !mustStop;
}

Hearing Listening::hearing() const {
    const std::scoped_lock lock(m_mutex);
    Hearing now = m_hearing;
    now.interruption = m_interruption;
    if (now.isRefused) {
        now.whyNoLockEvents = m_notifications.whyNoEvents() ? now.whyNoActivity : std::nullopt;
    } else if (const QString limit = now.limitText(); !limit.isEmpty()) {
        now.whyNoLockEvents = limit;
    }
    return now;
}

bool Listening::hearsAll() const {
    const std::scoped_lock lock(m_mutex);
    return m_isStreaming && m_hearing.share == 1 && m_hearing.gaps.empty();
}

} // namespace herdlock::ops
