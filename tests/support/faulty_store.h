#pragma once

#include "herdlock/store/store.h"

#include <functional>
#include <map>
#include <memory>

namespace herdlock::test {

/// A real store, with a way to step in at one exact call. Calls are named like "add lock:hot".
/// Set it up before other threads use it.
class FaultyStore final : public Store {
public:
    explicit FaultyStore(std::shared_ptr<Store> real) : m_real(std::move(real)) {}

    /// Runs `act` just before the next such call, as if the caller had paused there.
    void before(const std::string& call, std::function<void()> act) { m_faults[call].before = std::move(act); }
    /// The next such call reaches the server, but its reply does not come back.
    void loseReplyTo(const std::string& call) { m_faults[call].losesReply = true; }
    /// The next such call does not reach the server.
    void drop(const std::string& call) { m_faults[call].dropped = true; }

    [[nodiscard]] Capabilities capabilities() const override { return m_real->capabilities(); }
    [[nodiscard]] Result<void> checkKey(std::string_view key) const override { return m_real->checkKey(key); }
    Result<std::optional<Entry>> read(std::string_view key) override {
        return pass("read ", key, [&] { return m_real->read(key); });
    }
    Result<void> set(std::string_view key, const Write& write) override {
        return pass("set ", key, [&] { return m_real->set(key, write); });
    }
    Result<bool> add(std::string_view key, const Write& write) override {
        return pass("add ", key, [&] { return m_real->add(key, write); });
    }
    Result<bool> replaceIf(std::string_view key, const Revision& expected, const Write& write) override {
        return pass("replaceIf ", key, [&] { return m_real->replaceIf(key, expected, write); });
    }
    Result<bool> removeIf(std::string_view key, const Revision& expected) override {
        return pass("removeIf ", key, [&] { return m_real->removeIf(key, expected); });
    }
    Result<bool> remove(std::string_view key) override {
        return pass("remove ", key, [&] { return m_real->remove(key); });
    }
    Result<OneStep> publish(std::string_view lock, std::string_view token, std::string_view key,
                            const Write& write) override {
        return pass("publish ", key, [&] { return m_real->publish(lock, token, key, write); });
    }
    void announce(std::string_view lock) override { m_real->announce(lock); }
    std::unique_ptr<Listener> listen(std::string_view lock) override { return m_real->listen(lock); }

private:
    struct Fault {
        std::function<void()> before;
        bool losesReply = false;
        bool dropped = false;
    };

    template <class Call>
    std::invoke_result_t<Call> pass(std::string verb, std::string_view key, Call call) {
        const auto found = m_faults.find(verb.append(key));
        const Fault fault = found == m_faults.end() ? Fault() : std::exchange(found->second, {});
        const auto outage = failure(ErrorCode::Unreachable, "The test cut the connection.");
        if (fault.before) {
            fault.before();
        }
        if (fault.dropped) {
            return outage;
        }
        auto result = call();
        return fault.losesReply ? outage : result;
    }

    std::shared_ptr<Store> m_real;
    std::map<std::string, Fault> m_faults;
};

} // namespace herdlock::test
