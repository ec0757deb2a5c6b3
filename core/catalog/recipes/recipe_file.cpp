#include "catalog/recipes/recipe_file.h"

#include "catalog/keys/key_range.h"
#include "catalog/keys/outer_space.h"
#include "catalog/sources/command_arguments.h"
#include "catalog/sources/command_origin.h"
#include "catalog/sources/http_origin.h"
#include "catalog/sources/output_check.h"
#include "catalog/sources/sql_connection.h"
#include "catalog/sources/sql_statement.h"
#include "herdlock/guard/strategy.h"
#include "herdlock/store/text.h"

#include <cmath>
#include <span>

namespace herdlock::ops {
namespace {

using Texts = std::vector<std::string>;

constexpr std::array<std::string_view, 2> methodNames{"GET", "POST"};
constexpr std::array<std::string_view, 3> shapeNames{"value", "row", "rows"};
constexpr std::array<std::string_view, 2> lockingNames{"herdlock", "application"};

class RecipeReader {
public:
    RecipeReader(const QString& name, TomlReader& file) : m_file(file), m_recipe{.name = name} {}

    Result<Recipe> read() {
        m_file.require("pattern");
        m_recipe.pattern = m_file.parsed("pattern", KeyPattern::parse).value_or(KeyPattern());
        m_known = m_recipe.placeholdersOf(m_recipe.pattern.example());
        readSource();
        readSettings();
        readWriter();
        readSchedule();
        readCaches();
        return m_file.finish().map([this] { return m_recipe; });
    }

private:
    template <class T>
    void check(const std::string& field, const Result<T>& checked) {
        if (!checked && m_file.has(field)) {
            m_file.reportError(field, displayText(checked.error()));
        }
    }

    /// The place of the field's text among `names`, and 0 if it is absent.
    std::size_t choice(const std::string& field, std::span<const std::string_view> names) {
        const std::string text = lowerCase(m_file.text(field).value_or(std::string(names.front())));
        const auto found = std::ranges::find(names, text, lowerCase);
        if (found == names.end()) {
            QStringList choices;
            std::ranges::transform(names, std::back_inserter(choices),
                                   [](auto name) { return displayText(name); });
            m_file.reportError(
                field, QObject::tr("%1 must be one of: %2.").arg(displayText(field), choices.join(", ")));
            return 0;
        }
        return static_cast<std::size_t>(found - names.begin());
    }

    void onlyWith(const std::string& needed, const Texts& fields) {
        for (const std::string& field : fields) {
            if (m_file.has(field) && !m_file.has(needed)) {
                m_file.reportError(
                    field,
                    QObject::tr("%1 makes sense only with %2.").arg(displayText(field), displayText(needed)));
            }
        }
    }

    CommandSource readCommand() {
        CommandSource source{m_file.list("command").value_or(Texts()),
                             m_file.list("environment").value_or(Texts())};
        if (m_file.has("command") && source.command.empty()) {
            m_file.reportError("command", QObject::tr("command must be a list that starts with the program."));
        }
        check("command", checkMisspeltCaptures(source, m_known));
        for (const std::string& variable : source.environment) {
            check("environment", checkVariable(variable, m_known));
        }
        return source;
    }

    HttpSource readHttp() {
        HttpSource source{m_file.text("url").value_or(""), m_file.list("headers").value_or(Texts()),
                          static_cast<HttpSource::Method>(choice("method", methodNames)),
                          m_file.flag("follow_redirects").value_or(false)};
        check("url", checkHttpUrl(source.url, m_known));
        for (const std::string& header : source.headers) {
            check("headers", checkHeader(header, m_known));
        }
        return source;
    }

    SqlSource readSql() {
        // A file from Windows has other line breaks in a long query, and is the same recipe.
        const QString query = QString::fromStdString(m_file.text("query").value_or("")).remove('\r').trimmed();
        SqlSource source{m_file.text("database").value_or(""), query.toStdString(),
                         static_cast<SqlSource::Shape>(choice("result", shapeNames))};
        check("database", SqlConnection::check(source.database));
        check("query", SqlStatement::parse(source.query, m_known));
        return source;
    }

