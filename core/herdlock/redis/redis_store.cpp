#include "herdlock/redis/redis_store.h"

#include "herdlock/store/text.h"

namespace herdlock::redis {
namespace {

// pcall, because a lock of another type is simply not ours, and a user may be barred from channels.
constexpr std::string_view publishScript = R"(
if redis.pcall('GET', KEYS[1]) ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[2], ARGV[2], 'PX', ARGV[3])
redis.call('DEL', KEYS[1])
redis.pcall('PUBLISH', ARGV[4], '')
return 1)";

constexpr std::string_view commandIfScript = R"(
if redis.pcall('GET', KEYS[1]) ~= ARGV[1] then return 0 end
redis.call(ARGV[2], KEYS[1], unpack(ARGV, 3))
return 1)";

/// Redis hangs up on a longer argument instead of explaining.
Result<void> checkSize(const Write& write) {
    constexpr std::size_t largestValue = std::size_t{512} << 20U;
    if (write.value.bytes.size() > largestValue) {
        return failure(ErrorCode::TooBig, "The value is too big: " + std::to_string(write.value.bytes.size()) +
                                              " bytes, and Redis holds at most 512 MB.");
    }
    return {};
}

} // namespace

template <class Use>
auto RedisStore::writeTo(std::string_view name, Use use, Call call) {
    m_server->router.confirmPrimary();
    return m_server->withKey(name, use, call);
}

Result<std::optional<Entry>> RedisStore::read(std::string_view key) {
    const std::string name = m_server->fullName(key);
    return m_server->withKey(name, [&](Connection& connection) -> Result<std::optional<Entry>> {
        connection.queue({"GET", name});
        connection.queue({"PTTL", name});
        const auto replies = connection.flush();
        if (!replies) {
            return failure(replies);
        }
        if (const Reply& refusal = connection.lastError(); refusal.isError()) {
            return failure(refusal.checked());
        }
        if (replies->front().isNil()) {
            return std::nullopt;
        }
        return Entry{.value = std::string(replies->front().text()), .ttl = replies->back().ttl()};
    });
}

Result<std::optional<Value>> RedisStore::peek(std::string_view key) {
    const std::string name = m_server->fullName(key);
    return m_server->call(name, {"GET", name}).map([](const Reply& found) {
        return found.isNil() ? std::nullopt : std::optional<Value>(std::string(found.text()));
    });
}

Result<void> RedisStore::set(std::string_view key, const Write& write) {
    const std::string name = m_server->fullName(key);
    return checkSize(write).and_then([&] {
        return writeTo(name, [&](Connection& connection) {
            connection.queueWrite(name, write);
            return connection.flush()
                .and_then([](const std::vector<Reply>& replies) { return replies.front().checked(); })
                .map([](const Reply&) {});
        });
    });
}

Result<bool> RedisStore::add(std::string_view key, const Write& write) {
    const std::string name = m_server->fullName(key);
    return checkSize(write).and_then([&] {
        return writeTo(name, [&](Connection& connection) {
            const std::string& bytes = write.value.bytes;
            const auto reply =
                write.ttl
                    ? connection.call({"SET", name, bytes, "NX", "PX", std::to_string(write.ttl->count())})
                    : connection.call({"SET", name, bytes, "NX"});
            return reply.map([](const Reply& stored) { return !stored.isNil(); });
        });
    });
}

Result<bool> RedisStore::replaceIf(std::string_view key, const Revision& expected, const Write& write) {
    if (write.ttl && write.value.bytes == expected.bytes) {
        const std::string name = m_server->fullName(key);
        if (const auto renewed = runScript(name, {"EVAL", commandIfScript, "1", name, expected.bytes, "PEXPIRE",
                                                  std::to_string(write.ttl->count())})) {
            return *renewed;
        }
    }
    auto swapped = checkSize(write).and_then([&] { return swapIf(key, expected, write); });
    // A script sends the old value along, so it serves only where there are no transactions: behind a proxy.
    if (!swapped && swapped.error().code == ErrorCode::Forbidden) {
        const std::string name = m_server->fullName(key);
        const std::string& bytes = write.value.bytes;
        return (write.ttl ? runScript(name, {"EVAL", commandIfScript, "1", name, expected.bytes, "SET", bytes,
                                             "PX", std::to_string(write.ttl->count())})
                          : runScript(name, {"EVAL", commandIfScript, "1", name, expected.bytes, "SET", bytes}))
            .value_or(swapped);
    }
    return swapped;
}

