#pragma once

#include "herdlock/memcached/node_pool.h"

namespace herdlock::memcached {

/// Every write gets a new CAS, so remembering it is all the grip that is needed.
class CasPin final : public Pin {
public:
    CasPin(std::shared_ptr<NodePool> pool, std::string_view key) : m_pool(std::move(pool)), m_key(key) {}

    Result<void> grip() {
        return currentCas().map([this](std::uint64_t cas) { m_cas = cas; });
    }

    Result<bool> intact() override {
        return currentCas().map([this](std::uint64_t cas) { return cas != 0 && cas == m_cas; });
    }

    Result<bool> swap(const std::optional<Write>& write) override {
        return m_pool->withKey(
            m_key, [&](Link& link, const std::string& stored) { return link.swap(stored, m_cas, write); });
    }

private:
    Result<std::uint64_t> currentCas() {
        return m_pool->withKey(m_key, [](Link& link, const std::string& stored) {
            return link.get(stored, "c u", 0).map([](const std::optional<Head>& item) {
                return item ? item->stamp.value_or(0) : 0;
            });
        });
    }

    std::shared_ptr<NodePool> m_pool;
    std::string m_key;
    std::uint64_t m_cas = 0;
};

} // namespace herdlock::memcached
