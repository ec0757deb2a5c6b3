#include "catalog/keys/key_pattern.h"

#include "catalog/keys/outer_space.h"
#include "herdlock/store/text.h"

#include <QRegularExpression>
#include <QVarLengthArray>

#include <deque>
#include <set>

namespace herdlock::ops {

namespace {

tl::unexpected<Error> wrongPattern(std::string_view text, const QString& cause) {
    return failure(
        ErrorCode::InvalidArgument,
        QObject::tr("The pattern '%1' is wrong: %2.").arg(QString::fromUtf8(QByteArrayView(text)), cause));
}

std::string separatorsAfter(std::string_view literal) {
    const QChar last = QChar::fromLatin1(literal.empty() ? ':' : literal.back());
    return last == ':' || last.unicode() > 127 || last.isLetterOrNumber() ? ":"
                                                                          : std::string{':', literal.back()};
}

} // namespace

/// Backtracks, but tries no end of a part twice, so that no key can make it slow.
class KeyPattern::Matcher {
public:
    Matcher(const std::vector<Part>& parts, std::string_view key)
        : m_parts(parts), m_key(key), m_states(std::ssize(parts)) {}

    std::optional<Captures> run() {
        if (!matchFrom(0, 0)) {
            return std::nullopt;
        }
        Captures captures;
        for (qsizetype index = 0; const Part& part : m_parts) {
            if (const std::string_view taken = m_states[index++].taken; !part.capture.empty()) {
                captures[part.capture] = taken;
            }
        }
        return captures;
    }

private:
    struct State {
        std::size_t end = 0;   ///< Earlier ends have failed.
        std::size_t limit = 0; ///< The next separator.
        std::string_view taken{};
    };

    bool matchFrom(std::size_t index, std::size_t start) {
        if (index == m_parts.size()) {
            return start == m_key.size();
        }
        const Part& part = m_parts[index];
        State& state = m_states[static_cast<qsizetype>(index)];
        if (state.limit <= start) {
            state.limit = std::min(m_key.find_first_of(part.separators, start), m_key.size());
        }
        const std::size_t ofLast =
            index + 1 == m_parts.size() ? m_key.size() - std::min(part.literal.size(), m_key.size()) : 0;
        state.end = std::max({state.end, start + (part.capture.empty() ? 0 : 1), ofLast});
        for (; (state.end = m_key.find(part.literal, state.end)) <= state.limit; ++state.end) {
            if (matchFrom(index + 1, state.end + part.literal.size())) {
                state.taken = m_key.substr(start, state.end - start);
                return true;
            }
        }
        return false;
    }

    const std::vector<Part>& m_parts;
    std::string_view m_key;
    QVarLengthArray<State, 8> m_states;
};

/// Walks through two patterns at once, a byte at a time.
class KeyPattern::OverlapSearch {
public:
    OverlapSearch(const KeyPattern& one, const KeyPattern& other)
        : m_ours(stepsOf(one)), m_theirs(stepsOf(other)) {}

    std::optional<std::string> run() {
        for (visit({0, 0, {}}); !m_queue.empty(); m_queue.pop_front()) {
            const auto [i, j, key] = m_queue.front();
            const Step* ours = i < m_ours.size() ? &m_ours[i] : nullptr;
            const Step* theirs = j < m_theirs.size() ? &m_theirs[j] : nullptr;
            if (ours == nullptr && theirs == nullptr) {
                return key;
            }
            if (ours != nullptr && ours->repeats) {
                visit({i + 1, j, key});
            }
            if (theirs != nullptr && theirs->repeats) {
                visit({i, j + 1, key});
            }
            if (ours != nullptr && theirs != nullptr) {
                const char byte = ours->byte.value_or(theirs->byte.value_or('1'));
                if (ours->takes(byte) && theirs->takes(byte)) {
                    visit({ours->after(i), theirs->after(j), key + byte});
                }
            }
        }
        return std::nullopt;
    }

private:
    struct Step {
        [[nodiscard]] bool takes(char c) const {
            return byte ? c == *byte : separators.find(c) == std::string_view::npos;
        }
        [[nodiscard]] std::size_t after(std::size_t index) const { return repeats ? index : index + 1; }

