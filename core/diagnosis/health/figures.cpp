#include "diagnosis/health/figures.h"

#include <QLocale>

namespace herdlock::ops {
namespace {

std::optional<double> asNumber(std::optional<std::uint64_t> amount) {
    return amount ? std::optional(static_cast<double>(*amount)) : std::nullopt;
}

template <std::int64_t Totals::* Counter>
std::optional<double> rateOf(const HealthSample& sample) {
    return sample.delta.perSecond(Counter);
}

/// With a decimal only where it says something.
QString rounded(double value, double wholeFrom) {
    return QLocale().toString(value, 'f', value >= wholeFrom || qRound64(value * 10) % 10 == 0 ? 0 : 1);
}

} // namespace

QString Figure::text(std::optional<double> value) const {
    if (!value) {
        return "–";
    }
    switch (unit) {
    case Unit::Share:
        return rounded(*value * 100, 100) + "%";
    case Unit::PerSecond:
        return QObject::tr("%1/s").arg(rounded(*value, 10));
    case Unit::Bytes:
        return displaySize(static_cast<std::uint64_t>(*value));
    case Unit::Seconds:
        break;
    }
    return QObject::tr("%1 ms").arg(rounded(std::max(*value * 1000, 0.1), 10));
}

std::span<const Figure> allFigures() {
    using Unit = Figure::Unit;
    static constexpr auto figures = std::to_array<Figure>(
        {{"hit_ratio", QT_TRANSLATE_NOOP("QObject", "Hit rate"), Unit::Share,
          [](const HealthSample& sample) { return sample.delta.hitRate(); }},
         {"commands_per_second", QT_TRANSLATE_NOOP("QObject", "Commands"), Unit::PerSecond,
          rateOf<&Totals::commands>},
         {"memory_bytes", QT_TRANSLATE_NOOP("QObject", "Memory"), Unit::Bytes,
          [](const HealthSample& sample) { return asNumber(sample.memory); }},
         {"evictions_per_second", QT_TRANSLATE_NOOP("QObject", "Evictions"), Unit::PerSecond,
          rateOf<&Totals::evictions>},
         {"expiries_per_second", QT_TRANSLATE_NOOP("QObject", "Expiries"), Unit::PerSecond,
          rateOf<&Totals::expiries>},
         {"round_trip_seconds", QT_TRANSLATE_NOOP("QObject", "Round trip"), Unit::Seconds,
          [](const HealthSample& sample) {
              return sample.roundTrip ? std::optional(std::chrono::duration<double>(*sample.roundTrip).count())
                                      : std::nullopt;
          }},
         {"memory_limit_bytes", QT_TRANSLATE_NOOP("QObject", "Memory limit"), Unit::Bytes,
          [](const HealthSample& sample) { return asNumber(sample.memoryLimit); }}});
    return figures;
}

const Figure& figure(FigureId id) {
    return allFigures()[static_cast<std::size_t>(id)];
}

HealthSample sampleOf(const NodeHealth& node) {
    if (!node.stats) {
        return {.broken = true};
    }
    return {.delta = node.delta,
            .memory = node.stats->memory,
            .memoryLimit = node.stats->memoryLimit,
            .roundTrip = node.stats->roundTrip};
}

QStringList locksText(const VerdictCounts& counts) {
    QStringList parts;
    for (int verdict = 0; const std::size_t count : counts) {
        if (const QString title = titleOf(static_cast<Verdict>(verdict++)); count > 0) {
            parts += QString("%L1 %2").arg(count).arg(title.toLower());
        }
    }
    return parts.isEmpty() ? QStringList(QObject::tr("none")) : parts;
}

QString stateText(const Error& why) {
    if (const auto refusal = refusalIn(why)) {
        return refusal == Refusal::BusyScript ? QObject::tr("Busy") : QObject::tr("Full");
    }
    return why.code == ErrorCode::Unreachable ? QObject::tr("Down") : QObject::tr("Refused");
}

QString memoryText(const HealthSample& sample) {
    const QString used = figure(FigureId::Memory).text(asNumber(sample.memory));
    return sample.memory && sample.memoryLimit
               ? QObject::tr("%1 of %2").arg(used, displaySize(*sample.memoryLimit))
               : used;
}

} // namespace herdlock::ops
