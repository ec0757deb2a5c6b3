#include "monitor/connection/connection_check.h"

#include "monitor/connection/ssh_tunnel.h"

namespace herdlock::ops {
namespace {

using Step = ConnectionCheck::Step;

Step stepOf(const Error& error, const Url& url) {
    const auto says = [&](std::string_view words) { return error.message.find(words) != std::string::npos; };
    switch (error.code) {
    case ErrorCode::LoginRefused:
    case ErrorCode::SentinelRefused:
        return Step::Login;
    case ErrorCode::Forbidden:
        return Step::Permission;
    case ErrorCode::CertificateRefused:
        return Step::Tls;
    default:
        break;
    }
    if (says("cannot be found: ")) {
        return Step::Name;
    }
    if (says("SASL")) {
        return Step::Login;
    }
    const bool isOfAFile = url.tls && error.code == ErrorCode::InvalidArgument && says("cannot be used: ");
    return isOfAFile || says(" TLS") ? Step::Tls : Step::Port;
}

QString sentenceOn(Step step) {
    switch (step) {
    case Step::Ssh:
        return QObject::tr("The test failed at the bastion.");
    case Step::Name:
        return QObject::tr("The test failed at the name.");
    case Step::Port:
        return QObject::tr("The test failed at the port.");
    case Step::Tls:
        return QObject::tr("The test failed at TLS.");
    case Step::Login:
        return QObject::tr("The test failed at the login.");
    case Step::Permission:
        break;
    }
    return QObject::tr("The test failed at a permission.");
}

} // namespace

Result<Url> identifyServer(const ConnectionString& connection) {
    if (connection.candidates.size() == 1) {
        return connection.candidates.front();
    }
    const auto tunnel = SshTunnel::of(connection.candidates.front());
    std::optional<Error> silence;
    for (const Url& candidate : connection.candidates) {
        Url anonymous = candidate;
        anonymous.user = anonymous.password = "";
        const auto server = Backend::open(anonymous, tunnel).and_then([](const Backend& backend) {
            return backend.inspector->describe();
        });
        // A refusal in its protocol tells its kind as well.
        if (server || server.error().code != ErrorCode::Unreachable || refusalIn(server.error())) {
            return candidate;
        }
        silence = silence.value_or(server.error());
    }
    if (auto usual = connection.byUsualPort()) {
        return std::move(*usual);
    }
    return tl::unexpected(silence.value_or(Error{}));
}

ConnectionCheck ConnectionCheck::of(const ConnectionString& connection, const std::stop_token& stop) {
    ConnectionCheck check;
    const auto failedAt = [&check](Step step, const Error& error) {
        check.failedStep = step;
        check.cause = error;
        return check;
    };
    const Url& first = connection.candidates.front();
    const auto tunnel = SshTunnel::of(first);
    if (const auto loggedIn = tunnel ? tunnel->logIn(Instant::max()) : Result<void>(); !loggedIn) {
        return failedAt(Step::Ssh, loggedIn.error());
    }
    const auto url = identifyServer(connection);
    check.url = url ? std::optional(*url) : std::nullopt;
    const auto backend = url.and_then(openBackend);
    const auto server = backend.and_then([](const Backend& opened) { return opened.inspector->describe(); });
    if (!server) {
        return failedAt(stepOf(server.error(), first), server.error());
    }
    check.server = *server;
    for (const Error& missing : server->missingNodes()) {
        check.doubts += displayText(missing);
    }
    for (const std::string& warning : url->warnings()) {
        check.doubts += QString::fromStdString(warning);
    }
    Inspector& inspector = *backend->inspector;
    if (const auto landing = inspector.checkWritesLand(); !landing) {
        check.doubts += displayText(landing.error());
    }
    const auto listed =
        inspector.scan("*", Detail::Name, [](auto, auto) { return false; }, stop).map([](const auto&) {});
    const auto read = inspector.head("lock:herdlock-test", 1).map([](const auto&) {});
    for (const Result<void>& allowed : {listed, read}) {
        if (!allowed && allowed.error().code == ErrorCode::Forbidden) {
            return failedAt(Step::Permission, allowed.error());
        }
        if (!allowed) {
            check.doubts += displayText(allowed.error());
        }
    }
    check.doubts.removeDuplicates();
    return check;
}

QString ConnectionCheck::failureText() const {
    return failedStep ? sentenceOn(*failedStep) + " " + displayText(cause) : QString();
}

} // namespace herdlock::ops