    void readSource() {
        // All three are read, so that another source's field is not reported as unknown.
        const std::array<std::pair<std::string, Source>, 3> sources{
            {{"command", readCommand()}, {"url", readHttp()}, {"query", readSql()}}};
        bool found = false;
        for (const auto& [field, source] : sources) {
            if (m_file.has(field) && std::exchange(found, true)) {
                m_file.reportError(field, QObject::tr("A recipe has only one of command, url and query."));
            } else if (m_file.has(field)) {
                m_recipe.source = source;
            }
        }
        if (!found) {
            m_file.reportError("", QObject::tr("The source is missing: give a command, a url or a query."));
        }
        onlyWith("command", {"environment"});
        onlyWith("url", {"headers", "method", "follow_redirects"});
        onlyWith("query", {"database", "result"});
        if (m_file.has("query")) {
            m_file.require("database");
        }
    }

    std::optional<std::uint32_t> readFlags() {
        const auto flags = m_file.number("flags");
        if (flags && (*flags < 0 || *flags > UINT32_MAX || std::trunc(*flags) != *flags)) {
            m_file.reportError("flags",
                               QObject::tr("flags must be a whole number from 0 to %1.").arg(UINT32_MAX));
            return std::nullopt;
        }
        return flags ? std::optional(static_cast<std::uint32_t>(*flags)) : std::nullopt;
    }

    void readSettings() {
        m_recipe.settings = {.ttl = m_file.duration("ttl"),
                             .lease = m_file.duration("lease"),
                             .refreshAt = m_file.duration("refresh_at"),
                             .timeout = m_file.duration("timeout"),
                             .jitterPercent = m_file.number("jitter"),
                             .encoding = m_file.parsed("encoding", encodingNamed),
                             .flags = readFlags(),
                             .allowsEmpty = m_file.flag("allow_empty").value_or(false),
                             .mustContain = m_file.text("must_contain")};
        const std::string wanted = m_recipe.settings.mustContain.value_or("");
        check("must_contain", checkMustContain(wanted));
        for (const std::string& name : placeholdersIn(wanted)) {
            if (!m_known.contains(name)) {
                m_file.reportError("must_contain", unknownPlaceholder(name, m_known));
            }
        }
        m_recipe.expect = m_file.duration("expect");
        m_recipe.lockName = m_file.parsed("lock_key", parseLockName);
        m_recipe.convention = QString::fromStdString(m_file.text("convention").value_or(""));

        // One setting at a time, so that the error has the line of the one that is wrong.
        const Settings& all = m_recipe.settings;
        const std::array<std::pair<std::string, Settings>, 5> singly{
            {{"ttl", {.ttl = all.ttl}},
             {"lease", {.ttl = all.ttl, .lease = all.lease}},
             {"refresh_at", {.ttl = all.ttl, .refreshAt = all.refreshAt}},
             {"timeout", {.timeout = all.timeout}},
             {"jitter", {.jitterPercent = all.jitterPercent}}}};
        for (const auto& [field, settings] : singly) {
            check(field, ResolvedPolicy::from(settings.policy({}), {}));
        }
    }

    void readWriter() {
        const bool applicationLocks = choice("locking", lockingNames) != 0;
        if (!m_file.flag("trigger").value_or(false)) {
            if (applicationLocks) {
                m_file.reportError("locking",
                                   QObject::tr("Only a trigger can leave the locking to the application."));
            }
            return;
        }
        m_recipe.writer = applicationLocks ? Writer::LockingApplication : Writer::Application;
        for (const std::string field :
             {"query", "encoding", "flags", "jitter", "allow_empty", "must_contain"}) {
            if (m_file.has(field)) {
                m_file.reportError(field, QObject::tr("A trigger has no %1: the application stores the value.")
                                              .arg(displayText(field)));
            }
        }
    }

    void readSchedule() {
        m_recipe.keep = m_file.list("keep").value_or(Texts());
        m_recipe.every = m_file.duration("every");
        onlyWith("keep", {"every"});
        check("keep", keptKeys(m_recipe));
        const Millis ttl = m_recipe.settings.policy({}).ttl;
        if (m_recipe.every && (*m_recipe.every < 1s || *m_recipe.every >= ttl)) {
            m_file.reportError("every",
                               QObject::tr("The interval must be at least 1s, and shorter than the TTL (%1).")
                                   .arg(displayText(durationText(ttl))));
        }
    }

    void readCaches() {
        for (const std::string& name : m_file.list("caches").value_or(Texts())) {
            const auto url = Url::parse(name);
            if (url && !(url->password.empty() && url->sentinel.password.empty())) {
                m_file.reportError("caches",
                                   QObject::tr("A password does not belong in a recipe. Name the profile."));
            }
            m_recipe.caches += QString::fromStdString(url ? url->text() : name).trimmed();
        }
        if (m_file.has("caches") && (m_recipe.caches.isEmpty() || m_recipe.caches.contains(""))) {
            m_file.reportError(
                "caches",
                QObject::tr("caches must name a profile. Leave it out to use the recipe on every cache."));
        }
    }

