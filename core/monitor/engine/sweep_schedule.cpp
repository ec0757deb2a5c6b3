#include "monitor/engine/sweep_schedule.h"

namespace herdlock::ops {
namespace {

QStringList rulesOf(const LockNames& names) {
    QStringList rules;
    std::ranges::transform(names.globs(), std::back_inserter(rules), QString::fromStdString);
    for (const auto& convention : names.conventions().all) {
        rules << convention->name << nameOf(convention->kind);
    }
    return rules;
}

} // namespace

SweepSchedule::Due SweepSchedule::take(bool hearsAll) {
    // Fewer make no cliff, and unmake none.
    constexpr std::uint64_t tellingChanges = 50;
    const LoadBudget& budget = m_session.budget();
    const Instant now = m_session.clock()->now();
    const QStringList rules = rulesOf(m_session.lockNames());
    const std::scoped_lock lock(m_mutex);
    const auto isOlder = [&](std::optional<Instant> time, Millis age) { return !time || now - *time >= age; };

    // A forecast costs a command for each key of a Redis.
    Millis forecastLasts = hearsAll ? 30s : 15s;
    if (budget.hearsEveryChange && budget.changesHeard - m_changesAtForecast < tellingChanges) {
        forecastLasts = 15min;
    }
    const bool forecasts = !budget.isMetered && isOlder(m_forecast, budget.inBackground ? 5min : forecastLasts);
    if (hearsAll && !forecasts && rules == m_rules && !isOlder(m_swept, m_isWantedSoon ? 5s : 1min)) {
        return Due::Nothing;
    }
    m_swept = now;
    m_rules = rules;
    m_isWantedSoon = false;
    if (forecasts) {
        m_forecast = now;
        m_changesAtForecast = budget.changesHeard;
    }
    return forecasts ? Due::SweepWithForecast : Due::Sweep;
}

void SweepSchedule::requestSweep() {
    const std::scoped_lock lock(m_mutex);
    m_swept.reset();
}

void SweepSchedule::requestSweepSoon() {
    const std::scoped_lock lock(m_mutex);
    m_isWantedSoon = true;
}

void SweepSchedule::requestForecast() {
    const std::scoped_lock lock(m_mutex);
    m_swept.reset();
    m_forecast.reset();
}

} // namespace herdlock::ops
