#include "app/cli/verb.h"

#include "catalog/sources/output_check.h"
#include "herdlock/store/text.h"

namespace herdlock::cli {
namespace {

Result<std::uint32_t> parseWhole(const std::string& text) {
    if (const auto number = parseNumber<std::uint32_t>(text)) {
        return *number;
    }
    return failure(ErrorCode::InvalidArgument,
                   quote(text) + " is not a whole number from 0 to " + std::to_string(UINT32_MAX) + ".");
}

} // namespace

CLI::Option* addDuration(CLI::App& verb, const std::string& name, std::optional<Millis>& target,
                         const std::string& help) {
    return addParsed(verb, name, target, parseDuration, help)->type_name("D");
}

CLI::Option* addNumber(CLI::App& verb, const std::string& name, std::optional<std::uint32_t>& target,
                       const std::string& help) {
    return addParsed(verb, name, target, parseWhole, help)->type_name("N");
}

void addKey(CLI::App& verb, const std::string& name, std::string& target, const std::string& help) {
    verb.add_option_function<std::string>(
            name, [&target](const std::string& text) { target = unescapeKey(text); }, help)
        ->required()
        ->type_name("");
}

void addSettings(CLI::App& verb, ops::Settings& settings) {
    addDuration(verb, "--ttl", settings.ttl, "How long the value is kept");
    addDuration(verb, "--lease", settings.lease, "How long the lock stays if its holder dies (20s)");
    addDuration(verb, "--timeout", settings.timeout, "How long the source may take (5m)");
    addParsed(verb, "--jitter", settings.jitterPercent, ofText(ops::parsePercent),
              "Shorten the TTL by up to this much")
        ->type_name("PERCENT");
    addParsed(verb, "--encoding", settings.encoding, ops::encodingNamed, "raw, json or php")->type_name("NAME");
    addNumber(verb, "--flags", settings.flags, "The value's memcached flags");
    verb.add_flag("--allow-empty", settings.allowsEmpty, "Store output that is empty");
    const auto readText = [](const std::string& text) {
        return ops::checkMustContain(text).map([&] { return text; });
    };
    addParsed(verb, "--must-contain", settings.mustContain, readText,
              "Store only output that holds this; {key} is the key")
        ->type_name("TEXT");
}

} // namespace herdlock::cli
