#pragma once

#include "actions/audit/outcome.h"
#include "catalog/keys/value_sample.h"
#include "catalog/recipes/recipe.h"

/// A value in a format that the application does not expect makes it fail, or silently read garbage. So unless
/// an encoding is named, what is stored for a key has the format of a `sample`: the key's cached value, or if
/// it is missing, one of its family.
namespace herdlock::ops {

/// Refuses what can be refused before the source has run.
Planned<void> checkReplaceable(const Settings& settings, std::string_view key, const ValueSample& sample);
Planned<void> checkSameFormat(const Settings& settings, std::string_view key, const ValueSample& sample,
                              const Format& fresh);

/// A source's output for a key with these captures, checked and encoded. Where the format stays that of the
/// sample, so do its memcached flags.
Result<Value> valueOfOutput(std::string output, const Settings& settings, const Placeholders& captures,
                            const Capabilities& server, const std::optional<ValueSample>& sample);

} // namespace herdlock::ops
