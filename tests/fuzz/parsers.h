#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace herdlock::test {

/// Gives the bytes to the parser that the first of them picks. False if its result breaks a rule.
bool parsesSoundly(std::string_view input);
/// Good inputs for each parser, to be mutated.
std::vector<std::string> parserSeeds();

} // namespace herdlock::test