Result<bool> RedisStore::removeIf(std::string_view key, const Revision& expected) {
    const std::string name = m_server->fullName(key);
    const auto removed = runScript(name, {"EVAL", commandIfScript, "1", name, expected.bytes, "DEL"});
    return removed ? *removed : swapIf(key, expected, std::nullopt);
}

std::optional<Result<bool>> RedisStore::runScript(std::string_view name, Command eval) {
    if (m_scriptsForbidden) {
        return std::nullopt;
    }
    const auto reply =
        writeTo(name, [&](Connection& connection) { return connection.call(eval); }, Call::Insistent);
    if (!reply &&
        (reply.error().code == ErrorCode::Forbidden || reply.error().code == ErrorCode::Unsupported)) {
        // A key that is out of bounds says nothing of the next.
        m_scriptsForbidden = reply.error().code == ErrorCode::Forbidden &&
                             lowerCase(reply.error().message).find("'eval'") != std::string::npos;
        return std::nullopt;
    }
    return reply.map([](const Reply& done) { return done.integer() == 1; });
}

// Serves where scripts are forbidden. Unlike them, it fails on a Redis that is out of memory, even to delete.
Result<bool> RedisStore::swapIf(std::string_view key, const Revision& expected,
                                const std::optional<Write>& write) {
    // The layout tells of a proxy, which would hang up on WATCH.
    if (const auto layout = m_server->router.layout(); !layout) {
        return failure(layout);
    }
    const std::string name = m_server->fullName(key);
    return writeTo(
        name,
        [&](Connection& connection) -> Result<bool> {
            // A write of the same bytes, such as a renewal, aborts the transaction without being a change.
            for (;;) {
                connection.queue({"WATCH", name});
                const auto found = connection.call({"GET", name});
                if (!found) {
                    connection.socket().close();
                    return found.error().code == ErrorCode::WrongType ? Result<bool>(false) : failure(found);
                }
                if (found->isNil() || found->text() != expected.bytes) {
                    if (!connection.call({"UNWATCH"})) {
                        connection.socket().close();
                    }
                    return false;
                }
                if (auto committed = connection.commit([&](Connection& own) { own.queueWrite(name, write); });
                    !committed || *committed) {
                    return committed;
                }
            }
        },
        Call::Insistent);
}

Result<bool> RedisStore::remove(std::string_view key) {
    const std::string name = m_server->fullName(key);
    return writeTo(
        name,
        [&](Connection& connection) {
            return connection.call({"DEL", name}).map([](const Reply& removed) {
                return removed.integer() == 1;
            });
        },
        Call::Insistent);
}

Result<OneStep> RedisStore::publish(std::string_view lock, std::string_view token, std::string_view key,
                                    const Write& write) {
    if (const auto fits = checkSize(write); !fits || !write.ttl) {
        return fits.map([] { return OneStep::Unavailable; });
    }
    // Elsewhere the two keys may be on different servers, and a proxy would store both on the lock's.
    const auto layout = m_server->router.layout();
    const std::string name = m_server->fullName(lock);
    const auto areTogether = [&](Shape shape) {
        return shape == Shape::Cluster ? slotOf(name) == slotOf(m_server->fullName(key))
                                       : shape == Shape::Single;
    };
    if (!layout || !areTogether((*layout)->shape)) {
        return layout.map([](const auto&) { return OneStep::Unavailable; });
    }
    const auto stored =
        runScript(name, {"EVAL", publishScript, "2", name, m_server->fullName(key), token, write.value.bytes,
                         std::to_string(write.ttl->count()), channelOf(lock)});
    if (!stored) {
        return OneStep::Unavailable;
    }
    return stored->map([](bool done) { return done ? OneStep::Stored : OneStep::Fenced; });
}

void RedisStore::announce(std::string_view lock) {
    // A cluster passes a message on to all its nodes.
    std::ignore = m_server->call(m_server->fullName(lock), {"PUBLISH", channelOf(lock), ""});
}

} // namespace herdlock::redis
