#pragma once

#include "monitor/engine/activity_stream.h"
#include "monitor/engine/hearing.h"
#include "monitor/engine/notification_listening.h"

namespace herdlock::ops {

/// Listens to a cache's live traffic within the load limit: all the time if that allows it, and otherwise in
/// turns. Where the server refuses, it falls back on keyspace notifications, which tell only of locks.
/// One thread calls run() or runUnpaced(), and any may call the rest.
class Listening {
public:
    /// Each is called on the listening thread, and must not block.
    struct Signals {
        std::function<void()> news = [] {};     ///< A stampede has begun, or listening has.
        std::function<void()> missed = [] {};   ///< Locks may have been missed, so a sweep is due.
        std::function<void()> unsorted = [] {}; ///< There are keys that only a sweep can judge.
    };

    /// `session` must outlive it.
    Listening(Session& session, Signals signalled);

    /// Blocks while it listens in these databases. Gives the time to rest before the next try.
    Millis run(const std::set<std::uint32_t>& databases, const std::stop_token& stop);
    /// For a short observation: whatever it costs, and with no fallback.
    void runUnpaced(const std::set<std::uint32_t>& databases, const std::stop_token& stop);
    /// Takes in the server's latest figures. False if run() has to be stopped.
    [[nodiscard]] bool account(const HealthHistory& history, double messagesPerSecond);

    [[nodiscard]] Hearing hearing() const;
    /// Whether it hears every node just now, and is not about to pause.
    [[nodiscard]] bool hearsAll() const;

private:
    [[nodiscard]] std::optional<QString> whyNotNow() const;
    Result<void> stream(const std::set<std::uint32_t>& databases, bool isPaced, const std::stop_token& stop);
    /// Puts the cost of the last seconds into the budget, and works out how much of the time that allows.
    void measureCost();
    void publish(std::span<const Error> gaps);
    void noteSilence(const QString& why, bool isRefused);

    Session& m_session;
    const Signals m_signals;
    ActivityStream m_stream{m_session};
    NotificationListening m_notifications{m_session};
    Instant m_retryDue;                                      ///< After a refusal.
    std::deque<std::pair<Instant, std::int64_t>> m_messages; ///< How many had come, at recent moments.

    mutable std::mutex m_mutex;
    Hearing m_hearing;
    std::optional<QString> m_interruption;
    bool m_isStreaming = false;
    bool m_isShortOfConnections = false;
    std::size_t m_nodes = 1;
    std::set<std::uint32_t> m_databasesInUse;
};

} // namespace herdlock::ops
