#pragma once

#include "base/files/toml_file.h"
#include "catalog/recipes/recipe.h"

namespace herdlock::ops {

Result<Recipe> readRecipe(const QString& name, TomlReader& file);
/// Every field of the format, always in the same order. Those that the recipe leaves out have no value.
TomlFields fieldsOf(const Recipe& recipe);

/// The recipe's `keep`, with its ranges counted through.
Result<std::vector<std::string>> keptKeys(const Recipe& recipe);

} // namespace herdlock::ops