        std::optional<char> byte{}; ///< Nothing for a wildcard.
        std::string_view separators{};
        bool repeats = false; ///< Any number of times, or not at all.
    };
    struct Place {
        std::size_t ours;
        std::size_t theirs;
        std::string key;
    };

    static std::vector<Step> stepsOf(const KeyPattern& pattern) {
        std::vector<Step> steps;
        const auto spell = [&](const std::string& literal) {
            std::ranges::transform(literal, std::back_inserter(steps), [](char c) { return Step{c}; });
        };
        spell(pattern.m_start);
        for (const Part& part : pattern.m_parts) {
            if (!part.capture.empty()) {
                steps.push_back({.separators = part.separators});
            }
            steps.push_back({.separators = part.separators, .repeats = true});
            spell(part.literal);
        }
        return steps;
    }

    void visit(Place place) {
        if (m_seen.emplace(place.ours, place.theirs).second) {
            m_queue.push_back(std::move(place));
        }
    }

    std::vector<Step> m_ours;
    std::vector<Step> m_theirs;
    std::set<std::pair<std::size_t, std::size_t>> m_seen;
    std::deque<Place> m_queue;
};

Result<KeyPattern> KeyPattern::parse(std::string_view text) {
    return read(text, true).and_then([&](KeyPattern pattern) -> Result<KeyPattern> {
        if (std::ranges::count(pattern.m_parts, "key", &Part::capture) != 0) {
            return wrongPattern(
                text, QObject::tr("a capture is a word other than 'key', which stands for the whole key"));
        }
        return pattern;
    });
}

Result<KeyPattern> KeyPattern::parseOfLocks(std::string_view text) {
    return read(text, false);
}

Result<KeyPattern> KeyPattern::read(std::string_view text, bool stopsAtSeparators) {
    const auto wrong = std::bind_front(wrongPattern, text);
    if (text.empty()) {
        return wrong(QObject::tr("it is empty"));
    }
    if (const auto cause = outerSpaceIn(text)) {
        return wrong(*cause);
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
        std::string capture(last == 0 ? "" : rest.substr(1, last - 1));
        const bool takesRest = capture.ends_with("...");
        capture.resize(capture.size() - (takesRest ? 3 : 0));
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
        const std::string& before = pattern.m_parts.empty() ? pattern.m_start : pattern.m_parts.back().literal;
        const bool stops = stopsAtSeparators && !capture.empty() && !takesRest;
        pattern.m_parts.push_back({capture, takeLiteral(), stops ? separatorsAfter(before) : ""});
    }
    return pattern;
}

std::string KeyPattern::exactly(std::string_view key) {
    return QString::fromStdString(escapeWithOuterSpace(key))
        .replace('*', "\\x2a")
        .replace('{', "\\x7b")
        .toStdString();
}

std::optional<Captures> KeyPattern::match(std::string_view key) const {
    return key.starts_with(m_start) ? Matcher(m_parts, key.substr(m_start.size())).run() : std::nullopt;
}

std::optional<QString> KeyPattern::nearMiss(std::string_view key) const {
    if (!key.starts_with(m_start) || match(key)) {
        return std::nullopt;
    }
    std::vector<Part> loose = m_parts;
    std::ranges::for_each(loose, [](Part& part) { part.separators.clear(); });
    Captures captures = Matcher(loose, key.substr(m_start.size())).run().value_or(Captures());
    for (const Part& part : m_parts) {
        const std::string& taken = captures[part.capture];
        if (const std::size_t at = taken.find_first_of(part.separators); at != std::string::npos) {
            return QObject::tr("{%1} stops at '%2'. To take the rest of the key, write {%1...} in the pattern.")
                .arg(displayText(part.capture), displayText(taken.substr(at, 1)));
        }
    }
    return std::nullopt;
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
    for (const std::string& key : {example(), other.example()}) {
        if (match(key) && other.match(key)) {
            return key;
        }
    }
    return OverlapSearch(*this, other).run();
}

} // namespace herdlock::ops
