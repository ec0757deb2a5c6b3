#pragma once

#include "training/drills/incident.h"

namespace herdlock::ops::lab {

/// The keys of a drill's shop that are rebuilt under locks.
inline constexpr std::array drillKeys{"checkout:shipping_rates", "home:bestsellers", "menu:categories",
                                      "search:facets", "stock:levels"};

/// The one that an incident may be about. The others' locks are healthy.
inline std::string victimOf(std::uint32_t seed) {
    return drillKeys.at(seed % drillKeys.size());
}

std::unique_ptr<Incident> deadHolder(const Site& site);
std::unique_ptr<Incident> slowHolder(const Site& site);
std::unique_ptr<Incident> lockOut(const Site& site);

} // namespace herdlock::ops::lab
