#include "base/values/php_text.h"

#include "herdlock/store/text.h"

#include <algorithm>

namespace herdlock::ops {
namespace {

/// Each step is false once the reading has ended, and m_out says why.
class PhpReader {
public:
    explicit PhpReader(std::string_view serialized) : m_rest(serialized) {}

    Decoded read() {
        if (member(0, {}) && !trimmed(m_rest).empty()) {
            stop(Decoded::End::Damaged);
        }
        return std::move(m_out);
    }

private:
    /// Reads a value, and makes a row of the first line that it prints.
    bool member(std::size_t depth, const QString& name) {
        const std::size_t row = m_out.rows.size();
        const std::size_t start = m_out.bytes.size();
        m_out.rows.push_back({static_cast<int>(depth), name});
        const bool isRead = value(depth);
        const std::string_view printed = std::string_view(m_out.bytes).substr(start);
        QString line = QString::fromUtf8(QByteArrayView(printed.substr(0, printed.find('\n'))));
        if (line.endsWith('[') || line.endsWith('{')) {
            line += (isRead ? QString::number(m_lastCount) : "…") + (line.endsWith('[') ? "]" : "}");
        }
        m_out.rows[row].value = line;
        return isRead;
    }

    bool namedMember(std::size_t depth) {
        const std::size_t start = m_out.bytes.size();
        // Only a number or a text can be a name.
        if (!m_rest.empty() && m_rest.front() != 'i' && m_rest.front() != 's') {
            return stop(Decoded::End::Damaged);
        }
        if (!value(depth)) {
            return false;
        }
        const QString name = QString::fromStdString(m_out.bytes.substr(start));
        // PHP marks a private or protected property with its class, between zero bytes.
        return print(" => ") &&
               member(depth, name.startsWith('"') ? name.sliced(1).chopped(1).section("\\x00", -1) : name);
    }

    bool value(std::size_t depth) {
        if (m_rest.starts_with('N')) {
            return skip("N;") && print("null");
        }
        const std::string_view tag = m_rest.substr(0, 1);
        if (tag.empty() || !skip(tag) || !skip(":")) {
            return tag.empty() && stop(Decoded::End::Early);
        }
        std::string_view word;
        switch (tag.front()) {
        case 'b':
            return until(';', word) && print(word == "0" ? "false" : "true");
        case 'i':
        case 'd':
            return until(';', word) && print(word);
        case 'r':
        case 'R':
            return until(';', word) && print("reference to value ") && print(word);
        case 's':
            return print("\"") && counted("\"", "\";") && print("\"");
        case 'E':
            return print("enum ") && counted("\"", "\";");
        case 'a':
            return print("[") && members(depth) && print("]");
        case 'O':
            return counted("\"", "\":") && print(" {") && members(depth) && print("}");
        case 'C':
            return counted("\"", "\":") && print(" {") && counted("{", "}") && print("}");
        default:
            return stop(Decoded::End::Damaged);
        }
    }

    bool members(std::size_t depth) {
        std::size_t count = 0;
        if (!number(count) || !skip("{") || (depth == deepestValue && !stop(Decoded::End::Limit))) {
            return false;
        }
        for (std::size_t i = 0; i < count; ++i) {
            if (!(newLine(depth + 1) && namedMember(depth + 1))) {
                return false;
            }
        }
        m_lastCount = count;
        return skip("}") && (count == 0 || newLine(depth));
    }

    /// A length, then that many bytes between two marks. Prints them, or as many as there are.
    bool counted(std::string_view before, std::string_view after) {
        std::size_t length = 0;
        if (!number(length) || !skip(before)) {
            return false;
        }
        print(escapeKey(m_rest.substr(0, length)));
        m_rest.remove_prefix(std::min(length, m_rest.size()));
        return skip(after);
    }

    bool number(std::size_t& result) {
        std::string_view word;
        if (!until(':', word)) {
            return false;
        }
        const auto parsed = parseNumber<std::size_t>(word);
        result = parsed.value_or(0);
        return parsed || stop(Decoded::End::Damaged);
    }

    bool until(char end, std::string_view& numeral) {
        numeral = m_rest.substr(0, m_rest.find_first_not_of("0123456789+-.eEINFA"));
        m_rest.remove_prefix(numeral.size());
        return skip({&end, 1}) && (!numeral.empty() || stop(Decoded::End::Damaged));
    }

    bool skip(std::string_view expected) {
        if (!m_rest.starts_with(expected)) {
            return stop(expected.starts_with(m_rest) ? Decoded::End::Early : Decoded::End::Damaged);
        }
        m_rest.remove_prefix(expected.size());
        return true;
    }

    bool newLine(std::size_t depth) {
        constexpr std::size_t deepestIndent = 16;
        return print("\n" + std::string(2 * std::min(depth, deepestIndent), ' '));
    }

    bool print(std::string_view text) {
        m_out.bytes += text;
        return true;
    }

    bool stop(Decoded::End why) {
        m_out.end = why;
        return false;
    }

    std::string_view m_rest;
    Decoded m_out;
    std::size_t m_lastCount = 0; ///< Of the members of the array or object that ended last.
};

} // namespace

Decoded describePhp(std::string_view serialized) {
    return PhpReader(serialized).read();
}

} // namespace herdlock::ops
