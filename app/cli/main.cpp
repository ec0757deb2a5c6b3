#include "app/cli/verb.h"

#include <QCoreApplication>
#include <QRegularExpression>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>

namespace herdlock::cli {
namespace {

struct VerbEntry {
    const char* name;
    const char* summary;
    Run (*define)(CLI::App&, Context&);
    bool takesCommand = false;
};

constexpr auto verbs = std::to_array<VerbEntry>({
    {"health", "Print the findings and figures of a cache, also for Prometheus", defineHealth},
    {"check", "Say whether a cache is healthy, as a monitoring plugin", defineCheck},
    {"activity", "Listen for a while, and rank the keys: stampedes first", defineActivity},
    {"watch", "Monitor until stopped: record history, post alerts and serve metrics", defineWatch},
    {"timeline", "Print what happened and what was done, or add a note", defineTimeline},
    {"keys", "List keys", defineKeys},
    {"locks", "List locks, each with a verdict and its reasons", defineLocks},
    {"show", "Show one key, its lock and the start of its value", defineShow},
    {"release", "Remove stuck locks, unless another caller has taken them since", defineRelease},
    {"restore", "Undo a release, if the key is still absent", defineRestore},
    {"fetch", "Print a key's value, and rebuild it under the lock if it is missing or due", defineFetch, true},
    {"regenerate", "Rebuild a key under its lock; the old value stays until success", defineRegenerate, true},
    {"invalidate", "Delete a value, and keep a rebuild in progress from storing an outdated one",
     defineInvalidate},
    {"warm", "Rebuild many keys, each under its lock, without overloading the origin", defineWarm, true},
    {"refresh", "Keep warm the keys that recipes name, as a service or once", defineRefresh},
    {"recipes", "List, check and try the recipes that say how keys are rebuilt", defineRecipes},
    {"conventions", "List the conventions by which locks are recognised, or declare a family",
     defineConventions},
    {"lab", "Compare strategies under a real stampede, on a private server", defineLab},
    {"grade", "Test your own cache client, in any language, against seven kinds of trouble", defineGrade, true},
    {"audit", "Print the log of operator writes", defineAudit},
    {"profiles", "List, add or remove saved connections", defineProfiles},
});

void addGlobalOptions(CLI::App& app, Context& context) {
    CLI::Option* url =
        app.add_option(
               "--url", context.url,
               "redis://, memcached://, HOST:PORT, or another client's connection string (or set HERDLOCK_URL)")
            ->type_name("URL");
    app.add_option("--profile", context.profileName, "A saved connection")->type_name("NAME")->excludes(url);
    addNumber(app, "--database", context.database, "One database of a Redis whose URL names none");
    app.add_option("--lock-key", context.lockKey, "How a key's lock is named (lock:{key})")
        ->type_name("TEMPLATE");
    app.add_flag("--json", context.json, "Print one JSON object a line");
    app.set_version_flag("--version", "herdlockctl " HERDLOCK_VERSION);
    app.footer(
        "A duration D is 500ms, 20s, 5m, 2h, 31d or plain seconds. In a key, \\xNN is that byte.\n"
        "Exit codes: 0 done, 1 failed, 2 wrong usage, 3 busy or refused, 4 unreachable or login refused.");
}

ExitCode wrongUsage(const CLI::App& app, const Context& context, QString message) {
    // The parser repeats arguments that it did not expect, and one may be a URL with its password,
    // or a webhook.
    static const QRegularExpression login("://.*@");
    static const QRegularExpression webAddress(R"((https?://)\S+)", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression password(R"(((?:pass|auth)\S*?=|(?<!\S)(?:-a|--pass) )\S+)",
                                             QRegularExpression::CaseInsensitiveOption);
    message = message.replace(password, "\\1...").replace(login, "://...@").replace(webAddress, "\\1...") +
              "\n" + QObject::tr("See herdlockctl --help.");
    return app.got_subcommand("check") ? cannotCheck(context, message)
                                       : report({ops::Outcome::Kind::Invalid, message});
}

ExitCode dispatch(std::span<char*> line) {
    Context context;
    // A failure shows when the next key is kept.
    std::ignore = ops::ReleasedKeys(context.home.releasedKeys()).prune(systemClock()->wallNow());
    maskOutput(ops::ConventionBook(context.home.conventions()).current()->masks);
    CLI::App app("Inspect and control cache locks on Redis and memcached.", "herdlockctl");
    app.fallthrough()->require_subcommand(0, 1);
    addGlobalOptions(app, context);
    std::vector<Run> runs;
    runs.reserve(verbs.size());
    for (const VerbEntry& verb : verbs) {
        runs.push_back(verb.define(*app.add_subcommand(verb.name, verb.summary)->group("Verbs"), context));
    }

    // What follows "--" is kept from the parser, which would read brackets in it as lists.
    const auto dashes = std::ranges::find(line, std::string_view("--"));
    context.command.assign(dashes + (dashes == line.end() ? 0 : 1), line.end());
    try {
        app.parse(static_cast<int>(dashes - line.begin()), line.data());
    } catch (const CLI::Success& helped) {
        app.exit(helped);
        return ExitCode::Done;
    } catch (const CLI::ExtrasError& error) {
        // A connection that is pasted without quotes falls into words, and one may be its password.
        static const QRegularExpression pasted(R"((?i)\s(-a|--pass)\b|(pass|auth)\S*=|\S@\S)");
        const bool mayBeSecret = std::any_of(
            line.begin(), dashes, [](const char* word) { return (" " + QString(word)).contains(pasted); });
        return wrongUsage(
            app, context,
            mayBeSecret && app.count("--url") > 0
                ? QObject::tr("Some arguments were not expected. Put quotes around all that follows --url.")
                : error.what());
    } catch (const CLI::ParseError& error) {
        return wrongUsage(app, context, error.what());
    }
    for (std::size_t i = 0; i < verbs.size(); ++i) {
        if (app.got_subcommand(verbs.at(i).name)) {
            return verbs.at(i).takesCommand || context.command.empty()
                       ? runs[i]()
                       : wrongUsage(
                             app, context,
                             QObject::tr("Only fetch, regenerate, warm and grade take a command after --."));
        }
    }
    std::cerr << app.help();
    return ExitCode::Usage;
}

} // namespace
} // namespace herdlock::cli

int main(int argc, char** argv) try {
    using namespace herdlock;
    // Qt would take options such as -qmljsdebugger for its own.
    int programOnly = 1;
    const QCoreApplication application(programOnly, argv);
    QCoreApplication::setApplicationName("herdlockctl");
    cli::ExitCode code = cli::dispatch({argv, static_cast<std::size_t>(argc)});
    if (!std::cout.flush()) {
        code = cli::report({ops::Outcome::Kind::Failed, QObject::tr("Standard output cannot be written.")});
    }
    return static_cast<int>(code);
} catch (const std::exception& error) {
    std::cerr << "herdlockctl: " << error.what() << '\n';
    return static_cast<int>(herdlock::cli::ExitCode::Failed);
}
