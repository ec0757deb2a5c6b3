#pragma once

#include "diagnosis/health/health_history.h"

namespace herdlock::ops {

/// One quantity of a cache's health, for a chart, a table or a metric.
struct Figure {
    enum class Unit { Share, PerSecond, Bytes, Seconds };

    [[nodiscard]] QString title() const { return QObject::tr(untranslatedTitle); }
    /// A dash for nothing.
    [[nodiscard]] QString text(std::optional<double> value) const;

    const char* name; ///< For JSON and Prometheus.
    const char* untranslatedTitle;
    Unit unit;
    std::optional<double> (*of)(const HealthSample&);
};

enum class FigureId { HitRate, Commands, Memory, Evictions, Expiries, RoundTrip, MemoryLimit };

/// In the order of their ids.
std::span<const Figure> allFigures();
const Figure& figure(FigureId id);

/// One node's figures.
HealthSample sampleOf(const NodeHealth& node);
/// "2 stale" and so on, worst first, for each verdict that any lock has. "none" if there is no lock.
QStringList locksText(const VerdictCounts& counts);
/// In a word, of a node that gave no figures: "Down", "Busy", "Full" or "Refused".
QString stateText(const Error& why);
/// "12 MiB of 64 MiB"
QString memoryText(const HealthSample& sample);

} // namespace herdlock::ops
