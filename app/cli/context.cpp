#include "app/cli/context.h"

#include "actions/release/named_locks.h"
#include "app/cli/terminal.h"
#include "catalog/keys/outer_space.h"
#include "catalog/profiles/passwords.h"
#include "monitor/connection/connection_check.h"
#include "monitor/connection/ssh_tunnel.h"

#include <QEventLoop>

namespace herdlock::cli {
namespace {

using ops::failure;

/// A password that is exported without a profile's name is meant for one cache, and must not reach the others.
enum class PasswordScope { OneCache, OneCacheUnattended, AllCaches };

Result<ops::Profile> withPasswords(ops::Profile profile, PasswordScope scope, const ops::Home& home) {
    const auto variableOf = [](const QString& name) { return ops::Login::ofCache().variableOf(name); };
    const bool hasOwnVariable =
        !profile.name.isEmpty() &&
        std::ranges::count(ops::TomlFolder(home.profiles()).names(), variableOf(profile.name), variableOf) == 1;
    for (const ops::Login login : ops::Login::all()) {
        std::string& password = login.password(profile);
        if (password.empty() && login.appliesTo(profile.url) && hasOwnVariable) {
            password = qgetenv(qPrintable(login.variableOf(profile.name))).toStdString();
        }
        if (password.empty() && login.appliesTo(profile.url) && scope != PasswordScope::AllCaches) {
            password = qgetenv(login.variable()).toStdString();
        }
    }
    profile = withSavedPasswords(std::move(profile));
    while (const auto login = missingLogin(profile)) {
        std::string& password = login->password(profile);
        password =
            scope == PasswordScope::OneCache && canAsk() ? askSecret(login->question(profile) + ": ") : "";
        if (password.empty() && scope == PasswordScope::AllCaches && !hasOwnVariable) {
            return failure(
                ErrorCode::LoginRefused,
                QObject::tr(
                    "'%1' needs a password, and the keychain has none. %2 would also fit another profile, so rename one.")
                    .arg(profile.name, login->variableOf(profile.name)));
        }
        if (password.empty()) {
            return failure(ErrorCode::LoginRefused,
                           QObject::tr("'%1' needs a password, and the keychain has none. Set %2.")
                               .arg(profile.name, scope != PasswordScope::AllCaches
                                                      ? login->variable()
                                                      : login->variableOf(profile.name)));
        }
    }
    return profile;
}

Result<ops::Profile> inDatabase(ops::Profile profile, std::uint32_t database) {
    if (profile.url.kind != ServerKind::Redis) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("--database cannot be used: memcached has no databases."));
    }
    if (!profile.url.coversEveryDatabase() && profile.url.database != database) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("--database says %1, but the URL names database %2.")
                           .arg(database)
                           .arg(profile.url.database));
    }
    profile.url = profile.url.inDatabase(database);
    return profile;
}

/// With its passwords, and the lock name of --lock-key.
Result<ops::Profile> completed(ops::Profile named, const Context& context, PasswordScope scope) {
    return (context.lockKey ? ops::parseLockName(*context.lockKey) : named.lockName)
        .and_then([&](const LockName& lockName) {
            named.lockName = lockName;
            return withPasswords(named, scope, context.home);
        });
}

Result<std::shared_ptr<ops::Session>> sessionOn(const ops::Profile& profile, const Context& context) {
    return ops::Session::open(profile, context.home,
                              {.expect = context.expect,
                               .lockName = context.lockKey ? std::optional(profile.lockName) : std::nullopt,
                               .hasDatabaseOption = context.database.has_value()});
}

ExitCode exitCodeOf(const ops::Outcome& outcome) {
    if (outcome.succeeded() || outcome.refused()) {
        return outcome.succeeded() ? ExitCode::Done : ExitCode::Refused;
    }
    if (outcome.kind == ops::Outcome::Kind::Invalid) {
        return ExitCode::Usage;
    }
    return outcome.kind == ops::Outcome::Kind::Unreachable ? ExitCode::Unreachable : ExitCode::Failed;
}

} // namespace

Result<Url> Context::typedUrl(Contact contact) const {
    if (m_typedUrl) {
        return *m_typedUrl;
    }
    auto typed = ops::ConnectionString::read(
        QString::fromStdString(url.value_or(qgetenv("HERDLOCK_URL").toStdString())));
    if (!typed) {
        return failure(typed);
    }
    const auto usual = typed->byUsualPort();
    if (contact == Contact::Never && !usual) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("This verb contacts no server, so start the URL with redis:// or memcached://."));
    }
    m_tunnel = ops::SshTunnel::of(typed->candidates.front());
    return (contact == Contact::Never && usual ? *usual : identifyServer(*typed)).map([&](const Url& found) {
        typed->candidates = {found};
        if (typed->isTranslated) {
            tell(typed->account());
        }
        return m_typedUrl.emplace(found);
    });
}

