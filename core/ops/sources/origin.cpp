#include "ops/sources/origin.h"

#include "ops/sources/command_origin.h"
#include "ops/sources/http_origin.h"
#include "ops/sources/sql_origin.h"

namespace herdlock::ops {

std::unique_ptr<Origin> Origin::of(const Source& source, const Blanks& secrets) {
    return std::visit([&](const auto& each) { return originOf(each, secrets); }, source);
}

} // namespace herdlock::ops
