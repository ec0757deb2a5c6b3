#pragma once

#include "base/text/display.h"

#include <array>

namespace herdlock::ops::lab {

/// What a client is put through. Each tests one safeguard.
enum class Scenario { Cold, Expiry, SlowOrigin, KilledHolder, PausedHolder, OriginError, CacheDown };
inline constexpr std::array allScenarios{Scenario::Cold,         Scenario::Expiry,       Scenario::SlowOrigin,
                                         Scenario::KilledHolder, Scenario::PausedHolder, Scenario::OriginError,
                                         Scenario::CacheDown};

/// As on the command line: "slow-origin".
QString nameOf(Scenario scenario);
/// What happens in it, and what passes.
QString descriptionOf(Scenario scenario);
/// The number of the lesson that explains its safeguard.
int lessonOn(Scenario scenario);
/// Separated by commas. Each comes once, in the order given.
Result<std::vector<Scenario>> scenariosNamed(const QString& names);

} // namespace herdlock::ops::lab
