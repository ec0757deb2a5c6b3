#include "base/values/encoding.h"

#include "base/values/json.h"
#include "base/values/php_flags.h"
#include "herdlock/store/text.h"

namespace herdlock::ops {
namespace {

/// php-memcached serializes no scalar: it stores it bare, so that the server can increment or append to it.
Value asPhpMemcachedStores(std::string serialized) {
    const auto inside = [&](std::size_t from, std::size_t trailing) {
        return serialized.substr(from, serialized.size() - from - trailing);
    };
    switch (serialized.front()) {
    case 's':
        return {inside(serialized.find('"') + 1, 2), php_flags::string};
    case 'i':
        return {inside(2, 1), php_flags::integer};
    case 'd':
        return {inside(2, 1), php_flags::real};
    case 'b':
        return {serialized == "b:1;" ? "1" : "", php_flags::boolean};
    default:
        return {std::move(serialized), php_flags::serialized};
    }
}

} // namespace

Result<Encoding> encodingNamed(std::string_view name) {
    for (const Encoding encoding : allEncodings) {
        if (lowerCase(name) == nameOf(encoding)) {
            return encoding;
        }
    }
    return failure(ErrorCode::InvalidArgument,
                   QObject::tr("'%1' is not an encoding: use raw, json or php.").arg(displayText(name)));
}

std::string_view nameOf(Encoding encoding) {
    constexpr std::array<std::string_view, allEncodings.size()> names{"raw", "json", "php"};
    return names.at(static_cast<std::size_t>(encoding));
}

Result<Value> encode(std::string output, Encoding encoding, std::optional<std::uint32_t> flags,
                     const Capabilities& server) {
    const auto flagged = [&](std::string bytes, std::uint32_t usual) {
        return Value(std::move(bytes), server.keepsFlags ? flags.value_or(usual) : 0);
    };
    if (encoding == Encoding::Raw) {
        return flagged(std::move(output), 0);
    }
    if (encoding == Encoding::Json) {
        return checkJson(output).map([&] { return flagged(std::move(output), php_flags::json); });
    }
    return phpFromJson(output).map([&](std::string serialized) {
        return server.keepsFlags && !flags ? asPhpMemcachedStores(std::move(serialized))
                                           : flagged(std::move(serialized), php_flags::serialized);
    });
}

} // namespace herdlock::ops