    TomlReader& m_file;
    Recipe m_recipe;
    Placeholders m_known;
};

/// Nothing for an empty text or list.
template <class T>
TomlValue unlessEmpty(const T& value) {
    return value.empty() ? TomlValue() : TomlValue(value);
}

/// Nothing for the first, which is the default.
template <class Choice>
TomlValue nameAmong(std::span<const std::string_view> names, Choice chosen) {
    return chosen == Choice() ? TomlValue() : TomlValue(std::string(names[static_cast<std::size_t>(chosen)]));
}

template <class Kind>
Kind orBlank(const Source& source) {
    return std::holds_alternative<Kind>(source) ? std::get<Kind>(source) : Kind();
}

} // namespace

Result<Recipe> readRecipe(const QString& name, TomlReader& file) {
    return RecipeReader(name, file).read();
}

TomlFields fieldsOf(const Recipe& recipe) {
    const auto duration = [](std::optional<Millis> value) {
        return value ? TomlValue(durationText(*value)) : TomlValue();
    };
    const auto number = [](std::optional<double> value) { return value ? TomlValue(*value) : TomlValue(); };
    const auto flag = [](bool value) { return value ? TomlValue(true) : TomlValue(); };
    Texts caches;
    std::ranges::transform(recipe.caches, std::back_inserter(caches), &QString::toStdString);
    const auto command = orBlank<CommandSource>(recipe.source);
    const auto http = orBlank<HttpSource>(recipe.source);
    const auto sql = orBlank<SqlSource>(recipe.source);
    const Settings& settings = recipe.settings;
    return {{"pattern", unlessEmpty(recipe.pattern.text())},
            {"caches", unlessEmpty(caches)},
            {"command", unlessEmpty(command.command)},
            {"environment", unlessEmpty(command.environment)},
            {"url", unlessEmpty(http.url)},
            {"method", nameAmong(methodNames, http.method)},
            {"headers", unlessEmpty(http.headers)},
            {"follow_redirects", flag(http.followsRedirects)},
            {"database", unlessEmpty(sql.database)},
            {"query", unlessEmpty(sql.query)},
            {"result", nameAmong(shapeNames, sql.shape)},
            {"trigger", flag(recipe.isTrigger())},
            {"locking", nameAmong(lockingNames, recipe.writer == Writer::LockingApplication)},
            {"must_contain", unlessEmpty(settings.mustContain.value_or(""))},
            {"allow_empty", flag(settings.allowsEmpty)},
            {"encoding", settings.encoding ? TomlValue(std::string(nameOf(*settings.encoding))) : TomlValue()},
            {"flags", number(settings.flags)},
            {"ttl", duration(settings.ttl)},
            {"jitter", number(settings.jitterPercent)},
            {"refresh_at", duration(settings.refreshAt)},
            {"lease", duration(settings.lease)},
            {"timeout", duration(settings.timeout)},
            {"expect", duration(recipe.expect)},
            {"lock_key", recipe.lockName ? TomlValue(spellingOf(*recipe.lockName)) : TomlValue()},
            {"convention", unlessEmpty(recipe.convention.toStdString())},
            {"keep", unlessEmpty(recipe.keep)},
            {"every", duration(recipe.every)}};
}

Result<std::vector<std::string>> keptKeys(const Recipe& recipe) {
    Texts keys;
    for (const std::string& line : recipe.keep) {
        if (const auto cause = outerSpaceIn(line)) {
            return failure(ErrorCode::InvalidArgument,
                           QObject::tr("The key '%1' is wrong: %2.").arg(displayText(line), *cause));
        }
        auto expanded = expandRanges(QString::fromStdString(line), mostKeptKeys - keys.size());
        if (!expanded) {
            return expanded;
        }
        for (std::string& key : *expanded) {
            // A near miss is the schedule's problem, and leaves the recipe usable for its other keys.
            if (!recipe.pattern.match(key) && !recipe.pattern.nearMiss(key)) {
                return failure(ErrorCode::InvalidArgument,
                               QObject::tr("%1 is to be kept warm, but the pattern does not match it.")
                                   .arg(displayText(key)));
            }
            keys.push_back(std::move(key));
        }
    }
    return keys;
}

} // namespace herdlock::ops
