#pragma once

#include "monitor/engine/cache_snapshot.h"

#include <QJsonObject>

namespace herdlock::ops {

/// A snapshot as monitoring systems and scripts want it.
class HealthReport {
public:
    HealthReport(std::shared_ptr<const CacheSnapshot> snapshot, const Url& url, Instant now);

    [[nodiscard]] const CacheSnapshot& snapshot() const { return *m_snapshot; }
    /// A notice leaves the cache well.
    [[nodiscard]] bool isWell() const;
    /// "ok", or the severity of the worst finding.
    [[nodiscard]] QString status() const;
    /// As Nagios defines it: 0 well, 1 warning, 2 critical, 3 unknown.
    [[nodiscard]] int pluginCode() const;
    /// What the sweep did not look at, in a sentence. Empty if there was no sweep.
    [[nodiscard]] QString omissionsText() const;
    /// How many keys expire within each of a few times. Empty without a forecast.
    [[nodiscard]] const std::vector<std::pair<Millis, std::size_t>>& expiring() const { return m_expiring; }
    [[nodiscard]] QJsonObject json() const;

private:
    std::shared_ptr<const CacheSnapshot> m_snapshot;
    QStringList m_omissions;
    std::vector<std::pair<Millis, std::size_t>> m_expiring;
};

} // namespace herdlock::ops
