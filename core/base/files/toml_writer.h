#pragma once

#include "base/files/toml_file.h"

namespace herdlock::ops {

/// Writes the version and the fields that have a value, in this order. Atomic.
Result<void> writeToml(const QString& path, const TomlFields& fields);

/// Sets these fields in a file, and removes those without a value. Its other lines and its comments stay as
/// they are, so that a change is small in git. Atomic.
Result<void> editToml(const QString& path, const TomlFields& changes);

} // namespace herdlock::ops
