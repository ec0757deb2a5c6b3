#pragma once

#include "herdlock/store/duration.h"
#include "herdlock/store/error.h"
#include "herdlock/store/value.h"

#include <memory>
#include <optional>
#include <stop_token>
#include <string_view>

namespace herdlock {

/// Time left to live. Nothing means no expiry.
using Ttl = std::optional<Millis>;

struct Capabilities {
    Millis tick{}; ///< How much earlier than its TTL says an item may expire.
    Millis shortestLease{};
    bool keepsFlags = false;
    bool peekIsCheaper = false; ///< Than read().
};

/// What a conditional write expects to find: this very write if `cas` is known, otherwise these bytes.
struct Revision {
    std::string_view bytes{};
    std::optional<std::uint64_t> cas{};
};

struct Entry {
    Value value{};
    Ttl ttl{};
    std::optional<std::uint64_t> cas{};

    /// Valid while this entry lives.
    [[nodiscard]] Revision revision() const { return {value.bytes, cas}; }
};

struct Write {
    const Value& value;
    Ttl ttl;
};

enum class OneStep { Stored, Fenced, Unavailable };

/// Hears what is announced about one lock. Use it from one thread, while its store lives.
class Listener {
public:
    struct Alarm {
        std::stop_token ring{}; ///< Fires on the next announcement, and when `live` changes.
        bool live = false;      ///< Announcements from now on will be heard.
    };

    virtual ~Listener() = default;
    virtual Alarm arm() = 0;
};

/// The few atomic operations that the protocol is built from.
///
/// Thread-safe. Every call ends within the connection's timeout, and finding a key's node within another. Keys
/// are bytes, without the connection's prefix. A conditional call answers false when its condition did not
/// hold; an outage is always an error. Nothing is retried behind the caller's back, because a lost reply
/// matters to the protocol.
class Store {
public:
    virtual ~Store() = default;

    [[nodiscard]] virtual Capabilities capabilities() const = 0;
    /// Says why the server cannot hold this key, without asking it.
    [[nodiscard]] virtual Result<void> checkKey(std::string_view key) const = 0;

    /// The value and its TTL in one round trip; nothing on a miss.
    virtual Result<std::optional<Entry>> read(std::string_view key) = 0;
    /// The value alone, for a server on which that is cheaper.
    virtual Result<std::optional<Value>> peek(std::string_view key) {
        return read(key).map([](std::optional<Entry> entry) {
            return entry ? std::optional(std::move(entry->value)) : std::nullopt;
        });
    }

    virtual Result<void> set(std::string_view key, const Write& write) = 0;
    /// Writes only if the key is absent.
    virtual Result<bool> add(std::string_view key, const Write& write) = 0;
    virtual Result<bool> replaceIf(std::string_view key, const Revision& expected, const Write& write) = 0;
    virtual Result<bool> removeIf(std::string_view key, const Revision& expected) = 0;
    /// False if there was nothing to remove.
    virtual Result<bool> remove(std::string_view key) = 0;

    /// If the lock holds `token`: writes `key`, removes `lock` and announces it. Atomic, or Unavailable.
    virtual Result<OneStep> publish(std::string_view lock, std::string_view token, std::string_view key,
                                    const Write& write) = 0;

    /// Tells listeners that the lock has ended, if the server can. The message may get lost.
    virtual void announce(std::string_view /*lock*/) {}
    /// Null where no announcement will come.
    virtual std::unique_ptr<Listener> listen(std::string_view /*lock*/) { return nullptr; }
};

} // namespace herdlock
