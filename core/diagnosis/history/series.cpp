#include "diagnosis/history/series.h"

#include "base/text/json_values.h"

namespace herdlock::ops {
namespace {

/// The latest looks of a running program are not stored yet, and that is no gap.
constexpr Millis shortestGap = 10s;

constexpr std::array storedTotals{&Totals::hits, &Totals::misses, &Totals::commands, &Totals::evictions,
                                  &Totals::expiries};

std::vector<Gap> withoutSpan(const std::vector<Gap>& gaps, const TimeSpan& watched) {
    std::vector<Gap> left;
    for (const Gap& gap : gaps) {
        const TimeSpan before{gap.span.from, std::min(gap.span.until, watched.from)};
        const TimeSpan after{std::max(gap.span.from, watched.until), gap.span.until};
        for (const TimeSpan& part : {before, after}) {
            if (part.length() >= shortestGap) {
                left.push_back({part, gap.looks});
            }
        }
    }
    return left;
}

} // namespace

QString Gap::text() const {
    const QString length = displaySeconds(span.length());
    if (looks == 0) {
        return QObject::tr("Nobody was watching for %1.").arg(length);
    }
    return looks == 1
               ? QObject::tr("Nobody was watching for %1, except for one short check.").arg(length)
               : QObject::tr("Nobody was watching for %1, except for %L2 short checks.").arg(length).arg(looks);
}

TimeSpan marginAround(const TimeSpan& span, WallTime now) {
    return {span.from - shortestGap, std::min(span.until + shortestGap, now)};
}

std::vector<Gap> gapsBetween(const std::vector<TimeSpan>& watched, const TimeSpan& span, WallTime now) {
    constexpr Millis longestLook = 40s;
    // A gap is measured before it is cut to the span, or a short span would never have one.
    const TimeSpan wider = marginAround(span, now);
    std::vector<Gap> gaps;
    WallTime from = wider.from;
    const auto addUntil = [&](WallTime until) {
        if (until - from < shortestGap) {
            return;
        }
        if (!gaps.empty() && from - gaps.back().span.until <= longestLook) {
            gaps.back().span.until = until;
            ++gaps.back().looks;
        } else {
            gaps.push_back({{from, until}});
        }
    };
    for (const TimeSpan& each : watched) {
        addUntil(std::min(each.from, wider.until));
        from = std::max(from, each.until);
    }
    addUntil(wider.until);
    std::erase_if(gaps,
                  [&](const Gap& gap) { return gap.span.until <= span.from || gap.span.from > span.until; });
    for (Gap& gap : gaps) {
        gap.span = {std::max(gap.span.from, span.from), std::min(gap.span.until, span.until)};
    }
    return gaps;
}

Series Series::over(const TimeSpan& span, Millis leastStep) {
    constexpr int mostSteps = 400;
    // Each is a multiple of the stored step that it is read from.
    constexpr auto steps = std::to_array<Millis>({2s, 4s, 10s, 30s, 1min, 2min, 5min, 10min, 30min, 1h, 2h});
    const auto* step = std::ranges::lower_bound(steps, std::max(span.length() / mostSteps, leastStep));
    return {span, step == steps.end() ? steps.back() : *step};
}

void Series::add(const HealthSample& sample) {
    const WallTime start = sample.start - sample.start.time_since_epoch() % step;
    if (samples.empty() || samples.back().start != start) {
        samples.push_back({.start = start});
    }
    samples.back().absorb(sample);
}

void Series::moveTo(const TimeSpan& later) {
    gaps.push_back({{span.until, later.until}});
    span = later;
}

Millis Series::unwatched() const {
    Millis sum{};
    std::ranges::for_each(gaps, [&](const Gap& gap) { sum += gap.span.length(); });
    return sum;
}

void Series::completeFrom(const HealthHistory& live) {
    const std::size_t range = step < HealthHistory::ranges.back().step ? 0 : 1;
    const Millis liveStep = HealthHistory::ranges.at(range).step;
    Series recent{span, step};
    std::vector<TimeSpan> watched;
    for (const HealthSample& sample : live.samples(range)) {
        if (sample.start + liveStep >= span.from && sample.start <= span.until) {
            recent.add(sample);
        }
        if (watched.empty() || sample.start - watched.back().until > 5s) {
            watched.push_back({sample.start});
        }
        watched.back().until = sample.start + liveStep;
    }
    for (const TimeSpan& each : watched) {
        gaps = withoutSpan(gaps, each);
    }
    for (const HealthSample& sample : recent.samples) {
        const auto known = std::ranges::lower_bound(samples, sample.start, {}, &HealthSample::start);
        if (known == samples.end() || known->start != sample.start) {
            samples.insert(known, sample);
        } else if (sample.delta.span > known->delta.span || (sample.broken && !known->broken)) {
            *known = sample;
        }
    }
}

const HealthSample* Series::at(WallTime time) const {
    const auto distance = [&](const HealthSample& sample) {
        return std::chrono::abs(sample.start + step / 2 - time);
    };
    const auto nearest = std::ranges::min_element(samples, {}, distance);
    return nearest == samples.end() || distance(*nearest) > reach() / 2 ? nullptr : &*nearest;
}

QJsonArray jsonOf(const HealthSample& sample) {
    QJsonArray stored{sample.broken ? 1 : 0, qint64{sample.delta.span.count()}};
    for (const auto total : storedTotals) {
        stored += qint64{sample.delta.gained.*total};
    }
    stored << jsonOf(sample.memory) << jsonOf(sample.memoryLimit)
           << (sample.roundTrip ? QJsonValue(qint64{sample.roundTrip->count()}) : QJsonValue());
    for (std::size_t verdict = 0; sample.locks && verdict < sample.locks->size(); ++verdict) {
        stored += static_cast<qint64>(sample.locks->at(verdict));
    }
    return stored;
}

HealthSample sampleIn(const QJsonArray& stored, WallTime start) {
    qsizetype next = 0;
    // Bounded, so that sums of them cannot overflow.
    const auto take = [&]() -> std::optional<std::uint64_t> {
        const QJsonValue value = stored.at(next++);
        return value.isDouble() ? std::optional(std::clamp<qint64>(value.toInteger(), 0, qint64{1} << 48U))
                                : std::nullopt;
    };
    HealthSample sample{.start = start, .broken = take() == 1U};
    sample.delta.span = Millis(take().value_or(0));
    for (const auto total : storedTotals) {
        sample.delta.gained.*total = static_cast<std::int64_t>(take().value_or(0));
    }
    sample.memory = take();
    sample.memoryLimit = take();
    if (const auto micros = take()) {
        sample.roundTrip = std::chrono::microseconds(*micros);
    }
    if (next < stored.size()) {
        std::ranges::generate(sample.locks.emplace(), [&] { return take().value_or(0); });
    }
    return sample;
}

} // namespace herdlock::ops
