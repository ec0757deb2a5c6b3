#pragma once

#include "herdlock/memcached/lookups.h"
#include "herdlock/store/text.h"

namespace herdlock::memcached {

/// Every write gets a new CAS, so remembering it and its node is all the grip that is needed.
class CasPin final : public Pin {
public:
    CasPin(std::shared_ptr<NodePool> pool, std::string_view key) : m_pool(std::move(pool)), m_key(key) {}

    Result<void> grip(Search search) {
        return headsOf(*m_pool, {&m_key, 1}, 0, search).front().map([this](const std::optional<Head>& found) {
            m_pinned = found.value_or(Head());
        });
    }

    Result<bool> intact() override {
        return onItsNode([this](Link& link, const std::string& stored) {
            return link.get(stored, "c u", 0).map([this](const std::optional<Head>& item) {
                return item && cas() != 0 && item->stamp == cas();
            });
        });
    }

    Result<bool> swap(const std::optional<Write>& write) override {
        if (write && m_pinned.isOutOfStoresReach) {
            return failure(
                ErrorCode::Unsupported,
                quote(m_key) +
                    " can only be removed: it has a space in its name, or is on another node than the URL predicts.");
        }
        if (!m_pinned.stamp) {
            return false;
        }
        return onItsNode(
            [&](Link& link, const std::string& stored) { return link.swap(stored, cas(), write); });
    }

private:
    [[nodiscard]] std::uint64_t cas() const { return m_pinned.stamp.value_or(0); }

    Result<bool> onItsNode(const std::function<Result<bool>(Link&, const std::string& stored)>& use) {
        return m_pool->links(m_pinned.facts.node).with([&](Link& link) {
            return use(link, m_pool->url.prefix + m_key);
        });
    }

    std::shared_ptr<NodePool> m_pool;
    std::string m_key;
    Head m_pinned; ///< Without a stamp if the key was absent.
};

} // namespace herdlock::memcached
