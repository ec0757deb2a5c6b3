#pragma once

#include "base/text/masks.h"
#include "catalog/keys/key_census.h"

namespace herdlock::ops {

/// Keys that expire in one stretch of time.
struct ExpiryBatch {
    Instant from{};
    Instant to{};
    std::size_t keys = 0;
    const Family* family = nullptr; ///< Of all of them in a cliff, and of most in a bar.
};

/// "5,000 keys", or "about 5,000 keys".
QString keyCountText(std::size_t keys, bool isEstimate);

/// When the cached keys will expire, and where many of a family do at once. Immutable.
class ExpiryForecast {
public:
    /// Each key of `table` stands for `weight`.
    ExpiryForecast(const KeyTable& table, std::size_t weight, Instant taken, Masks masks);
    Q_DISABLE_COPY_MOVE(ExpiryForecast)
    ~ExpiryForecast() = default;

    [[nodiscard]] Instant taken() const { return m_taken; }
    [[nodiscard]] bool isEstimate() const { return m_weight > 1; }
    [[nodiscard]] std::size_t keysWithoutExpiry() const;
    [[nodiscard]] ExpiryBatch between(Instant from, Instant to) const;
    /// Those of the next 24 hours, the soonest first.
    [[nodiscard]] const std::vector<ExpiryBatch>& cliffs() const { return m_cliffs; }

    [[nodiscard]] QString countText(std::size_t keys) const { return keyCountText(keys, isEstimate()); }
    [[nodiscard]] QString nameOf(const Family& family) const { return m_masks.displayText(family.name); }
    [[nodiscard]] KeySelection keysOfCliff(const ExpiryBatch& cliff) const;

private:
    void findCliffs(const Family& family);

    KeyCensus m_census;
    std::size_t m_weight;
    Instant m_taken;
    Masks m_masks;
    std::vector<ExpiryBatch> m_cliffs;
};

} // namespace herdlock::ops
