#pragma once

#include "herdlock/store/store.h"

#include <functional>

namespace herdlock::ops {

/// Passes each call on to another store, by way of relay(), which can delay or cut it.
class RelayStore : public Store {
public:
    explicit RelayStore(std::shared_ptr<Store> real) : m_real(std::move(real)) {}

    [[nodiscard]] Capabilities capabilities() const override { return m_real->capabilities(); }
    [[nodiscard]] Result<void> checkKey(std::string_view key) const override { return m_real->checkKey(key); }
    Result<std::optional<Entry>> read(std::string_view key) override {
        return pass("read", key, [&] { return m_real->read(key); });
    }
    Result<void> set(std::string_view key, const Write& write) override {
        return pass("set", key, [&] { return m_real->set(key, write); });
    }
    Result<bool> add(std::string_view key, const Write& write) override {
        return pass("add", key, [&] { return m_real->add(key, write); });
    }
    Result<bool> replaceIf(std::string_view key, const Revision& expected, const Write& write) override {
        return pass("replaceIf", key, [&] { return m_real->replaceIf(key, expected, write); });
    }
    Result<bool> removeIf(std::string_view key, const Revision& expected) override {
        return pass("removeIf", key, [&] { return m_real->removeIf(key, expected); });
    }
    Result<bool> remove(std::string_view key) override {
        return pass("remove", key, [&] { return m_real->remove(key); });
    }
    Result<OneStep> publish(std::string_view lock, std::string_view token, std::string_view key,
                            const Write& write) override {
        return pass("publish", key, [&] { return m_real->publish(lock, token, key, write); });
    }
    void announce(std::string_view lock) override {
        relay("announce", lock, [&] { m_real->announce(lock); });
    }
    std::unique_ptr<Listener> listen(std::string_view lock) override { return m_real->listen(lock); }

protected:
    /// Calls `deliver` if the request is to reach the server. False if no reply is to come back.
    virtual bool relay(std::string_view /*verb*/, std::string_view /*key*/,
                       const std::function<void()>& deliver) {
        deliver();
        return true;
    }

private:
    template <class Call>
    std::invoke_result_t<Call> pass(std::string_view verb, std::string_view key, Call call) {
        const auto cut = herdlock::failure(ErrorCode::Unreachable, "The connection was cut.");
        std::invoke_result_t<Call> result = cut;
        return relay(verb, key, [&] { result = call(); }) ? result : cut;
    }

    std::shared_ptr<Store> m_real;
};

} // namespace herdlock::ops
