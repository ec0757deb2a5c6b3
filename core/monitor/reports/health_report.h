#pragma once

#include "monitor/engine/cache_snapshot.h"

#include <QJsonObject>

namespace herdlock::ops {

/// As Nagios defines it: 0 well, 1 warning, 2 critical, 3 unknown.
int pluginCodeOf(std::optional<Finding::Severity> severity);

/// A snapshot as monitoring systems and scripts want it.
class HealthReport {
public:
    HealthReport(std::shared_ptr<const CacheSnapshot> snapshot, Instant now);

    [[nodiscard]] const CacheSnapshot& snapshot() const { return *m_snapshot; }
    [[nodiscard]] bool isWell() const { return !m_snapshot->severity(); }
    /// The sentence of the worst finding, or that it is well.
    [[nodiscard]] QString headline() const;
    /// "ok", or the severity of the worst finding.
    [[nodiscard]] QString status() const;
    [[nodiscard]] int pluginCode() const;
    /// What the sweep did not look at, in a sentence. Empty if there was no sweep.
    [[nodiscard]] QString omissionsText() const;
    /// How many keys expire within each of a few times. Empty without a forecast.
    [[nodiscard]] const std::vector<std::pair<Millis, std::size_t>>& expiring() const { return m_expiring; }
    /// Whether those counts come from a sample.
    [[nodiscard]] bool isEstimate() const { return m_isEstimate; }
    [[nodiscard]] QJsonObject json() const;

private:
    std::shared_ptr<const CacheSnapshot> m_snapshot;
    QStringList m_omissions;
    std::vector<std::pair<Millis, std::size_t>> m_expiring;
    bool m_isEstimate = false;
};

} // namespace herdlock::ops
