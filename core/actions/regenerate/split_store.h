#pragma once

#include "herdlock/store/store.h"

namespace herdlock::ops {

/// One lock in one database, and all else in another.
class SplitStore final : public Store {
public:
    SplitStore(std::string lock, std::shared_ptr<Store> locks, std::shared_ptr<Store> values)
        : m_lock(std::move(lock)), m_locks(std::move(locks)), m_values(std::move(values)) {}

    [[nodiscard]] Capabilities capabilities() const override { return m_values->capabilities(); }
    [[nodiscard]] Result<void> checkKey(std::string_view key) const override { return of(key).checkKey(key); }
    Result<std::optional<Entry>> read(std::string_view key) override { return of(key).read(key); }
    Result<void> set(std::string_view key, const Write& write) override { return of(key).set(key, write); }
    Result<bool> add(std::string_view key, const Write& write) override { return of(key).add(key, write); }
    Result<bool> replaceIf(std::string_view key, const Revision& expected, const Write& write) override {
        return of(key).replaceIf(key, expected, write);
    }
    Result<bool> removeIf(std::string_view key, const Revision& expected) override {
        return of(key).removeIf(key, expected);
    }
    Result<bool> remove(std::string_view key) override { return of(key).remove(key); }
    /// The holder then publishes in steps, as it does on memcached.
    Result<OneStep> publish(std::string_view, std::string_view, std::string_view, const Write&) override {
        return OneStep::Unavailable;
    }
    void announce(std::string_view lock) override { m_locks->announce(lock); }

private:
    [[nodiscard]] Store& of(std::string_view key) const { return key == m_lock ? *m_locks : *m_values; }

    std::string m_lock;
    std::shared_ptr<Store> m_locks;
    std::shared_ptr<Store> m_values;
};

} // namespace herdlock::ops
