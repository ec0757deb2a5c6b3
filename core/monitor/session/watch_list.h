#pragma once

#include "base/files/database.h"

#include <set>
#include <vector>

namespace herdlock::ops {

/// The keys of one server that the operator wants watched, kept between runs. Safe to use from several threads
/// and processes.
class WatchList {
public:
    /// Each costs a few commands a second.
    static constexpr std::size_t mostKeys = 100;

    WatchList(const QString& path, QString cacheId);

    /// In the order of their names.
    [[nodiscard]] Result<std::vector<std::string>> keys() const;
    /// Of this cache's server, those in which any key is watched.
    [[nodiscard]] Result<std::set<std::uint32_t>> databases() const;
    [[nodiscard]] Result<void> add(const std::string& key) const;
    [[nodiscard]] Result<void> remove(const std::string& key) const;

private:
    Database m_database;
    QString m_cacheId;
};

} // namespace herdlock::ops
