#include "catalog/sources/origin.h"

#include "catalog/sources/command_origin.h"
#include "catalog/sources/http_origin.h"
#include "catalog/sources/sql_origin.h"

namespace herdlock::ops {

std::unique_ptr<Origin> Origin::of(const Source& source, const Placeholders& secrets) {
    return std::visit([&](const auto& each) { return originOf(each, secrets); }, source);
}

} // namespace herdlock::ops
