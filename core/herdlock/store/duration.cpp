#include "herdlock/store/duration.h"

#include "herdlock/store/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace herdlock {
namespace {

struct Unit {
    std::string_view suffix;
    Millis length;
};

constexpr std::array<Unit, 7> units{
    {{"d", 24h}, {"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}, {"min", 1min}, {"", 1s}}};

} // namespace

Result<Millis> parseDuration(std::string_view text) {
    std::string_view rest = trimmed(text);
    double count = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), count, std::chars_format::fixed);
    rest.remove_prefix(static_cast<std::size_t>(end - rest.begin()));
    const std::string suffix = lowerCase(trimmed(rest));
    const auto* unit = std::ranges::find(units, suffix, &Unit::suffix);
    if (error != std::errc() || unit == units.end() || !std::isfinite(count) || std::signbit(count)) {
        return failure(ErrorCode::InvalidArgument,
                       quote(text) + " is not a duration. Write it like 500ms, 20s, 5m, 2h or 31d.");
    }
    const double millis = count * static_cast<double>(unit->length.count());
    if (millis > static_cast<double>(longestDuration.count())) {
        return failure(ErrorCode::InvalidArgument, "The duration " + quote(text) + " is over the limit of " +
                                                       durationText(longestDuration) + ".");
    }
    return Millis(std::llround(millis));
}

std::string durationText(Millis duration) {
    if (duration == 0ms) {
        return "0s";
    }
    const auto* unit =
        std::ranges::find_if(units, [&](const Unit& each) { return duration % each.length == 0ms; });
    return std::to_string(duration / unit->length) + std::string(unit->suffix);
}

} // namespace herdlock
