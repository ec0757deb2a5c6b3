#include "ops/recipes/key_pattern.h"

#include "herdlock/store/text.h"

#include <QRegularExpression>

namespace herdlock::ops {

namespace {

tl::unexpected<Error> wrongPattern(std::string_view text, const QString& cause) {
    return failure(
        ErrorCode::InvalidArgument,
        QObject::tr("The pattern '%1' is wrong: %2.").arg(QString::fromUtf8(QByteArrayView(text)), cause));
}

} // namespace

Result<KeyPattern> KeyPattern::parse(std::string_view text) {
    return parseOfLocks(text).and_then([&](KeyPattern pattern) -> Result<KeyPattern> {
        if (std::ranges::count(pattern.m_parts, "key", &Part::capture) != 0) {
            return wrongPattern(
                text, QObject::tr("a capture is a word other than 'key', which stands for the whole key"));
        }
        return pattern;
    });
}

Result<KeyPattern> KeyPattern::parseOfLocks(std::string_view text) {
    const auto wrong = std::bind_front(wrongPattern, text);
    if (text.empty()) {
        return wrong(QObject::tr("it is empty"));
    }
    KeyPattern pattern;
    pattern.m_text = text;
    std::string_view rest = text;
    const auto takeLiteral = [&] {
        const std::string_view literal = rest.substr(0, rest.find_first_of("*{"));
        rest.remove_prefix(literal.size());
        return unescapeKey(literal);
    };
    for (pattern.m_start = takeLiteral(); !rest.empty();) {
        const std::size_t last = rest.front() == '*' ? 0 : rest.find('}');
        const std::string capture(last == 0 ? "" : rest.substr(1, last - 1));
        static const QRegularExpression name(R"(\A[A-Za-z_]\w*\z)");
        if (last == std::string_view::npos ||
            (last != 0 && !name.match(QString::fromStdString(capture)).hasMatch())) {
            return wrong(
                QObject::tr("a capture is a word in braces, as in {id}. Write \\x7b for a brace itself"));
        }
        if (!capture.empty() && std::ranges::count(pattern.m_parts, capture, &Part::capture) != 0) {
            return wrong(QObject::tr("two captures have the same name"));
        }
        if (!pattern.m_parts.empty() && pattern.m_parts.back().literal.empty()) {
            return wrong(QObject::tr("two wildcards need something between them"));
        }
        rest.remove_prefix(last + 1);
        pattern.m_parts.push_back({capture, takeLiteral()});
    }
    return pattern;
}

std::string KeyPattern::exactly(std::string_view key) {
    return shown(key).replace('*', "\\x2a").replace('{', "\\x7b").toStdString();
}

std::optional<Captures> KeyPattern::match(std::string_view key) const {
    if (!key.starts_with(m_start)) {
        return std::nullopt;
    }
    key.remove_prefix(m_start.size());
    Captures captures;
    for (const Part& part : m_parts) {
        const std::size_t least = part.capture.empty() ? 0 : 1;
        const std::size_t end =
            &part == &m_parts.back() ? key.rfind(part.literal) : key.find(part.literal, least);
        if (end == std::string_view::npos || end < least) {
            return std::nullopt;
        }
        if (!part.capture.empty()) {
            captures[part.capture] = key.substr(0, end);
        }
        key.remove_prefix(end + part.literal.size());
    }
    return key.empty() ? std::optional(captures) : std::nullopt;
}

std::size_t KeyPattern::specificity() const {
    std::size_t spelled = m_start.size() + (m_parts.empty() ? 1 : 0);
    for (const Part& part : m_parts) {
        spelled += part.literal.size();
    }
    return spelled;
}

std::string KeyPattern::glob() const {
    std::string glob = globLiteral(m_start);
    for (const Part& part : m_parts) {
        glob += "*" + globLiteral(part.literal);
    }
    return glob;
}

std::optional<std::string> KeyPattern::with(const Captures& captures) const {
    std::string key = m_start;
    for (const Part& part : m_parts) {
        const auto given = captures.find(part.capture);
        if (given == captures.end()) {
            return std::nullopt;
        }
        key += given->second + part.literal;
    }
    return key;
}

std::string KeyPattern::example() const {
    std::string key = m_start;
    for (const Part& part : m_parts) {
        key += "1" + part.literal;
    }
    return key;
}

std::optional<std::string> KeyPattern::overlap(const KeyPattern& other) const {
    std::vector candidates{example(), other.example()};
    if (!m_parts.empty() && !other.m_parts.empty()) {
        // Wildcards take in anything, so only the starts and the ends can disagree.
        const auto longer = [](const std::string& a, const std::string& b) {
            return a.size() < b.size() ? b : a;
        };
        candidates.push_back(longer(m_start, other.m_start) + example().substr(m_start.size()) +
                             other.example().substr(other.m_start.size()) +
                             longer(m_parts.back().literal, other.m_parts.back().literal));
    }
    const auto found = std::ranges::find_if(
        candidates, [&](const std::string& key) { return match(key) && other.match(key); });
    return found == candidates.end() ? std::nullopt : std::optional(*found);
}

} // namespace herdlock::ops
