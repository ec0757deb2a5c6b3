#pragma once

#include "training/lab/relay_store.h"

#include <map>
#include <mutex>

namespace herdlock::test {

/// A real store, with a way to step in at one exact call. Calls are named like "add lock:hot".
class FaultyStore final : public ops::RelayStore {
public:
    using RelayStore::RelayStore;

    /// Runs `act` just before the next such call, as if the caller had paused there.
    void before(const std::string& call, std::function<void()> act) { plan(call, {.before = std::move(act)}); }
    /// The next such call reaches the server, but its reply does not come back.
    void loseReplyTo(const std::string& call) { plan(call, {.losesReply = true}); }
    /// The next such call does not reach the server.
    void drop(const std::string& call) { plan(call, {.dropped = true}); }

private:
    struct Fault {
        std::function<void()> before{};
        bool losesReply = false;
        bool dropped = false;
    };

    Fault plan(const std::string& call, Fault next) {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_faults[call], std::move(next));
    }

    bool relay(std::string_view verb, std::string_view key, const std::function<void()>& deliver) override {
        const Fault fault = plan(std::string(verb).append(" ").append(key), {});
        if (fault.before) {
            fault.before();
        }
        if (!fault.dropped) {
            deliver();
        }
        return !fault.dropped && !fault.losesReply;
    }

    std::mutex m_mutex;
    std::map<std::string, Fault> m_faults;
};

} // namespace herdlock::test
