#pragma once

#include "base/text/placeholders.h"

#include <vector>

namespace herdlock::ops {

using Captures = Placeholders;

/// A family of keys, such as `price:{region}:{id}`. `{name}` captures one or more bytes, but no `:` and not the
/// separator that stands before it. `{name...}` captures those too, and `*` stands for any number of any bytes;
/// `\xNN` is that very byte. Where there is a choice, earlier parts take the least.
class KeyPattern {
public:
    static Result<KeyPattern> parse(std::string_view text);
    /// Of the names of locks, in which a capture stops at no separator, and may be called `key`.
    static Result<KeyPattern> parseOfLocks(std::string_view text);
    /// The text of the pattern that matches this key alone.
    static std::string exactly(std::string_view key);

    [[nodiscard]] std::optional<Captures> match(std::string_view key) const;
    /// If the key would match but for a separator in a capture: a sentence on that, and on what to write.
    [[nodiscard]] std::optional<QString> nearMiss(std::string_view key) const;
    /// The number of bytes that it spells out, and one more if that is all there is to it.
    [[nodiscard]] std::size_t specificity() const;
    [[nodiscard]] const std::string& text() const { return m_text; }
    /// The bytes before its first wildcard.
    [[nodiscard]] const std::string& start() const { return m_start; }
    [[nodiscard]] bool isOneKey() const { return m_parts.empty(); }
    /// Matches the same keys, and those in which a capture would be empty or hold a separator.
    [[nodiscard]] std::string glob() const;
    /// The key with these captures. Nothing if one is not given, or there is a `*`.
    [[nodiscard]] std::optional<std::string> with(const Captures& captures) const;
    /// Some key that it matches.
    [[nodiscard]] std::string example() const;
    /// A key that both patterns match, if there is one.
    [[nodiscard]] std::optional<std::string> overlap(const KeyPattern& other) const;

    bool operator==(const KeyPattern& other) const { return m_text == other.m_text; }

private:
    /// A wildcard, and the bytes that follow it.
    struct Part {
        std::string capture; ///< Empty for `*`.
        std::string literal;
        std::string separators; ///< The bytes at which the wildcard stops.
    };
    class Matcher;
    class OverlapSearch;

    static Result<KeyPattern> read(std::string_view text, bool stopsAtSeparators);

    std::string m_text;
    std::string m_start;
    std::vector<Part> m_parts;
};

} // namespace herdlock::ops
