#include "diagnosis/health/counter_delta.h"

#include <array>

namespace herdlock::ops {
namespace {

constexpr std::array allTotals{&Totals::hits,      &Totals::misses,   &Totals::commands,
                               &Totals::evictions, &Totals::expiries, &Totals::changes};

} // namespace

std::optional<CounterDelta> CounterDelta::between(const NodeStats& before, const NodeStats& after,
                                                  Millis elapsed) {
    // Uptime is in whole seconds. It is the only clock that also runs while this machine sleeps.
    constexpr Millis clockSlack = 3s;
    // A command of ours whose reply was lost, or one that a script made, can be counted on one side only.
    constexpr std::int64_t countSlack = 20;
    if (!before.totals || !after.totals || before.life != after.life ||
        std::chrono::abs(after.uptime.value_or(0s) - before.uptime.value_or(0s) - elapsed) > clockSlack) {
        return std::nullopt;
    }
    CounterDelta delta{.span = elapsed};
    for (const auto counter : allTotals) {
        const std::int64_t gain = (*after.totals).*counter - (*before.totals).*counter;
        if (gain < -countSlack && counter != &Totals::commands && counter != &Totals::changes) {
            return std::nullopt;
        }
        delta.gained.*counter = std::max<std::int64_t>(gain, 0);
    }
    return delta;
}

CounterDelta& CounterDelta::operator+=(const CounterDelta& later) {
    const Millis both = span + later.span;
    addBeside(later);
    span = both;
    return *this;
}

void CounterDelta::addBeside(const CounterDelta& other) {
    for (const auto counter : allTotals) {
        gained.*counter += other.gained.*counter;
    }
    span = std::max(span, other.span);
}

std::optional<double> CounterDelta::hitRate() const {
    return lookups() == 0 ? std::nullopt
                          : std::optional(static_cast<double>(gained.hits) / static_cast<double>(lookups()));
}

std::optional<double> CounterDelta::perSecond(std::int64_t Totals::* counter) const {
    return span <= 0ms ? std::nullopt
                       : std::optional(static_cast<double>(gained.*counter) /
                                       std::chrono::duration<double>(span).count());
}

} // namespace herdlock::ops
