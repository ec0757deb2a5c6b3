#include "monitor/queries/convention_draft.h"

#include "catalog/conventions/lock_clues.h"
#include "monitor/queries/key_scan.h"

namespace herdlock::ops {
namespace {

/// A lock's name with a capture for each id, and the same without its word for a lock.
struct NameGuess {
    QString pattern;
    QString guards;
};

/// It errs on the narrow side: `lock:{key}` would take in `lock:user:42` as well.
NameGuess guessFrom(std::string_view key, const QString& family) {
    static const QRegularExpression id(
        R"((?<![A-Za-z0-9])(?:\d+|(?=[a-f-]*\d)[0-9a-f][0-9a-f-]{6,}[0-9a-f])(?![A-Za-z0-9]))");
    static const QRegularExpression word(R"(\A(?:lock|mutex)s?[:._/-]|[:._/~-](?:lock|mutex)s?\z)",
                                         QRegularExpression::CaseInsensitiveOption);
    QString pattern = QString::fromStdString(KeyPattern::exactly(key)).replace(id, "*");
    // Its family shows what else varies, but may have lost the end of the name.
    if (!pattern.contains('*') && hasLockWord(parseKey(family)) && !family.contains('{')) {
        pattern = family;
    }
    for (int number = 1; pattern.contains('*'); ++number) {
        pattern.replace(pattern.indexOf('*'), 1, number == 1 ? QString("{id}") : QString("{id%1}").arg(number));
    }
    const QString guards = QString(pattern).remove(word);
    return {pattern, guards == pattern ? QString() : guards};
}

QString patternWithoutSecret(const LockNames& names, std::string_view key) {
    const Convention* convention = names.firstNaming(key);
    const auto parts = convention != nullptr ? convention->partsOf(key) : std::nullopt;
    return parts && convention->pattern && !names.conventions().masks.hides(parts->prefix)
               ? QString::fromStdString(KeyPattern::exactly(parts->prefix) + convention->pattern->text())
               : QString();
}

ConventionDraft draftOfSaved(const Convention& saved) {
    const auto textOf = [](const std::optional<KeyPattern>& pattern) { return pattern ? pattern->text() : ""; };
    return {.name = saved.name,
            .isSaved = true,
            .kind = saved.kind,
            .pattern = textOf(saved.pattern),
            .expect = saved.expect ? durationText(*saved.expect) : "",
            .guards = textOf(saved.guards) == "{key}" ? "" : textOf(saved.guards)};
}

} // namespace

QString freeNameFor(const QString& pattern, const ConventionList& taken) {
    static const QRegularExpression capture(R"(\{\w+\}|\\x..)");
    static const QRegularExpression gap(R"([^A-Za-z0-9_]+)");
    const QString stem =
        QString(pattern).replace(capture, " ").split(gap, Qt::SkipEmptyParts).join('-').left(50);
    QString name = stem;
    for (int number = 2; conventionNamed(taken, name); ++number) {
        name = stem + "-" + QString::number(number);
    }
    return name;
}

// Its words stay, and what looks random or counted may vary.
std::string shapeLike(std::string_view value) {
    static const QRegularExpression uuid(R"(\A[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\z)");
    static const QRegularExpression piece(R"(([0-9A-Za-z]*\d[0-9A-Za-z]*)|[A-Za-z]+|[\s\S])");
    const QString text = QString::fromLatin1(QByteArrayView(value));
    // Not as a token, because it may be a worker's fixed id.
    if (uuid.match(text).hasMatch()) {
        return "[0-9a-fA-F-]{36}";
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

ConventionDraft ConventionDraft::of(const LockNames& names, std::string_view key, const LockReport* lock) {
    if (const Convention* first = names.firstNaming(key); first != nullptr && first->takesAnyValue()) {
        return draftOfSaved(*first);
    }
    const auto [pattern, guards] =
        names.conventions().masks.hides(key)
            ? NameGuess{patternWithoutSecret(names, key), {}}
            : guessFrom(key, lock != nullptr && lock->family ? lock->family->title : QString());
    ConventionDraft draft{.name = freeNameFor(pattern, names.conventions().all),
                          .pattern = pattern.toStdString()};
    if (lock == nullptr || !lock->identity().guards) {
        draft.guards = guards.toStdString();
    }
    if (lock != nullptr && !lock->isOnlyPossible()) {
        draft.kind = lock->identity().kind;
    }
    // Under such a name only the value tells a lock from the cached data beside it.
    if (lock != nullptr && lock->isOnlyPossible() && !names.mayBeLock(key) && !hasLockWord(key) &&
        conventionNamed(Conventions::shipped(), lock->identity().convention->name)) {
        draft.like = lock->identity().convention->name.toStdString();
    }
    return draft;
}

TomlFields ConventionDraft::fields() const {
    const auto unlessEmpty = [](const std::string& text) {
        return text.empty() ? TomlValue() : TomlValue(text);
    };
    return {{"kind", kind ? TomlValue(nameOf(*kind).toStdString()) : TomlValue()},
            {"like", unlessEmpty(like)},
            {"pattern", pattern},
            {"type", value ? unlessEmpty(type) : TomlValue()},
            {"value", value ? TomlValue(*value) : TomlValue()},
            {"guards", unlessEmpty(guards)},
            {"expect", unlessEmpty(expect)}};
}

Result<Convention> ConventionDraft::read() const {
    if (parseDuration(expect) == 0ms) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("With a time of 0, every live holder's lock would be stale."));
    }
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

    const LockNames lockNames = session.lockNames();
    std::vector<std::string> names;
    std::ranges::transform(named, std::back_inserter(names), [](const auto& each) { return each.first; });
    auto heads = session.inspector().heads(names, longestLockValue);
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (const Head* head = presentIn(heads[i])) {
            const auto guards = convention.keyOf(named.at(names[i]));
            preview.matches.push_back({names[i], convention.read(*head, session.profile().url.kind).has_value(),
                                       guards ? guards : lockNames.keyOf(names[i])});
        }
    }
    return preview;
}

} // namespace herdlock::ops
