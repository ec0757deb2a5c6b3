#pragma once

#include "catalog/sources/origin.h"

namespace herdlock::ops {

/// Only a 200 is a value. The source's headers and login go to its own server and to no other.
std::unique_ptr<Origin> originOf(const HttpSource& source, const Placeholders& secrets);

/// `known` has the key and its captures.
Result<void> checkHttpUrl(std::string_view url, const Placeholders& known);
Result<void> checkHeader(std::string_view header, const Placeholders& known);

} // namespace herdlock::ops
