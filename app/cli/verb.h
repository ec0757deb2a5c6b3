#pragma once

#include "app/cli/context.h"
#include "app/cli/terminal.h"

#include <CLI/App.hpp>

namespace herdlock::cli {

/// Runs after parsing, with the options that it declared filled in.
using Run = std::function<ExitCode()>;

/// Each declares its options on `verb`, and is defined in the file of its name.
Run defineHealth(CLI::App& verb, Context& context);
Run defineCheck(CLI::App& verb, Context& context);
Run defineActivity(CLI::App& verb, Context& context);
Run defineWatch(CLI::App& verb, Context& context);
Run defineTimeline(CLI::App& verb, Context& context);
Run defineKeys(CLI::App& verb, Context& context);
Run defineLocks(CLI::App& verb, Context& context);
Run defineShow(CLI::App& verb, Context& context);
Run defineRelease(CLI::App& verb, Context& context);
Run defineRestore(CLI::App& verb, Context& context);
Run defineFetch(CLI::App& verb, Context& context);
Run defineRegenerate(CLI::App& verb, Context& context);
Run defineInvalidate(CLI::App& verb, Context& context);
Run defineWarm(CLI::App& verb, Context& context);
Run defineRefresh(CLI::App& verb, Context& context);
Run defineRecipes(CLI::App& verb, Context& context);
Run defineConventions(CLI::App& verb, Context& context);
Run defineLab(CLI::App& verb, Context& context);
Run defineGrade(CLI::App& verb, Context& context);
Run defineAudit(CLI::App& verb, Context& context);
Run defineProfiles(CLI::App& verb, Context& context);

/// How `check` ends when it cannot even begin: to a monitoring system, exit code 2 would mean critical.
ExitCode cannotCheck(const Context& context, const QString& why);

/// For a verb with a `context` and a `run(session)`.
template <class Verb>
Run onSession(std::shared_ptr<Verb> verb) {
    return
        [verb] { return verb->context.withSession([&](ops::Session& session) { return verb->run(session); }); };
}

/// The same for one that also has a `key`, which may have been typed in its masked form.
template <class Verb>
Run onKey(std::shared_ptr<Verb> verb) {
    return [verb] {
        return verb->context.withSession([&](ops::Session& session) {
            warnOfOtherDatabases(session, verb->key);
            const auto found =
                session.unmasked(verb->key).map([&](const std::string& key) { verb->key = key; });
            return found ? verb->run(session) : report(found.error());
        });
    };
}

/// An option whose text `parse` turns into a Result.
template <class Target, class Parse>
CLI::Option* addParsed(CLI::App& verb, const std::string& name, Target& target, Parse parse,
                       const std::string& help) {
    const auto take = [&target, parse, name](const std::string& text) {
        auto value = parse(text);
        if (!value) {
            throw CLI::ValidationError(name, value.error().message);
        }
        target = std::move(*value);
    };
    return verb.add_option_function<std::string>(name, take, help);
}

/// For addParsed(), from a parser that the window uses too.
template <class T>
auto ofText(Result<T> (*parse)(const QString&)) {
    return [parse](const std::string& text) { return parse(QString::fromStdString(text)); };
}

CLI::Option* addDuration(CLI::App& verb, const std::string& name, std::optional<Millis>& target,
                         const std::string& help);
CLI::Option* addNumber(CLI::App& verb, const std::string& name, std::optional<std::uint32_t>& target,
                       const std::string& help);
/// A required argument, typed with `\xNN` escapes.
void addKey(CLI::App& verb, const std::string& name, std::string& target, const std::string& help);
/// The options of verbs that generate.
void addSettings(CLI::App& verb, ops::Settings& settings);

} // namespace herdlock::cli
