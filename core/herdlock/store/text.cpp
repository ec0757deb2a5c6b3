#include "herdlock/store/text.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <locale>

namespace herdlock {
namespace {

void appendHex(std::string& text, std::string_view marker, char byte) {
    constexpr std::string_view digits = "0123456789abcdef";
    const auto value = static_cast<unsigned char>(byte);
    text.append(marker).append({digits[value / 16], digits[value % 16]});
}

std::optional<char> hexAfter(std::string_view marker, std::string_view text) {
    if (!text.starts_with(marker) || text.size() < marker.size() + 2) {
        return std::nullopt;
    }
    const auto byte = parseNumber<std::uint8_t>(text.substr(marker.size(), 2), 16);
    return byte ? std::optional(static_cast<char>(*byte)) : std::nullopt;
}

std::string decodeHex(std::string_view marker, std::string_view text) {
    std::string bytes;
    bytes.reserve(text.size());
    for (auto at = text.find(marker.front()); at != std::string_view::npos; at = text.find(marker.front())) {
        const auto byte = hexAfter(marker, text.substr(at));
        bytes.append(text.substr(0, at)).push_back(byte.value_or(marker.front()));
        text.remove_prefix(at + (byte ? marker.size() + 2 : 1));
    }
    bytes += text;
    return bytes;
}

/// Direction overrides and zero-width marks count as controls: they can make one key look like another.
bool isVisible(char32_t c) {
    const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
    return !(c < 0xa0 || c == 0xfeff || within(0x200b, 0x200f) || within(0x2028, 0x202e) ||
             within(0x2066, 0x2069) || within(0xd800, 0xdfff));
}

/// The length of the visible character that starts `bytes`, or 0.
std::size_t visibleLength(std::string_view bytes) {
    if (static_cast<unsigned char>(bytes.front()) < 0x7f) {
        return bytes.front() >= ' ' && !leadingEscape(bytes) ? 1 : 0;
    }
    std::array<char8_t, 4> encoded{};
    const char8_t* const end = std::ranges::copy(bytes.substr(0, encoded.size()), encoded.data()).out;
    const char8_t* next = nullptr;
    char32_t character = 0;
    char32_t* written = nullptr;
    std::mbstate_t state{};
    std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic())
        .in(state, encoded.data(), end, next, &character, &character + 1, written);
    return isVisible(character) ? static_cast<std::size_t>(next - encoded.data()) : 0;
}

} // namespace

std::string escapeKey(std::string_view bytes) {
    const auto isPlain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '\\'; };
    std::string text(bytes.begin(), std::ranges::find_if_not(bytes, isPlain));
    bytes.remove_prefix(text.size());
    while (!bytes.empty()) {
        const std::size_t length = visibleLength(bytes);
        if (length == 0) {
            appendHex(text, "\\x", bytes.front());
        }
        text += bytes.substr(0, length);
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text;
}

std::string unescapeKey(std::string_view text) {
    return decodeHex("\\x", text);
}

std::optional<char> leadingEscape(std::string_view text) {
    return hexAfter("\\x", text);
}

std::string quote(std::string_view bytes) {
    constexpr std::size_t longest = 120;
    return "'" + escapeKey(bytes.substr(0, longest)) + (bytes.size() > longest ? "...'" : "'");
}

std::string globLiteral(std::string_view bytes) {
    std::string glob;
    for (const char byte : bytes) {
        if (std::string_view("*?[]\\").find(byte) != std::string_view::npos) {
            glob += '\\';
        }
        glob += byte;
    }
    return glob;
}

std::string percentEncode(std::string_view bytes) {
    std::string text;
    for (const char byte : bytes) {
        if (std::isalnum(byte, std::locale::classic()) ||
            std::string_view("-._~:/").find(byte) != std::string_view::npos) {
            text += byte;
        } else {
            appendHex(text, "%", byte);
        }
    }
    return text;
}

std::string percentDecode(std::string_view text) {
    return decodeHex("%", text);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(),
                           [](char c) { return std::tolower(c, std::locale::classic()); });
    return lower;
}

std::optional<std::string_view> field(std::string_view line, std::string_view name) {
    for (auto at = line.find(name); at != std::string_view::npos; at = line.find(name, at + 1)) {
        if (const std::string_view rest = line.substr(at + name.size());
            (at == 0 || line[at - 1] == ' ') && rest.starts_with('=')) {
            return rest.substr(1, rest.find(' ') - 1);
        }
    }
    return std::nullopt;
}

} // namespace herdlock
