#pragma once

#include "catalog/sources/origin.h"

namespace herdlock::ops {

/// Captures go into the arguments and the environment, but never into the program's name.
std::unique_ptr<Origin> originOf(const CommandSource& source, const Placeholders& secrets);

/// One NAME=value of a command's environment.
Result<void> checkVariable(std::string_view variable, const Placeholders& known);

/// The names of the variables to leave out of a command's environment. It has no use for the cache's passwords,
/// and may print or log them.
Arguments variablesWithPasswords();

} // namespace herdlock::ops
