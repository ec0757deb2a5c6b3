#pragma once

#include "herdlock/store/clock.h"
#include "herdlock/store/store.h"
#include "herdlock/store/url.h"

#include <map>
#include <mutex>

namespace herdlock::test {

/// The simulation's server. As Redis it publishes in one step and carries announcements; as memcached it has
/// CAS, flags, and a clock that ticks in seconds. The contract suite holds it to the real ones.
class MemoryStore final : public Store {
public:
    MemoryStore(ServerKind kind, std::shared_ptr<Clock> clock)
        : m_isRedis(kind == ServerKind::Redis), m_clock(std::move(clock)) {}

    void setReachable(bool reachable);

    [[nodiscard]] Capabilities capabilities() const override;
    [[nodiscard]] Result<void> checkKey(std::string_view /*key*/) const override { return {}; }
    Result<std::optional<Entry>> read(std::string_view key) override;
    Result<void> set(std::string_view key, const Write& write) override;
    Result<bool> add(std::string_view key, const Write& write) override;
    Result<bool> replaceIf(std::string_view key, const Revision& expected, const Write& write) override;
    Result<bool> removeIf(std::string_view key, const Revision& expected) override;
    Result<bool> remove(std::string_view key) override;
    Result<OneStep> publish(std::string_view lock, std::string_view token, std::string_view key,
                            const Write& write) override;
    void announce(std::string_view lock) override;
    std::unique_ptr<Listener> listen(std::string_view lock) override;

private:
    class LockListener;
    struct Item {
        Value value;
        std::optional<Instant> expiry;
        std::uint64_t cas;
    };

    /// Runs `act` atomically, if the store is reachable.
    template <class Act>
    Result<std::invoke_result_t<Act>> serve(Act act);
    [[nodiscard]] Instant now() const;
    const Item* find(std::string_view key);
    bool holds(std::string_view key, const Revision& expected);
    /// Gives true, to follow the condition of a write.
    bool put(std::string_view key, const std::optional<Write>& write);

    const bool m_isRedis;
    const std::shared_ptr<Clock> m_clock;
    std::recursive_mutex m_mutex;
    bool m_reachable = true;
    std::uint64_t m_writes = 0;
    std::map<std::string, Item, std::less<>> m_items;
    std::map<std::string, std::stop_source> m_rings;
};

} // namespace herdlock::test
