#include "actions/timeline/timeline.h"
#include "app/cli/event_lines.h"
#include "app/cli/interruption.h"
#include "app/cli/observation.h"
#include "base/text/web_address.h"
#include "catalog/profiles/login.h"
#include "catalog/sources/secrets.h"
#include "monitor/watcher/watch_server.h"

#include <malloc.h>

#include <csignal>
#include <iostream>

namespace herdlock::cli {
namespace {

struct WatchVerb {
    [[nodiscard]] ExitCode run() const {
        // Each thread would keep a heap of its own, and resident memory would grow with the peak of each.
        mallopt(M_ARENA_MAX, 1); // NOLINT(concurrency-mt-unsafe): no worker has started yet.
        const auto ran = checkCaches().and_then([this] { return parseWebhook(); }).and_then([this](auto hook) {
            ops::Watcher watcher(options(), std::move(hook));
            return serve(watcher).map([&](const std::unique_ptr<ops::WatchServer>&) {
                // A reader or a webhook that hangs up must not end the watching.
                std::ignore = std::signal(SIGPIPE, SIG_IGN);
                watcher.run(Interruption().token());
            });
        });
        return ran ? ExitCode::Done : report(ran.error());
    }

    /// What is wrong at the start is a mistake to be told of. Later it is only a warning.
    [[nodiscard]] Result<void> checkCaches() const {
        if (observation.all) {
            return context.savedProfiles().map([](const auto&) {});
        }
        return context.namedProfile().and_then([this](const ops::Profile& named) {
            return context.openUnattended(named, false).map([](const auto&) {});
        });
    }

    [[nodiscard]] Result<std::optional<ops::Webhook>> parseWebhook() const {
        if (!webhook) {
            return std::nullopt;
        }
        return ops::Webhook::parse(*webhook).map(
            [](ops::Webhook hook) { return std::optional(std::move(hook)); });
    }

    [[nodiscard]] std::vector<ops::ProfileStore::Listed> profiles() const {
        if (observation.all) {
            return ops::ProfileStore(context.home.profiles()).list();
        }
        const auto named = context.namedProfile();
        return {{named ? named->title() : QString::fromStdString(context.profileName.value_or("")), named}};
    }

    [[nodiscard]] ops::Watcher::Options options() const {
        return {
            .home = context.home,
            .profiles = [this] { return profiles(); },
            .open =
                [this](const ops::Profile& profile) {
                    return context.openUnattended(profile, observation.all);
                },
            .alsoWatched = observation.options.alsoWatched,
            .depth = observation.options.depth,
            .onEvent = std::bind_front(&WatchVerb::print, this),
            .onMessage = [](const QString& message, bool isProblem) { (isProblem ? warn : tell)(message); }};
    }

    void print(const QString& cache, const ops::HistoryEvent& event) const {
        if (context.json) {
            printJson(event.json(cache));
        } else {
            printLine(cellsOf(cache, event).join("  "));
        }
        std::cout.flush();
    }

    /// Null without --listen.
    [[nodiscard]] Result<std::unique_ptr<ops::WatchServer>> serve(const ops::Watcher& watcher) const {
        if (!listen) {
            return nullptr;
        }
        return ops::withSecrets(token.value_or(qgetenv(ops::watcherTokenVariable).toStdString()))
            .and_then([&](const std::string& secret) {
                if (secret.empty() && !ops::isLoopback(QString::fromStdString(listen->host))) {
                    warn(QObject::tr(
                        "/timeline names keys, so off loopback it is served only with a token. Set HERDLOCK_WATCH_TOKEN."));
                }
                const auto read = [home = context.home](const ops::Profile& cache,
                                                        const ops::HistoryQuery& query) {
                    return readTimeline(home, cache, query, systemClock()->wallNow());
                };
                return ops::WatchServer::start(watcher, {*listen, secret, read});
            })
            .map([this](std::unique_ptr<ops::WatchServer> server) {
                tell(QObject::tr("Listening on http://%1.").arg(listen->name().c_str()));
                return server;
            });
    }

    const Context& context;
    Observation observation{};
    std::optional<Endpoint> listen{};
    std::optional<std::string> webhook{};
    std::optional<std::string> token{};
};

} // namespace

Run defineWatch(CLI::App& verb, Context& context) {
    auto self = std::make_shared<WatchVerb>(context);
    self->observation.addToHealthVerb(verb, context);
    verb.remove_option(verb.get_option("--observe"));
    CLI::Option* listen = addParsed(verb, "--listen", self->listen, ops::WatchServer::parseAddress,
                                    "Serve /metrics and /timeline; without a host, on loopback")
                              ->type_name("HOST:PORT");
    verb.add_option(
            "--token", self->token,
            "The bearer token of /timeline, as {env:NAME} or {keychain:NAME} (or set HERDLOCK_WATCH_TOKEN)")
        ->type_name("SECRET")
        ->needs(listen);
    verb.add_option("--webhook", self->webhook,
                    "Post warnings and critical findings there; it may be {env:NAME} or {keychain:NAME}")
        ->type_name("URL");
    verb.footer(
        "It runs until it gets SIGINT or SIGTERM, follows changes to profiles, recipes and conventions,\n"
        "and never writes to a cache.");
    return [self] { return self->run(); };
}

} // namespace herdlock::cli
