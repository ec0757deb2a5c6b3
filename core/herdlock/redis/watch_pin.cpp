#include "herdlock/redis/watch_pin.h"

namespace herdlock::redis {

WatchPin::WatchPin(std::shared_ptr<Server> server, std::string_view key)
    : m_server(std::move(server)), m_name(m_server->fullName(key)) {}

Result<std::shared_ptr<Pin>> WatchPin::open(std::shared_ptr<Server> server, std::string_view key) {
    auto pin = std::make_shared<WatchPin>(std::move(server), key);
    return pin->watch().map([&](auto watching) -> std::shared_ptr<Pin> {
        std::tie(pin->m_route, pin->m_watching) = std::move(watching);
        return pin;
    });
}

Result<std::pair<Route, std::unique_ptr<Connection>>> WatchPin::watch() {
    // The layout tells of a proxy, which would hang up on WATCH.
    return m_server->router.layout().and_then([this](const auto&) {
        return m_server->takeFor(m_name,
                                 [this](Connection& connection) { return connection.call({"WATCH", m_name}); });
    });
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
    if (next->first.node != m_route.node) {
        return false;
    }
    previous->socket().setDeadline(m_server->nextDeadline());
    previous->queue({"MULTI"});
    const auto held = previous->call({"EXEC"});
    if (!held) {
        return failure(held);
    }
    m_route.node->pool.give(std::move(previous));
    if (!held->isNil()) {
        std::tie(m_route, m_watching) = std::move(*next);
    }
    return m_watching != nullptr;
}

Result<bool> WatchPin::swap(const std::optional<Write>& write) {
    const std::scoped_lock lock(m_mutex);
    const auto connection = std::move(m_watching);
    if (!connection || !connection->socket().isQuiet()) {
        return false;
    }
    m_server->router.confirmPrimary();
    if (m_server->url.hasSentinels() && m_server->router.ownerOf(m_name) != m_route.node) {
        return false;
    }
    connection->socket().setDeadline(m_server->nextDeadline());
    connection->setAsking(m_route.isAsking);
    auto swapped = connection->commit(m_name, write);
    return !swapped && Redirect::in(connection->lastComplaint()) ? false : swapped;
}

} // namespace herdlock::redis
