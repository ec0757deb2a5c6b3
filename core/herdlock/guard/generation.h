#pragma once

#include "herdlock/guard/subject.h"

namespace herdlock {

/// Calls a generator, and turns whatever it throws into an error.
Result<Value> runGenerator(const Subject& subject, const Generator& generator, const std::stop_token& stop);

/// This thread is inside a generator of the same key on the same client.
bool isGeneratingHere(const Subject& subject);

} // namespace herdlock
