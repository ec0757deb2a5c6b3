#include "app/cli/observation.h"

#include "catalog/profiles/login.h"
#include "herdlock/store/text.h"

namespace herdlock::cli {
namespace {

void warnOfRefusedLogin(const ops::CacheReport& cache) {
    const auto failed = cache.health ? sweepFailureIn(cache.health->snapshot()) : std::nullopt;
    if (const auto login = failed ? ops::Login::refusedIn(*failed) : std::nullopt) {
        warn(QObject::tr("'%1' refused the login. With --all, its password is taken from %2 or the keychain.")
                 .arg(cache.name, login->variableOf(cache.name)));
    }
}

} // namespace

void Observation::addTo(CLI::App& verb, Context& context) {
    addParsed(verb, "--observe", options.time, parseDuration,
              "How long to watch the locks before giving verdicts (2s)")
        ->type_name("D");
    addDuration(
        verb, "--expect", context.expect,
        "For this run, a lock is stale after this time. It applies to known locks and to those named by --lock-key");
    verb.add_flag_callback(
        "--deep", [this] { options.depth = ops::LockTracker::Depth::AlsoByValue; },
        "Also find locks by the shape of their values, whatever their names");
}

void Observation::addToHealthVerb(CLI::App& verb, Context& context) {
    addTo(verb, context);
    verb.add_option_function<std::string>(
            "--watch", [this](const std::string& key) { options.alsoWatched.push_back(unescapeKey(key)); },
            "A key that must be there, besides those watched in the window. May be repeated")
        ->type_name("KEY")
        ->trigger_on_parse();
    verb.add_flag("--all", all, "Every saved profile, at the same time");
}

ops::HealthReport Observation::report(ops::Session& session) const {
    auto snapshot = run(session);
    return {std::move(snapshot), session.clock()->now()};
}

Result<std::vector<ops::CacheReport>> Observation::reportAll(const Context& context) const {
    return context.openAllSessions().map([this](const auto& sessions) {
        auto caches = observeAll(sessions, options);
        std::ranges::for_each(caches, warnOfRefusedLogin);
        return caches;
    });
}

std::optional<Error> sweepFailureIn(const ops::CacheSnapshot& snapshot) {
    const auto sweep = snapshot.sweep();
    return sweep && !sweep->summary ? std::optional(sweep->summary.error()) : std::nullopt;
}

void warnOfBrokenFiles(ops::Session& session) {
    session.recipes().reload();
    std::ranges::for_each(session.lockNames().brokenFiles(), warn);
}

} // namespace herdlock::cli
