#include "catalog/conventions/convention.h"

namespace herdlock::ops {

const std::shared_ptr<const Convention>& Convention::unknown() {
    static const auto convention =
        std::make_shared<const Convention>(Convention{.name = "unknown", .title = QObject::tr("Unknown")});
    return convention;
}

std::optional<NameParts> Convention::partsOf(std::string_view lock) const {
    if (!pattern) {
        return std::nullopt;
    }
    const std::string& start = pattern->start();
    const bool mayBePrefixed = prefix != Prefix::None && !start.empty();
    for (std::size_t at = mayBePrefixed ? lock.find(start) : 0; at != std::string_view::npos;
         at = mayBePrefixed ? lock.find(start, at + 1) : std::string_view::npos) {
        // This is what keeps clock: and block: from being read as lock: with a prefix.
        if (at != 0 && prefix == Prefix::EndingInColon && lock[at - 1] != ':') {
            continue;
        }
        // A later start has less room for the same ending, so it cannot match either.
        auto captures = pattern->match(lock.substr(at));
        if (!captures ||
            (nameCheck && !nameCheck->match(QString::fromLatin1(QByteArrayView(lock))).hasMatch())) {
            return std::nullopt;
        }
        return NameParts{std::string(lock.substr(0, at)), std::move(*captures)};
    }
    return std::nullopt;
}

std::optional<Placeholders> Convention::read(const Head& head, ServerKind server) const {
    if (takesAnyValue()) {
        const KeyType found = head.facts.type;
        const bool mayBeLock =
            head.whole && (found == KeyType::String || found == KeyType::Hash || found == KeyType::SortedSet);
        return mayBeLock || kind == LockKind::Data ? std::optional(Placeholders()) : std::nullopt;
    }
    const bool differs = server == ServerKind::Memcached && memcachedValue;
    const auto& shape = differs ? memcachedValue : value;
    if (!shape || !head.whole || head.facts.type != (differs ? KeyType::String : type)) {
        return std::nullopt;
    }
    // In Latin-1, so that any bytes can be matched, and come out as they went in.
    const QString text = QString::fromLatin1(QByteArrayView(head.value.bytes));
    const QRegularExpressionMatch match = shape->match(text);
    if (!match.hasMatch()) {
        return std::nullopt;
    }
    Placeholders groups;
    const QStringList names = shape->namedCaptureGroups();
    for (int group = 0; group < names.size(); ++group) {
        if (!names[group].isEmpty() && match.capturedLength(group) > 0) {
            groups[names[group].toStdString()] = match.captured(group).toLatin1().toStdString();
        }
    }
    return groups;
}

std::optional<std::string> Convention::glob() const {
    return pattern ? std::optional((prefix == Prefix::None ? "" : "*") + pattern->glob()) : std::nullopt;
}

std::optional<std::string> Convention::keyOf(const NameParts& parts) const {
    const auto key = guards ? guards->with(parts.captures) : std::nullopt;
    return key ? std::optional(parts.prefix + *key) : std::nullopt;
}

std::optional<std::string> Convention::lockOf(std::string_view key) const {
    const auto captures = guards ? guards->match(key) : std::nullopt;
    return captures && pattern ? pattern->with(*captures) : std::nullopt;
}

Convention Convention::withoutStart(std::size_t length) const {
    Convention shorter = *this;
    shorter.prefix = Prefix::None;
    for (auto* names : {&shorter.pattern, &shorter.guards}) {
        const auto rest = *names && (*names)->start().size() >= length
                              ? KeyPattern::parseOfLocks((*names)->text().substr(length))
                              : Result<KeyPattern>();
        *names = rest && !rest->text().empty() ? std::optional(*rest) : std::nullopt;
    }
    return shorter;
}

std::optional<LockName> Convention::lockName() const {
    const auto placeholders = placeholdersIn(pattern ? pattern->text() : "");
    if (!pattern || placeholders.size() != 1 ||
        (guards && guards->text() != "{" + placeholders.front() + "}")) {
        return std::nullopt;
    }
    const auto parsed = LockName::parse(pattern->with({{placeholders.front(), "{key}"}}).value_or(""));
    return parsed ? std::optional(*parsed) : std::nullopt;
}

std::optional<WakeUp> Convention::wakeUpOf(std::string_view lock, std::string_view urlPrefix) const {
    if (!wakeUp) {
        return std::nullopt;
    }
    NameParts parts = partsOf(lock).value_or(NameParts());
    const std::string whole = std::string(urlPrefix).append(lock);
    parts.captures["lock"] = wakeUp->way == WakeUp::Way::Channel ? whole : std::string(lock);
    parts.captures["tag"] = whole.find('{') == std::string::npos ? "{" + whole + "}" : whole;
    if (!checkPlaceholders(wakeUp->name, parts.captures)) {
        return std::nullopt;
    }
    const std::string before = wakeUp->way == WakeUp::Way::List ? parts.prefix : "";
    return WakeUp{wakeUp->way, before + fillIn(wakeUp->name, parts.captures), wakeUp->message};
}

} // namespace herdlock::ops
