#include "herdlock/redis/watch_pin.h"

namespace herdlock::redis {
namespace {

// Gives a digest of a key of any type, and removes the key if that is the digest that it was given.
constexpr std::string_view removeIfSameScript = R"(
local key = KEYS[1]
local digest = redis.sha1hex(cjson.encode(
    {redis.pcall('GET', key), redis.pcall('HSCAN', key, 0), redis.pcall('ZRANGE', key, 0, -1)}))
if digest == ARGV[1] then redis.call('DEL', key) end
return digest)";

} // namespace

WatchPin::WatchPin(std::shared_ptr<Server> server, std::string_view key)
    : m_server(std::move(server)), m_name(m_server->fullName(key)) {}

WatchPin::~WatchPin() {
    if (m_watch) {
        std::ignore = m_watch->end();
    }
}

Result<std::shared_ptr<Pin>> WatchPin::open(std::shared_ptr<Server> server, std::string_view key) {
    auto pin = std::make_shared<WatchPin>(std::move(server), key);
    return pin->newWatch().map([&](std::unique_ptr<KeyWatch> watch) -> std::shared_ptr<Pin> {
        pin->m_watch = std::move(watch);
        return pin;
    });
}

Result<bool> WatchPin::intact() {
    const std::scoped_lock lock(m_mutex);
    return renewWatch();
}

// Asking ends a WATCH. So a second one starts first, and takes over without a gap.
Result<bool> WatchPin::renewWatch() {
    const auto previous = std::move(m_watch);
    if (!previous || !previous->isConnected()) {
        return false;
    }
    return newWatch().and_then([&](std::unique_ptr<KeyWatch> next) {
        auto held = next->node() == previous->node() ? previous->end() : false;
        if (held == true) {
            m_watch = std::move(next);
        } else if (held) {
            std::ignore = next->end();
        }
        return held;
    });
}

Result<bool> WatchPin::swap(const std::optional<Write>& write) {
    const std::scoped_lock lock(m_mutex);
    m_server->router.confirmPrimary();
    if (!m_watch || !m_watch->isConnected() ||
        (m_server->url.hasSentinels() && m_server->router.ownerOf(m_name) != m_watch->node())) {
        m_watch.reset();
        return false;
    }
    if (!write) {
        return remove();
    }
    return std::exchange(m_watch, nullptr)->commit([&](Connection& connection) {
        connection.queueWrite(m_name, write);
    });
}

// A Redis that is out of memory refuses any transaction, and that ends its WATCH unanswered. Hence the spare.
Result<bool> WatchPin::remove() {
    const auto spare = newWatch();
    auto removed = spare.and_then([this](const auto&) { return renewWatch(); });
    if (const auto watch = std::move(m_watch); removed == true) {
        removed = watch->commit([this](Connection& connection) { connection.queueWrite(m_name, {}); });
        if (watch->wasOutOfMemory()) {
            return removeByScript(**spare);
        }
    }
    if (removed) {
        std::ignore = (*spare)->end();
    }
    return removed;
}

// The WATCH ends one round trip before the removal. A server that is out of memory lets nobody take a lock
// meanwhile, and should memory come free just then, a successor with another value is still safe.
Result<bool> WatchPin::removeByScript(KeyWatch& spare) {
    const auto run = [this](std::string_view digest) {
        return m_server->call(m_name, {"EVAL", removeIfSameScript, "1", m_name, digest}, Call::Insistent)
            .map([](const Reply& found) { return std::string(found.text()); });
    };
    const auto digest = run({}).map_error([](const Error& error) {
        return Error{error.code,
                     "Redis is out of memory, so only a script can remove the key. " + error.message};
    });
    return digest.and_then([&](const std::string& watched) {
        return spare.end().and_then([&](bool held) {
            return held ? run(watched).map([&](const std::string& found) { return found == watched; }) : false;
        });
    });
}

} // namespace herdlock::redis
