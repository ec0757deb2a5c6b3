#include "herdlock/redis/watch_pin.h"

namespace herdlock::redis {

WatchPin::WatchPin(std::shared_ptr<Server> server, std::string_view key)
    : m_server(std::move(server)), m_name(m_server->fullName(key)) {}

Result<std::shared_ptr<Pin>> WatchPin::open(std::shared_ptr<Server> server, std::string_view key) {
    auto pin = std::make_shared<WatchPin>(std::move(server), key);
    return pin->watch().map([&](std::unique_ptr<Connection> connection) -> std::shared_ptr<Pin> {
        pin->m_watching = std::move(connection);
        return pin;
    });
}

Result<std::unique_ptr<Connection>> WatchPin::watch() {
    auto connection = m_server->pool.take(m_server->pool.nextDeadline());
    if (!connection) {
        return connection;
    }
    return (*connection)->call({"WATCH", m_name}).map([&](const Reply&) { return std::move(*connection); });
}

// Only EXEC tells whether a WATCH still holds, and it ends the WATCH. So a second connection starts
// watching first, and takes over without a gap.
Result<bool> WatchPin::intact() {
    const std::scoped_lock lock(m_mutex);
    auto previous = std::move(m_watching);
    if (!previous || !previous->socket().isQuiet()) {
        return false;
    }
    auto next = watch();
    if (!next) {
        return failure(next);
    }
    previous->socket().setDeadline((*next)->socket().deadline());
    previous->queue({"MULTI"});
    const auto held = previous->call({"EXEC"});
    if (!held) {
        return failure(held);
    }
    m_server->pool.give(std::move(previous));
    if (!held->isNil()) {
        m_watching = std::move(*next);
    }
    return m_watching != nullptr;
}

Result<bool> WatchPin::swap(const std::optional<Write>& write) {
    const std::scoped_lock lock(m_mutex);
    const auto connection = std::move(m_watching);
    if (!connection || !connection->socket().isQuiet()) {
        return false;
    }
    connection->socket().setDeadline(m_server->pool.nextDeadline());
    return connection->commit(m_name, write);
}

} // namespace herdlock::redis