Result<ops::Profile> Context::namedProfile(Contact contact) const {
    if (!namesCache()) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("Name a cache with --url, --profile or HERDLOCK_URL."));
    }
    const auto named =
        profileName ? ops::ProfileStore(home.profiles()).load(QString::fromStdString(*profileName))
                    : typedUrl(contact).map([](Url parsed) { return ops::Profile{.url = std::move(parsed)}; });
    return named && database ? inDatabase(*named, *database) : named;
}

Result<ops::Profile> Context::profile() const {
    return namedProfile().and_then(
        [this](const ops::Profile& named) { return completed(named, *this, PasswordScope::OneCache); });
}

Result<void> Context::checkNamesNoCache() const {
    if (url || profileName || database || lockKey) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr(
                "--all takes every saved profile as it is, so it does not go with --url, --profile, --database or --lock-key."));
    }
    return {};
}

Result<std::vector<ops::ProfileStore::Listed>> Context::savedProfiles() const {
    return checkNamesNoCache().and_then([this]() -> Result<std::vector<ops::ProfileStore::Listed>> {
        auto saved = ops::ProfileStore(home.profiles()).list();
        if (saved.empty()) {
            return failure(
                ErrorCode::InvalidArgument,
                QObject::tr("No profile is saved. Add one with: herdlockctl profiles add NAME --url URL"));
        }
        return saved;
    });
}

Result<std::shared_ptr<ops::Session>> Context::openUnattended(const ops::Profile& named,
                                                              bool isOneOfAll) const {
    return completed(named, *this, isOneOfAll ? PasswordScope::AllCaches : PasswordScope::OneCacheUnattended)
        .and_then([this](const ops::Profile& profile) { return sessionOn(profile, *this); });
}

Result<std::vector<ops::NamedSession>> Context::openAllSessions() const {
    return savedProfiles().map([this](const std::vector<ops::ProfileStore::Listed>& profiles) {
        std::vector<ops::NamedSession> sessions;
        sessions.reserve(profiles.size());
        for (const auto& [name, saved] : profiles) {
            sessions.emplace_back(
                name, saved.and_then([this](const ops::Profile& each) { return openUnattended(each, true); }));
        }
        return sessions;
    });
}

Result<std::shared_ptr<ops::Session>> Context::openSession() const {
    return profile()
        .and_then([this](const ops::Profile& named) { return sessionOn(named, *this); })
        .map([](std::shared_ptr<ops::Session> session) {
            maskOutput(session->masks());
            return session;
        });
}

ExitCode Context::withSession(const std::function<ExitCode(ops::Session&)>& work) const {
    const auto session = openSession();
    if (!session) {
        return report(session.error());
    }
    for (const std::string& warning : (*session)->profile().url.warnings()) {
        warn(QString::fromStdString(warning));
    }
    return work(**session);
}

QString passwordHint(const Error& error) {
    const auto login = ops::Login::refusedIn(error);
    return login
               ? " " + QObject::tr("A password that is not in the URL is taken from %1.").arg(login->variable())
               : QString();
}

ExitCode report(const ops::Outcome& outcome) {
    const QString message = outcome.message + (outcome.cause ? passwordHint(*outcome.cause) : QString());
    tell(outcome.succeeded() ? message : "herdlockctl: " + message);
    return exitCodeOf(outcome);
}

ExitCode report(const Error& error) {
    return report(ops::Outcome::of(error));
}

ExitCode reportGaps(const std::vector<Error>& gaps) {
    for (const Error& gap : gaps) {
        warn(QObject::tr("this listing is incomplete. %1").arg(ops::displayText(gap)));
    }
    return gaps.empty() ? ExitCode::Done : exitCodeOf(ops::Outcome::of(gaps.front()));
}

void warnOfOtherDatabases(ops::Session& session, const std::string& key) {
    auto others = databasesInUse(session);
    std::erase(others, session.database());
    for (const std::string& name : {key, session.lockNames().of(key).lockOf(key)}) {
        if (const ops::Holding holding = databasesHolding(session, others, name); !holding.databases.empty()) {
            warn(QObject::tr("this is about database 0, but %1 is in %2. To go there, add --database N.")
                     .arg(session.masks().displayText(name), holding.text()));
        }
    }
}

void await(const std::function<void(QObject*, std::function<void()>)>& start) {
    QEventLoop loop;
    start(&loop, [&] { loop.quit(); });
    loop.exec();
}

} // namespace herdlock::cli
