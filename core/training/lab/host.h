#pragma once

#include "herdlock/store/clock.h"
#include "training/lab/relay_store.h"

#include <atomic>
#include <mutex>

namespace herdlock::ops::lab {

/// One application server's line to the cache, and the two things that can befall that server. Thread-safe.
class Host final : public RelayStore {
public:
    /// `over` ends every stall.
    Host(std::size_t client, std::shared_ptr<Store> cache, Clock& clock, std::stop_token over)
        : RelayStore(std::move(cache)), number(client), m_clock(clock), m_over(std::move(over)) {}

    /// Until it is restarted nothing of it reaches the cache, not even the release of its lock.
    void kill(Instant restart);
    /// Its calls hang, its renewals too, and then go on as if nothing had happened.
    void stall(Instant until) { m_stalledUntil = until; }

    /// A request that is killed does not come back to life, however late its thread gets to notice.
    void beginRequest() { m_request = Request::Running; }
    void endRequest() { m_request = Request::None; }

    [[nodiscard]] bool isDead() const {
        return m_request == Request::Killed || m_clock.now() < m_deadUntil.load();
    }
    [[nodiscard]] Instant backAt() const { return std::max(m_deadUntil.load(), m_stalledUntil.load()); }
    /// Fires when it is next killed.
    [[nodiscard]] std::stop_token death() const;
    void sitOutStall() const;

    const std::size_t number;
    std::atomic<int> rebuilding = 0; ///< Now.
    std::atomic<int> rebuilds = 0;   ///< So far.

protected:
    bool relay(std::string_view verb, std::string_view key, const std::function<void()>& deliver) override;

private:
    enum class Request : std::uint8_t { None, Running, Killed };

    Clock& m_clock;
    std::stop_token m_over;
    std::atomic<Request> m_request = Request::None;
    std::atomic<Instant> m_deadUntil{};
    std::atomic<Instant> m_stalledUntil{};
    mutable std::mutex m_mutex;
    std::stop_source m_death;
};

} // namespace herdlock::ops::lab
