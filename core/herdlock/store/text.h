#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace herdlock {

/// A key as people see and type it: control characters, bytes that are not UTF-8 and a backslash
/// that would read as an escape become `\xNN`.
std::string escapeKey(std::string_view bytes);
std::string unescapeKey(std::string_view text);

/// The byte that a `\xNN` at the start of `text` stands for.
std::optional<char> leadingEscape(std::string_view text);

/// Untrusted bytes, escaped, shortened and in quotes, for a message.
std::string quote(std::string_view bytes);

/// A glob that matches exactly these bytes.
std::string globLiteral(std::string_view bytes);

std::string percentEncode(std::string_view bytes);
/// A percent sign without two hex digits after it stands for itself.
std::string percentDecode(std::string_view text);

std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trimmed(std::string_view text);
std::string lowerCase(std::string_view text);

/// The value of the word `name=value` in a line of words.
std::optional<std::string_view> field(std::string_view line, std::string_view name);

/// Nothing unless all of `text` is a number that fits.
template <class Number>
std::optional<Number> parseNumber(std::string_view text, int base = 10) {
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

template <class Number>
std::optional<Number> numberField(std::string_view line, std::string_view name) {
    return parseNumber<Number>(field(line, name).value_or(""));
}

} // namespace herdlock
