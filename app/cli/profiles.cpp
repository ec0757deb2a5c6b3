#include "app/cli/verb.h"
#include "base/keychain/keychain.h"
#include "catalog/profiles/login.h"
#include "catalog/profiles/profile_store.h"

namespace herdlock::cli {
namespace {

QString rulesOf(const ops::Profile& profile) {
    QStringList rules{profile.production ? "production" : "", profile.readOnly ? "read-only" : "",
                      profile.isMonitored ? "monitored" : ""};
    rules.removeAll("");
    return rules.isEmpty() ? "-" : rules.join(", ");
}

struct ProfilesVerb {
    [[nodiscard]] ExitCode list() const {
        ExitCode code = ExitCode::Done;
        std::vector<QStringList> rows{{"NAME", "GROUP", "RULES", "URL"}};
        for (const auto& [listedName, profile] : store.list()) {
            if (!profile) {
                code = report(profile.error());
            } else if (context.json) {
                printJson({{"name", listedName},
                           {"url", profile->address()},
                           {"read_only", profile->readOnly},
                           {"production", profile->production},
                           {"group", profile->group.isEmpty() ? QJsonValue() : profile->group},
                           {"monitored", profile->isMonitored},
                           {"watcher", profile->watcher.isEmpty() ? QJsonValue() : profile->watcher.toString()},
                           {"has_password", profile->hasPassword},
                           {"lock_key", ops::displayText(profile->lockName.pattern())}});
            } else {
                rows.push_back({listedName, profile->group.isEmpty() ? "-" : profile->group, rulesOf(*profile),
                                profile->address()});
            }
        }
        if (rows.size() > 1) {
            printTable(rows);
        } else if (!context.json && code == ExitCode::Done) {
            tell(QObject::tr("No profile is saved. Add one with: herdlockctl profiles add NAME --url URL"));
        }
        return code;
    }

    [[nodiscard]] ExitCode add() const {
        auto profile = context.profile();
        const auto saved = profile.and_then([&](ops::Profile& added) {
            added.name = QString::fromStdString(name);
            added.hasPassword = askPassword || !added.url.password.empty();
            added.hasSentinelPassword |= !added.url.sentinel.password.empty();
            added.readOnly |= readOnly;
            added.production |= production;
            added.isMonitored |= monitored;
            added.group = group ? QString::fromStdString(*group).simplified() : added.group;
            added.refreshAt = refreshAt ? refreshAt : added.refreshAt;
            added.watcher = watcher.value_or(added.watcher);
            return store.add(added);
        });
        if (!saved) {
            return report(saved.error());
        }
        for (const ops::Login login : ops::Login::all()) {
            if (!login.password(*profile).empty()) {
                keep(login.entry(profile->name), login.password(*profile));
            }
        }
        tell(QObject::tr("Saved the profile '%1'.").arg(profile->name));
        return ExitCode::Done;
    }

    static void keep(const QString& entry, const std::string& password) {
        await([&](QObject* loop, const std::function<void()>& done) {
            ops::keychain::write(entry, password, loop, [done](const Result<void>& stored) {
                if (!stored) {
                    warn(QObject::tr("the password will be asked for each time. %1")
                             .arg(ops::displayText(stored.error())));
                }
                done();
            });
        });
    }

    [[nodiscard]] ExitCode remove() const {
        const QString doomed = QString::fromStdString(name);
        const auto was = store.load(doomed);
        if (const auto removed = store.remove(doomed); !removed) {
            return report(removed.error());
        }
        for (const ops::Login login : ops::Login::all()) {
            if (!was || login.isNeeded(*was)) {
                await([&](QObject* loop, const std::function<void()>& done) {
                    ops::keychain::forget(login.entry(doomed), loop, done);
                });
            }
        }
        tell(QObject::tr("Removed the profile '%1'.").arg(doomed));
        return ExitCode::Done;
    }

    const Context& context;
    ops::ProfileStore store{context.home.profiles()};
    std::string name{};
    bool readOnly = false;
    bool production = false;
    bool askPassword = false;
    bool monitored = false;
    std::optional<std::string> group{};
    std::optional<Millis> refreshAt{};
    std::optional<QUrl> watcher{};
};

} // namespace

Run defineProfiles(CLI::App& verb, Context& context) {
    auto self = std::make_shared<ProfilesVerb>(context);
    verb.require_subcommand(0, 1);
    verb.add_subcommand("list", "List them (the default)");
    CLI::App* add =
        verb.add_subcommand("add", "Save the cache that --url names; its password goes to the keychain");
    add->add_option("NAME", self->name)->required();
    add->add_flag("--read-only", self->readOnly, "Refuse every write");
    add->add_flag("--production", self->production, "Have the name typed before every write");
    add->add_flag("--ask-password", self->askPassword, "It has a password, to be asked for each time");
    add->add_flag("--monitored", self->monitored, "Let the window monitor it in the background");
    add->add_option("--group", self->group, "Its group on the All caches page, such as staging")
        ->type_name("NAME");
    addDuration(*add, "--refresh-at", self->refreshAt, "The application's refresh window (100s)");
    addParsed(*add, "--watcher", self->watcher, ops::parseWatcherUrl,
              "The watcher whose history the window shows")
        ->type_name("URL");
    CLI::App* remove = verb.add_subcommand("remove", "Remove a profile and its password");
    remove->add_option("NAME", self->name)->required();
    return [self, add, remove] {
        if (add->parsed()) {
            return self->add();
        }
        return remove->parsed() ? self->remove() : self->list();
    };
}

} // namespace herdlock::cli
