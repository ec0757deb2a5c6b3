#include "monitor/history/figure_tables.h"

#include <QJsonDocument>

namespace herdlock::ops::figure_tables {
namespace {

struct Tier {
    Millis step;
    Millis keptFor;
};

/// The last only spares a chart of 30 days from reading every minute.
constexpr auto tiers = std::to_array<Tier>({{2s, 25h}, {1min, keptFor}, {30min, keptFor}});

qint64 secondsOf(const Tier& tier) {
    return tier.step / 1s;
}

void readInto(Series& series, const Database::Transaction& file, const Tier& tier, const TimeSpan& span) {
    file.each("SELECT start_ms, sample FROM figures WHERE step_s = ? AND start_ms BETWEEN ? AND ?",
              {secondsOf(tier), millisOf(span.from), millisOf(span.until)}, [&](const QSqlQuery& row) {
                  series.add(sampleIn(QJsonDocument::fromJson(row.value(1).toByteArray()).array(),
                                      wallTimeOf(row.value(0).toLongLong())));
              });
}

} // namespace

void add(const Database::Transaction& file, const std::vector<HealthSample>& samples) {
    for (const Tier& tier : tiers) {
        Series added{.step = tier.step};
        std::ranges::for_each(samples, std::bind_front(&Series::add, &added));
        for (const HealthSample& sample : added.samples) {
            Series sum{.step = tier.step};
            readInto(sum, file, tier, {sample.start, sample.start});
            sum.add(sample);
            file.each("REPLACE INTO figures VALUES (?, ?, ?)",
                      {secondsOf(tier), millisOf(sample.start),
                       QString(QJsonDocument(jsonOf(sum.samples.front())).toJson(QJsonDocument::Compact))});
        }
    }
}

void addWatched(const Database::Transaction& file, const TimeSpan& span) {
    TimeSpan whole = span;
    for (const TimeSpan& other : watchedDuring(file, span)) {
        whole = {std::min(whole.from, other.from), std::max(whole.until, other.until)};
    }
    file.each("DELETE FROM watched WHERE until_ms BETWEEN ? AND ?",
              {millisOf(whole.from), millisOf(whole.until)});
    file.each("INSERT INTO watched VALUES (?, ?)", {millisOf(whole.until), millisOf(whole.from)});
}

void prune(const Database::Transaction& file, WallTime now) {
    for (const Tier& tier : tiers) {
        file.each("DELETE FROM figures WHERE step_s = ? AND start_ms < ?",
                  {secondsOf(tier), millisOf(now - tier.keptFor - tier.step)});
    }
    file.each("DELETE FROM watched WHERE until_ms < ?", {millisOf(now - keptFor)});
}

Series read(const Database::Transaction& file, const TimeSpan& span, WallTime now) {
    Series series = Series::over(span, now - span.from <= tiers[0].keptFor ? tiers[0].step : tiers[1].step);
    const auto tier = std::ranges::find_if(tiers.rbegin(), tiers.rend(),
                                           [&](const Tier& each) { return each.step <= series.step; });
    readInto(series, file, *tier, {span.from - span.from.time_since_epoch() % series.step, span.until});
    return series;
}

std::vector<TimeSpan> watchedDuring(const Database::Transaction& file, const TimeSpan& span) {
    std::vector<TimeSpan> watched;
    file.each("SELECT from_ms, until_ms FROM watched WHERE until_ms >= ? AND from_ms <= ? ORDER BY until_ms",
              {millisOf(span.from), millisOf(span.until)}, [&](const QSqlQuery& row) {
                  watched.push_back(
                      {wallTimeOf(row.value(0).toLongLong()), wallTimeOf(row.value(1).toLongLong())});
              });
    return watched;
}

} // namespace herdlock::ops::figure_tables
