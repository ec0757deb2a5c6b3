#pragma once

#include <cstdint>

namespace herdlock::simulation {

/// Plays the schedule of this seed: a few hosts that run the real guard on two keys, under a policy and a mix
/// of faults that the seed also picks. Ends the program if a promise is broken.
void play(std::uint64_t seed, bool tracing);

} // namespace herdlock::simulation
