#include "app/cli/context.h"

#include "app/cli/terminal.h"
#include "base/keychain/keychain.h"
#include "catalog/profiles/login.h"
#include "catalog/profiles/profile_store.h"
#include "herdlock/store/text.h"

#include <QEventLoop>

namespace herdlock::cli {
namespace {

using ops::failure;

Result<void> findPassword(ops::Profile& profile, ops::Login login) {
    std::string& password = login.password(profile);
    if (password.empty() && login.appliesTo(profile.url)) {
        password = qgetenv(login.variable()).toStdString();
    }
    if (!password.empty() || !login.isNeeded(profile)) {
        return {};
    }
    await([&](QObject* context, const std::function<void()>& done) {
        ops::keychain::read(login.entry(profile.name), context,
                            [&, done](const std::optional<std::string>& stored) {
                                password = stored.value_or("");
                                done();
                            });
    });
    if (password.empty() && canAsk()) {
        password = askSecret(login.question(profile) + ": ");
    }
    if (password.empty()) {
        return failure(ErrorCode::LoginRefused,
                       QObject::tr("'%1' needs a password, and the keychain has none. Set %2.")
                           .arg(profile.name, login.variable()));
    }
    return {};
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

Result<ops::Profile> Context::namedProfile() const {
    if (!namesCache()) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("Name a cache with --url, --profile or HERDLOCK_URL."));
    }
    if (profileName) {
        return ops::ProfileStore(home.profiles()).load(QString::fromStdString(*profileName));
    }
    return Url::parse(url.value_or(qgetenv("HERDLOCK_URL").toStdString())).map([](Url parsed) {
        return ops::Profile{.url = std::move(parsed)};
    });
}

Result<ops::Profile> Context::profile() const {
    return namedProfile().and_then([this](ops::Profile named) {
        return (lockKey ? LockName::parse(unescapeKey(*lockKey)) : named.lockName)
            .and_then([&](const LockName& lockName) {
                named.lockName = lockName;
                return findPassword(named, ops::Login::ofCache());
            })
            .and_then([&] { return findPassword(named, ops::Login::ofSentinels()); })
            .map([&] { return named; });
    });
}

Result<std::shared_ptr<ops::Session>> Context::openSession() const {
    return profile()
        .and_then([this](const ops::Profile& named) {
            return ops::Session::open(
                named, home,
                {.expect = expect, .lockName = lockKey ? std::optional(named.lockName) : std::nullopt});
        })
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

void await(const std::function<void(QObject*, std::function<void()>)>& start) {
    QEventLoop loop;
    start(&loop, [&] { loop.quit(); });
    loop.exec();
}

} // namespace herdlock::cli
