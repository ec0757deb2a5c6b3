#pragma once

#include "herdlock/redis/server.h"

#include <thread>
#include <unordered_map>

namespace herdlock::redis {

/// The one connection on which all waiters of a client hear that locks have ended. Its thread starts with the
/// first waiter, and the connection is closed soon after the last. Thread-safe.
class Subscriber {
public:
    explicit Subscriber(Server& server) : m_server(server) {}

    /// Null for a while after subscribing has failed. Must not outlive the subscriber.
    std::unique_ptr<Listener> listen(const std::string& channel);

private:
    class ChannelListener;
    struct Channel {
        std::size_t listeners = 0;
        bool live = false;
        std::stop_source ring;
    };

    void run(const std::stop_token& stop);
    /// Returns when nobody listens any more.
    Result<void> serve(const std::stop_token& stop);
    void subscribeToNew(Connection& connection);
    /// False if no channel is left.
    bool unsubscribeFromIdle(Connection& connection);
    Result<void> takeMessages(Connection& connection);
    /// Tells all listeners that no message will come, and has their channels asked for again after `pause`.
    void startOver(Millis pause);
    void wake() const;
    /// True if `socket` has something to read.
    bool sleep(const Socket* socket, Millis longest) const;

    Server& m_server;
    Descriptor m_wakeUp;
    std::size_t m_tries = 0;

    std::mutex m_mutex;
    std::unordered_map<std::string, Channel> m_channels;
    std::vector<std::string> m_new;
    Instant m_nextTry;
    std::jthread m_thread;
};

} // namespace herdlock::redis
