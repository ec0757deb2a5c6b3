#pragma once

#include "base/files/toml_file.h"
#include "catalog/conventions/convention.h"

namespace herdlock::ops {

using ConventionList = std::vector<std::shared_ptr<const Convention>>;

/// Null if there is none.
std::shared_ptr<const Convention> conventionNamed(const ConventionList& list, const QString& name);

/// It starts from the one of `models` that its field `like` names, or else from the one of its own name.
/// The shipped conventions are read without models.
Result<Convention> readConvention(const QString& name, TomlReader& file, const ConventionList& models);

} // namespace herdlock::ops
