#include "diagnosis/health/expiry_forecast.h"

#include <numeric>

namespace herdlock::ops {
namespace {

KeyCensus censusOfAll(const KeyTable& table) {
    std::vector<RowId> rows(table.size());
    std::iota(rows.begin(), rows.end(), 0U);
    return KeyCensus::of(table, rows);
}

double inMinutes(Instant::duration span) {
    return std::chrono::duration<double, std::chrono::minutes::period>(span).count();
}

} // namespace

ExpiryForecast::ExpiryForecast(const KeyTable& table, std::size_t weight, Instant taken, Masks masks)
    : m_census(censusOfAll(table)), m_weight(weight), m_taken(taken), m_masks(std::move(masks)) {
    std::ranges::for_each(m_census.families, [this](const Family& family) { findCliffs(family); });
    std::ranges::sort(m_cliffs, {}, &ExpiryBatch::from);
}

// A cliff stands out on both sides. Keys with a short TTL always expire soon, but have no quiet time before
// them.
void ExpiryForecast::findCliffs(const Family& family) {
    constexpr double leastPerMinute = 100;
    constexpr double contrast = 4;
    constexpr std::size_t leastSampled = 25;
    constexpr Millis leastNotice = 10s;

    const auto& expiries = family.expiries;
    for (auto first = std::ranges::lower_bound(expiries, m_taken + leastNotice);
         first != expiries.end() && *first < m_taken + 24h; ++first) {
        const Instant::duration width = std::max<Instant::duration>(1min, (*first - m_taken) / 30);
        const auto end = std::lower_bound(first, expiries.end(), *first + width);
        const auto count = static_cast<std::size_t>(end - first);
        const auto rate = [&](Instant from, Instant to) {
            return static_cast<double>(family.expiring(from, to)) / inMinutes(to - from);
        };
        const double around =
            std::max(rate(std::max(*first - width, m_taken), *first), rate(*first + width, *first + 2 * width));
        if (count < leastSampled || rate(*first, *first + width) < contrast * around) {
            continue;
        }
        // Stragglers at either end are left out of its span, so that they do not make it seem gentle.
        const auto tail = static_cast<std::ptrdiff_t>(count / 20);
        const double minutes = std::max(inMinutes(*(end - 1 - tail) - *(first + tail)), 1.0);
        if (static_cast<double>(count * m_weight) / minutes < leastPerMinute) {
            continue;
        }
        // The stretch may have begun at a stray key, and so have only the start of the cliff in it.
        const auto middle = first + static_cast<std::ptrdiff_t>(count / 2);
        const auto last = std::lower_bound(end, expiries.end(), *middle + width / 2) - 1;
        m_cliffs.push_back(
            {*(first + tail), *last, static_cast<std::size_t>(last + 1 - first) * m_weight, &family});
        first = last;
    }
}

std::size_t ExpiryForecast::keysWithoutExpiry() const {
    std::size_t keys = 0;
    for (const Family& family : m_census.families) {
        keys += family.keys - family.expiries.size();
    }
    return keys * m_weight;
}

ExpiryBatch ExpiryForecast::between(Instant from, Instant to) const {
    ExpiryBatch batch{from, to};
    std::size_t most = 0;
    for (const Family& family : m_census.families) {
        const std::size_t keys = family.expiring(from, to);
        batch.keys += keys * m_weight;
        if (keys > most) {
            most = keys;
            batch.family = &family;
        }
    }
    return batch;
}

QString keyCountText(std::size_t keys, bool isEstimate) {
    std::size_t step = 1;
    while (isEstimate && keys / step >= 100) {
        step *= 10;
    }
    const QString text = displayKeyCount((keys + step / 2) / step * step);
    return isEstimate ? QObject::tr("about %1").arg(text) : text;
}

KeySelection ExpiryForecast::keysOfCliff(const ExpiryBatch& cliff) const {
    // For its stragglers, and because two listings do not read quite the same expiry.
    const auto margin = (cliff.to - cliff.from) / 4 + 2s;
    return {m_census.classifier, cliff.family->id, std::pair(cliff.from - margin, cliff.to + margin),
            QObject::tr("the keys like %1 that expire together").arg(nameOf(*cliff.family))};
}

} // namespace herdlock::ops
