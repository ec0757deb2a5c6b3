#include "ops/conventions/convention_draft.h"

#include "ops/keys/key_scan.h"

namespace herdlock::ops {
namespace {

/// Around a word such as "mutex" at either end is the guarded key. Otherwise the last part is what varies.
std::string patternLike(std::string_view key) {
    static const QRegularExpression leading(R"(\A(.*?(?:lock|mutex|lease|semaphore)s?[:._/-]).)",
                                            QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression trailing(R"(.([:._/~-](?:lock|mutex|lease|semaphore)s?)\z)",
                                             QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression stem(R"(\A(.+[:._/-]).)");
    const QString text = QString::fromStdString(KeyPattern::exactly(key));
    if (const auto match = trailing.match(text); match.hasMatch()) {
        return ("{key}" + match.captured(1)).toStdString();
    }
    if (const auto match = leading.match(text); match.hasMatch()) {
        return (match.captured(1) + "{key}").toStdString();
    }
    const auto match = stem.match(text);
    return (match.hasMatch() ? match.captured(1) + "*" : text).toStdString();
}

/// As narrow as one sample allows: its words stay, and what looks random or counted may vary.
std::string shapeLike(std::string_view value) {
    static const QRegularExpression uuid(R"(\A[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\z)");
    static const QRegularExpression piece(R"(([0-9A-Za-z]*\d[0-9A-Za-z]*)|[A-Za-z]+|[\s\S])");
    const QString text = QString::fromLatin1(QByteArrayView(value));
    if (uuid.match(text).hasMatch()) {
        return "(?<token>[0-9a-fA-F-]{36})";
    }
    if (value == "1") {
        return "1";
    }
    QString shape;
    for (const QRegularExpressionMatch& match : piece.globalMatch(text)) {
        const QString part = match.captured();
        if (match.hasCaptured(1)) {
            shape += std::ranges::all_of(part, [](QChar each) { return each.isDigit(); }) ? R"(\d+)" : R"(\w+)";
        } else if (const char16_t code = part.front().unicode(); code < ' ' || code > '~') {
            shape += QString(R"(\x%1)").arg(static_cast<uint>(code), 2, 16, QChar('0'));
        } else {
            shape += QRegularExpression::escape(part);
        }
    }
    return shape.toStdString();
}

} // namespace

ConventionDraft ConventionDraft::of(std::string_view key, const Head& head, ServerKind server) {
    static const QRegularExpression word(R"([A-Za-z]\w+)");
    ConventionDraft draft{.pattern = patternLike(key)};
    draft.name = word.match(QString::fromStdString(draft.pattern).remove("{key}")).captured();
    const auto& shipped = Conventions::shipped();
    const auto same = std::ranges::find_if(
        shipped, [&](const auto& each) { return !each->pattern && each->read(head, server); });
    if (same != shipped.end()) {
        draft.like = (*same)->name.toStdString();
    } else {
        draft.value = shapeLike(std::string_view(head.value.bytes).substr(0, longestLockValue));
        draft.type = head.facts.type == KeyType::String ? "" : nameOf(head.facts.type);
    }
    return draft;
}

TomlFields ConventionDraft::fields() const {
    const auto unlessEmpty = [](const std::string& text) {
        return text.empty() ? TomlValue() : TomlValue(text);
    };
    return {{"like", unlessEmpty(like)},
            {"pattern", pattern},
            {"type", like.empty() ? unlessEmpty(type) : TomlValue()},
            {"value", like.empty() ? TomlValue(value) : TomlValue()},
            {"guards", unlessEmpty(guards)},
            {"expect", unlessEmpty(expect)}};
}

Result<Convention> ConventionDraft::read() const {
    TomlReader form = TomlReader::of(fields());
    return readConvention({}, form, Conventions::shipped());
}

ConventionPreview ConventionPreview::of(const Session& session, const Convention& convention,
                                        const std::stop_token& stop) {
    constexpr std::size_t mostMatches = 200;
    std::map<std::string, NameParts> named;
    const auto take = [&](std::string_view key, const KeyFacts&) {
        if (auto parts = convention.partsOf(key)) {
            named.emplace(key, std::move(*parts));
        }
        return named.size() < mostMatches;
    };
    const auto summary = session.inspector().scan(convention.glob().value_or("*"), Detail::Name, take, stop);
    ConventionPreview preview{.problem = stop.stop_requested() ? std::nullopt : gapIn(summary)};
    preview.whole = summary && !summary->endedEarly && !preview.problem;

    std::vector<std::string> names;
    std::ranges::transform(named, std::back_inserter(names), [](const auto& each) { return each.first; });
    auto heads = session.inspector().heads(names, longestLockValue);
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (const Head* head = presentIn(heads[i])) {
            preview.matches.push_back({names[i], convention.read(*head, session.profile().url.kind).has_value(),
                                       convention.keyOf(named.at(names[i]))});
        }
    }
    return preview;
}

} // namespace herdlock::ops
