#include "tests/support/memory_store.h"

namespace herdlock::test {

class MemoryStore::LockListener final : public Listener {
public:
    LockListener(MemoryStore& store, std::string_view lock) : m_store(store), m_lock(lock) {}

    Alarm arm() override {
        const std::scoped_lock lock(m_store.m_mutex);
        return {m_store.m_rings[m_lock].get_token(), true};
    }

private:
    MemoryStore& m_store;
    std::string m_lock;
};

template <class Act>
Result<std::invoke_result_t<Act>> MemoryStore::serve(Act act) {
    const std::scoped_lock lock(m_mutex);
    if (!m_reachable) {
        return failure(ErrorCode::Unreachable, "The store in memory did not answer in time.");
    }
    return act();
}

void MemoryStore::setReachable(bool reachable) {
    const std::scoped_lock lock(m_mutex);
    m_reachable = reachable;
}

Capabilities MemoryStore::capabilities() const {
    return m_isRedis ? Capabilities{.shortestLease = 1ms}
                     : Capabilities{.tick = 1s, .shortestLease = 3s, .keepsFlags = true};
}

Result<std::optional<Entry>> MemoryStore::read(std::string_view key) {
    return serve([&]() -> std::optional<Entry> {
        const Item* item = find(key);
        if (item == nullptr) {
            return std::nullopt;
        }
        return Entry{item->value, item->expiry ? Ttl(std::chrono::ceil<Millis>(*item->expiry - now())) : Ttl(),
                     m_isRedis ? std::nullopt : std::optional(item->cas)};
    });
}

Result<void> MemoryStore::set(std::string_view key, const Write& write) {
    return serve([&] { return put(key, write); }).map([](bool) {});
}

Result<bool> MemoryStore::add(std::string_view key, const Write& write) {
    return serve([&] { return find(key) == nullptr && put(key, write); });
}

Result<bool> MemoryStore::replaceIf(std::string_view key, const Revision& expected, const Write& write) {
    return serve([&] { return holds(key, expected) && put(key, write); });
}

Result<bool> MemoryStore::removeIf(std::string_view key, const Revision& expected) {
    return serve([&] { return holds(key, expected) && put(key, std::nullopt); });
}

Result<bool> MemoryStore::remove(std::string_view key) {
    return serve([&] { return find(key) != nullptr && put(key, std::nullopt); });
}

Result<OneStep> MemoryStore::publish(std::string_view lock, std::string_view token, std::string_view key,
                                     const Write& write) {
    if (!m_isRedis) {
        return OneStep::Unavailable;
    }
    return serve([&] {
        if (!holds(lock, {token})) {
            return OneStep::Fenced;
        }
        put(key, write);
        put(lock, std::nullopt);
        announce(lock);
        return OneStep::Stored;
    });
}

void MemoryStore::announce(std::string_view lock) {
    const std::scoped_lock guard(m_mutex);
    std::exchange(m_rings[std::string(lock)], {}).request_stop();
}

std::unique_ptr<Listener> MemoryStore::listen(std::string_view lock) {
    return m_isRedis ? std::make_unique<LockListener>(*this, lock) : nullptr;
}

Instant MemoryStore::now() const {
    return m_isRedis ? m_clock->now() : std::chrono::floor<std::chrono::seconds>(m_clock->now());
}

const MemoryStore::Item* MemoryStore::find(std::string_view key) {
    const auto found = m_items.find(key);
    return found != m_items.end() && found->second.expiry.value_or(Instant::max()) > now() ? &found->second
                                                                                           : nullptr;
}

bool MemoryStore::holds(std::string_view key, const Revision& expected) {
    const Item* item = find(key);
    return item != nullptr && (expected.cas ? expected.cas == item->cas : expected.bytes == item->value.bytes);
}

bool MemoryStore::put(std::string_view key, const std::optional<Write>& write) {
    if (!write) {
        m_items.erase(std::string(key));
        return true;
    }
    Item item{{write->value.bytes, m_isRedis ? 0 : write->value.flags}, std::nullopt, ++m_writes};
    if (const Ttl ttl = write->ttl) {
        item.expiry = now() + (m_isRedis ? *ttl : std::chrono::ceil<std::chrono::seconds>(*ttl));
    }
    m_items[std::string(key)] = std::move(item);
    return true;
}

} // namespace herdlock::test
