#include "herdlock/memcached/memcached_store.h"

namespace herdlock::memcached {

Result<void> MemcachedStore::checkKey(std::string_view key) const {
    return m_pool->place(key).map([](const PlacedKey&) {});
}

Result<std::optional<Entry>> MemcachedStore::read(std::string_view key) {
    return m_pool->withKey(key, [](Link& link, const std::string& stored) {
        return link.get(stored, "v t f c", SIZE_MAX).map([](std::optional<Head> item) -> std::optional<Entry> {
            if (!item) {
                return std::nullopt;
            }
            return Entry{.value = std::move(item->value), .ttl = item->facts.ttl, .cas = item->stamp};
        });
    });
}

Result<void> MemcachedStore::set(std::string_view key, const Write& write) {
    return m_pool->withKey(key, [&](Link& link, const std::string& stored) { return link.set(stored, write); });
}

Result<bool> MemcachedStore::add(std::string_view key, const Write& write) {
    return m_pool->withKey(key, [&](Link& link, const std::string& stored) { return link.add(stored, write); });
}

Result<bool> MemcachedStore::replaceIf(std::string_view key, const Revision& expected, const Write& write) {
    return swapIf(key, expected, write);
}

Result<bool> MemcachedStore::removeIf(std::string_view key, const Revision& expected) {
    return swapIf(key, expected, std::nullopt);
}

Result<bool> MemcachedStore::swapIf(std::string_view key, const Revision& expected,
                                    const std::optional<Write>& write) {
    return m_pool->withKey(
        key,
        [&](Link& link, const std::string& stored) -> Result<bool> {
            if (expected.cas) {
                return link.swap(stored, *expected.cas, write);
            }
            // A write of the same bytes, such as a renewal, moves the CAS without being a change.
            for (;;) {
                const auto found = link.get(stored, "v c", expected.bytes.size());
                if (!found) {
                    return failure(found);
                }
                const auto& item = *found;
                if (!item || !item->whole || item->value.bytes != expected.bytes) {
                    return false;
                }
                if (item->stamp == 0U) {
                    return link.withoutCas();
                }
                if (auto swapped = link.swap(stored, item->stamp.value_or(0), write); !swapped || *swapped) {
                    return swapped;
                }
            }
        },
        Call::Insistent);
}

Result<bool> MemcachedStore::remove(std::string_view key) {
    return m_pool->withKey(
        key, [](Link& link, const std::string& stored) { return link.remove(stored); }, Call::Insistent);
}

} // namespace herdlock::memcached
