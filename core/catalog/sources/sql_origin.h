#pragma once

#include "catalog/sources/origin.h"

namespace herdlock::ops {

/// Captures are bound as parameters, and the database refuses every write.
std::unique_ptr<Origin> originOf(const SqlSource& source, const Placeholders& secrets);

} // namespace herdlock::ops
