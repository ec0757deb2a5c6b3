#pragma once

#include "herdlock/memcached/node_pool.h"

namespace herdlock::memcached {

class MemcachedStore final : public Store {
public:
    explicit MemcachedStore(std::shared_ptr<NodePool> pool) : m_pool(std::move(pool)) {}

    /// memcached's clock ticks in seconds, so N seconds last between N-1 and N.
    [[nodiscard]] Capabilities capabilities() const override {
        return {.tick = 1s, .shortestLease = 3s, .keepsFlags = true};
    }
    [[nodiscard]] Result<void> checkKey(std::string_view key) const override;

    Result<std::optional<Entry>> read(std::string_view key) override;
    Result<void> set(std::string_view key, const Write& write) override;
    Result<bool> add(std::string_view key, const Write& write) override;
    Result<bool> replaceIf(std::string_view key, const Revision& expected, const Write& write) override;
    Result<bool> removeIf(std::string_view key, const Revision& expected) override;
    Result<bool> remove(std::string_view key) override;
    Result<OneStep> publish(std::string_view /*lock*/, std::string_view /*token*/, std::string_view /*key*/,
                            const Write& /*write*/) override {
        return OneStep::Unavailable;
    }

private:
    Result<bool> swapIf(std::string_view key, const Revision& expected, const std::optional<Write>& write);

    std::shared_ptr<NodePool> m_pool;
};

} // namespace herdlock::memcached
