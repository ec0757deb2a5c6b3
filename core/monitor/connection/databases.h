#pragma once

#include "catalog/profiles/profile.h"
#include "herdlock/backend.h"

#include <map>
#include <mutex>

namespace herdlock::ops {

/// The database that a connection names, and those in which a convention keeps its locks or values.
/// On a read-only profile their stores refuse every write. Thread-safe.
class Databases {
public:
    Databases(Backend connected, const Profile& profile);

    /// Nothing means the connection's own. Contacts no server.
    const Backend& at(std::optional<std::uint32_t> number = std::nullopt);
    /// `there`, if the connection is to the database `here` of a server that has several.
    [[nodiscard]] std::optional<std::uint32_t> across(std::uint32_t here, std::uint32_t there) const;

private:
    [[nodiscard]] Backend guarded(Backend backend) const;

    bool m_readOnly;
    std::uint32_t m_number;
    Backend m_connected;
    std::mutex m_mutex;
    std::map<std::uint32_t, Backend> m_others;
};

} // namespace herdlock::ops
