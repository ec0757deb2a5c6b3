#include "training/servers/private_server.h"

#include "herdlock/net/socket.h"
#include "training/servers/loopback.h"

#include <QFile>

#include <csignal>

namespace herdlock::ops {
namespace {

std::string programOf(ServerKind kind) {
    return kind == ServerKind::Redis ? "redis-server" : "memcached";
}

} // namespace

Result<std::unique_ptr<PrivateServer>> PrivateServer::start(ServerKind kind, const Arguments& options) {
    if (const std::string program = programOf(kind); !checkProgram(program)) {
        return failure(
            ErrorCode::LocalFault,
            QObject::tr("%1 is not installed. On Debian: sudo apt install %1").arg(displayText(program)));
    }
    auto server = std::make_unique<PrivateServer>();
    if (!server->m_directory.isValid()) {
        return failure(
            ErrorCode::LocalFault,
            QObject::tr("No temporary directory can be made: %1.").arg(server->m_directory.errorString()));
    }
    server->m_url.kind = kind;
    server->m_options = options;
    return server->launch(reservePort()).map([&] { return std::move(server); });
}

void PrivateServer::kill() const {
    ::kill(m_pid, SIGKILL);
}

Result<void> PrivateServer::launch(std::uint16_t port) {
    m_group.reset();
    m_url.endpoints = {{.host = "127.0.0.1", .port = port}};
    Arguments arguments = commandLine();
    arguments.insert(arguments.end(), m_options.begin(), m_options.end());
    QFile log(m_directory.filePath("server.log"));
    log.open(QIODevice::ReadWrite | QIODevice::Truncate);
    const auto spawned = ProcessGroup::open(directory()).and_then([&](std::unique_ptr<ProcessGroup> group) {
        m_group = std::move(group);
        return m_group->spawn({.arguments = arguments, .output = log.handle(), .errors = log.handle()});
    });
    if (!spawned) {
        return failure(spawned);
    }
    m_pid = *spawned;

    const auto clock = systemClock();
    for (const Instant deadline = clock->now() + 10s;
         clock->now() < deadline && !ProcessGroup::exitOf(m_pid);) {
        if (Socket::open(m_url.endpoints.front(), deadline)) {
            return {};
        }
        clock->sleepFor(5ms, {});
    }
    log.reset();
    return failure(ErrorCode::LocalFault,
                   QObject::tr("%1 did not start. %2")
                       .arg(displayText(arguments.front()), QString(log.readAll().right(500).trimmed())));
}

Arguments PrivateServer::commandLine() const {
    const Endpoint& endpoint = m_url.endpoints.front();
    const std::string port = std::to_string(endpoint.port);
    if (m_url.kind == ServerKind::Redis) {
        return {programOf(m_url.kind),
                "--bind",
                endpoint.host,
                "--port",
                port,
                "--dir",
                directory().toStdString(),
                "--save",
                ""};
    }
    // memcached refuses to run as root, and ignores -u for everybody else.
    return {programOf(m_url.kind), "-l", endpoint.host, "-p", port, "-U", "0", "-t", "2", "-u", "nobody"};
}

} // namespace herdlock::ops
