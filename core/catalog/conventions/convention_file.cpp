#include "catalog/conventions/convention_file.h"

#include "herdlock/store/text.h"

#include <cmath>

namespace herdlock::ops {
namespace {

Result<QRegularExpression> compiled(const std::string& text) {
    QRegularExpression expression(QString::fromLatin1(QByteArrayView(text)));
    if (!expression.isValid()) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("This is not a regular expression: %1.").arg(expression.errorString()));
    }
    return expression;
}

/// Checked by itself first, so that a stray bracket cannot escape the anchors.
Result<QRegularExpression> compiledWhole(const std::string& text) {
    return compiled(text).and_then([&](const auto&) { return compiled("\\A(?:" + text + ")\\z"); });
}

Result<Convention::Prefix> prefixNamed(const std::string& text) {
    constexpr std::array<std::string_view, 3> names{"none", "colon", "any"};
    const auto* found = std::ranges::find(names, lowerCase(text));
    if (found == names.end()) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("%1 is not a kind of prefix: use none, colon or any.").arg(quote(text).c_str()));
    }
    return static_cast<Convention::Prefix>(found - names.begin());
}

Result<KeyType> lockTypeNamed(const std::string& text) {
    const KeyType type = keyTypeNamed(lowerCase(text));
    if (type != KeyType::String && type != KeyType::Hash && type != KeyType::SortedSet) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("%1 is not a type of lock: use string, hash or zset.").arg(quote(text).c_str()));
    }
    return type;
}

class ConventionReader {
public:
    ConventionReader(TomlReader& file, Convention model, bool isShipped)
        : m_file(file), m_read(std::move(model)), m_isShipped(isShipped) {}

    Result<Convention> run() {
        readName();
        readValue();
        readDatabases();
        readWakeUp();
        take(m_read.expect, m_file.duration("expect"));
        take(m_read.usual, m_file.duration("usual"));
        take(m_read.ignoredAfter, m_file.duration("ignored_after"));
        take(m_read.neverDeleted, m_file.flag("never_deleted"));
        take(m_read.regenerates, m_file.flag("regenerate"));
        take(m_read.hasOwnFormat, m_file.flag("own_format"));
        take(m_read.enabled, m_file.flag("enabled"));
        take(m_read.title, words("title"));
        m_read.title = m_read.title.isEmpty() ? m_read.name : m_read.title;
        take(m_read.caution, words("caution"));
        take(m_read.insteadOfRelease, words("instead_of_release"));
        readKind();
        for (const std::string& lead : m_file.list("mask").value_or(std::vector<std::string>())) {
            if (lead.empty()) {
                m_file.reportError("mask", QObject::tr("mask needs the text that stands before a secret."));
            } else {
                m_read.mask.push_back(lead);
            }
        }
        return m_file.finish().map([this] { return m_read; });
    }

private:
    template <class Field, class Given>
    static void take(Field& field, std::optional<Given> given) {
        if (given) {
            field = std::move(*given);
        }
    }

    std::optional<QString> words(const std::string& field) {
        const auto text = m_file.text(field);
        return text ? std::optional(QString::fromStdString(*text).simplified()) : std::nullopt;
    }

    void requireKnown(const std::string& field, std::string_view text, const QStringList& known) {
        const QStringList named = known.filter(QRegularExpression("."));
        for (const std::string& placeholder : placeholdersIn(text)) {
            if (!known.contains(displayText(placeholder))) {
                m_file.reportError(field,
                                   QObject::tr("%1 uses {%2}, which nothing captures.")
                                           .arg(displayText(field), displayText(placeholder)) +
                                       (named.isEmpty()
                                            ? QString()
                                            : " " + QObject::tr("It can use {%1}.").arg(named.join("}, {"))));
            }
        }
    }

    [[nodiscard]] QStringList captures() const {
        QStringList names;
        for (const std::string& placeholder : placeholdersIn(m_read.pattern ? m_read.pattern->text() : "")) {
            names += displayText(placeholder);
        }
        return names;
    }

    void readName() {
        if (const auto pattern = m_file.parsed("pattern", KeyPattern::parseOfLocks)) {
            // What the model says of its own names does not hold for others, but its library adds its prefix to
            // any.
            m_read.pattern = pattern;
            m_read.nameCheck.reset();
            m_read.covers.clear();
            m_read.guards =
                captures().contains("key") ? std::optional(*KeyPattern::parseOfLocks("{key}")) : std::nullopt;
            if (!m_read.guards && !m_file.has("guards") && captures().contains("key", Qt::CaseInsensitive)) {
                m_file.reportError(
                    "pattern",
                    QObject::tr(
                        "The guarded key is captured as {key}, in lower case. Correct it, or give the capture another name."));
            }
            if (pattern->specificity() == 0) {
                m_file.reportError(
                    "pattern",
                    QObject::tr("The pattern must contain some fixed text, or every key would match."));
            }
        }
        take(m_read.prefix, m_file.parsed("prefix", prefixNamed));
        take(m_read.nameCheck, m_file.parsed("name_check", compiled));
        take(m_read.covers, m_file.text("covers"));
        requireKnown("covers", m_read.covers, captures());
        if (const auto guards = m_file.parsed("guards", KeyPattern::parseOfLocks)) {
            m_read.guards = guards;
            requireKnown("guards", guards->text(), captures());
            if (guards->text().find('*') != std::string::npos || guards == m_read.pattern) {
                m_file.reportError(
                    "guards", QObject::tr("guards must name one key, without *, and not the lock itself."));
            }
        }
    }

