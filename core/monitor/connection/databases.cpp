#include "monitor/connection/databases.h"

#include "monitor/connection/read_only_store.h"

namespace herdlock::ops {

Databases::Databases(Backend connected, const Profile& profile)
    : m_readOnly(profile.readOnly),
      m_number(profile.url.database),
      m_connected(guarded(std::move(connected))) {}

const Backend& Databases::at(std::optional<std::uint32_t> number) {
    if (!number) {
        return m_connected;
    }
    const std::scoped_lock lock(m_mutex);
    const auto known = m_others.find(*number);
    return known != m_others.end()
               ? known->second
               : m_others.emplace(*number, guarded(m_connected.inDatabase(*number))).first->second;
}

std::optional<std::uint32_t> Databases::across(std::uint32_t here, std::uint32_t there) const {
    return m_connected.inDatabase && here == m_number ? std::optional(there) : std::nullopt;
}

Backend Databases::guarded(Backend backend) const {
    if (m_readOnly) {
        backend.store = std::make_shared<ReadOnlyStore>(backend.store);
    }
    return backend;
}

} // namespace herdlock::ops
