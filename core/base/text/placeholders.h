#pragma once

#include "base/text/display.h"

#include <functional>
#include <map>
#include <vector>

namespace herdlock::ops {

/// What goes in for each `{name}`: `key`, a capture, or a secret such as `env:TOKEN` or `keychain:shop`.
using Placeholders = std::map<std::string, std::string, std::less<>>;

/// The names that stand in braces, in order. `{path...}` is `{path}`, and other braces are just text.
std::vector<std::string> placeholdersIn(std::string_view text);
bool isSecret(std::string_view placeholder);

/// In one pass, so that braces in a key are never filled in themselves. Placeholders without a value are left.
std::string fillIn(std::string_view text, const Placeholders& values,
                   const std::function<std::string(std::string_view name, std::string_view value)>& escape);
/// With the values as they are.
std::string fillIn(std::string_view text, const Placeholders& values);

/// "{ID} is not a capture of the pattern. It has {id}, and {key} is the whole key."
QString unknownPlaceholder(std::string_view name, const Placeholders& known);
/// Fails for a placeholder that is neither a secret nor one of `known`.
Result<void> checkPlaceholders(std::string_view text, const Placeholders& known);

/// Everything but letters, digits and `-._~`.
std::string percentEncodeAll(std::string_view bytes);

} // namespace herdlock::ops