    void readValue() {
        if (const auto value = m_file.parsed("value", compiledWhole)) {
            m_read.value = value;
            m_read.memcachedValue.reset();
        }
        take(m_read.memcachedValue, m_file.parsed("memcached_value", compiledWhole));
        take(m_read.type, m_file.parsed("type", lockTypeNamed));
        if (!m_read.value) {
            if (!m_file.has("kind") || m_read.memcachedValue || m_file.has("type") || m_file.has("holder")) {
                m_file.reportError(
                    "value",
                    m_file.has("kind")
                        ? QObject::tr("type, holder and memcached_value need value too.")
                        : QObject::tr(
                              "A name alone makes no lock: give kind, or value, or like and a convention's name."));
            }
            std::ignore = m_file.text("holder");
        } else if (const auto holder = m_file.text("holder")) {
            m_read.holder = *holder;
            requireKnown("holder", *holder,
                         m_read.value->namedCaptureGroups() +
                             m_read.memcachedValue.value_or(QRegularExpression()).namedCaptureGroups());
        }
    }

    void readKind() {
        const auto kind = m_file.parsed("kind", declaredKindNamed);
        m_read.isDeclaration = kind && !m_isShipped;
        if (kind) {
            m_read.kind = *kind;
        } else if (!m_isShipped && m_read.kind != LockKind::Rebuild &&
                   (m_file.has("pattern") || m_read.expect || m_file.has("value"))) {
            // Capturing {key} alone is too little to let five minutes make a lock stale.
            const bool guardsRebuilds =
                m_read.guards && m_read.regenerates && (m_read.expect || m_read.neverDeleted);
            m_read.kind = guardsRebuilds ? LockKind::Rebuild : LockKind::Job;
        }
        if (m_read.kind == LockKind::Data && m_read.expect) {
            m_file.reportError("expect", QObject::tr("Data has no holder, so it takes no expect."));
        }
    }

    std::optional<std::uint32_t> database(const std::string& field) {
        const auto number = m_file.number(field);
        if (number && (*number < 0 || *number > INT32_MAX || std::trunc(*number) != *number)) {
            m_file.reportError(field,
                               QObject::tr("%1 must be the number of a database.").arg(displayText(field)));
            return std::nullopt;
        }
        return number ? std::optional(static_cast<std::uint32_t>(*number)) : std::nullopt;
    }

    void readDatabases() {
        auto both = m_read.databases.value_or(Convention::Databases{0, 0});
        take(both.locks, database("lock_database"));
        take(both.values, database("value_database"));
        m_read.databases = both.locks == both.values ? std::nullopt : std::optional(both);
    }

    void readWakeUp() {
        const auto list = m_file.text("wake_list");
        const auto channel = m_file.text("wake_channel");
        const auto message = m_file.text("wake_message");
        if (list && channel) {
            m_file.reportError("wake_channel", QObject::tr("Give wake_list or wake_channel, not both."));
        } else if (list) {
            m_read.wakeUp = {WakeUp::Way::List, *list, "1"};
        } else if (channel) {
            m_read.wakeUp = {WakeUp::Way::Channel, *channel, "1"};
        }
        if (auto& wakeUp = m_read.wakeUp) {
            take(wakeUp->message, message);
            requireKnown(wakeUp->way == WakeUp::Way::List ? "wake_list" : "wake_channel", wakeUp->name,
                         captures() << "lock" << "tag");
        } else if (message) {
            m_file.reportError("wake_message", QObject::tr("wake_message needs wake_list or wake_channel."));
        }
    }

    TomlReader& m_file;
    Convention m_read;
    bool m_isShipped;
};

} // namespace

std::shared_ptr<const Convention> conventionNamed(const ConventionList& list, const QString& name) {
    const auto found = std::ranges::find_if(
        list, [&](const auto& each) { return each->name.compare(name, Qt::CaseInsensitive) == 0; });
    return found == list.end() ? nullptr : *found;
}

Result<Convention> readConvention(const QString& name, TomlReader& file, const ConventionList& models) {
    const auto like = file.text("like");
    const auto model = conventionNamed(models, like ? QString::fromStdString(*like) : name);
    if (like && !model) {
        QStringList names;
        std::ranges::transform(models, std::back_inserter(names), [](const auto& each) { return each->name; });
        file.reportError("like", QObject::tr("No shipped convention is called '%1'. There are: %2.")
                                     .arg(displayText(*like), names.join(", ")));
    }
    Convention start = model ? *model : Convention{.title = name};
    start.name = name;
    if (!models.empty() && !start.pattern && start.type == KeyType::String && !conventionNamed(models, name)) {
        file.require("pattern");
    }
    return ConventionReader(file, std::move(start), models.empty()).run();
}

} // namespace herdlock::ops
