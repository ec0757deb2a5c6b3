#pragma once

#include "training/drills/incident.h"

namespace herdlock::ops::lab {

std::unique_ptr<Incident> stampede(const Site& site);
std::unique_ptr<Incident> expiryCliff(const Site& site);
/// Only on Redis.
std::unique_ptr<Incident> fullCache(const Site& site);

} // namespace herdlock::ops::lab
