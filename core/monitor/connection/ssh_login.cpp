#include "monitor/connection/ssh_login.h"

#include "base/files/save_file.h"
#include "base/process/run_command.h"

#include <QDir>
#include <QRegularExpression>

#include <fcntl.h>

namespace herdlock::ops {
namespace {

constexpr Millis longestLogin = 30s;
/// ssh adds a line for each connection that a dead node refuses.
constexpr qint64 largestLog = qint64{256} * 1024;

// The first value of a setting counts. A file, unlike -o, also binds the ssh that is run for a jump host.
constexpr const char* configuration = R"(StrictHostKeyChecking yes
BatchMode yes
ClearAllForwardings yes
ControlMaster no
ControlPersist no
ForkAfterAuthentication no
PermitLocalCommand no
Tunnel no
LogLevel INFO
ServerAliveInterval 5
ServerAliveCountMax 3
Include ~/.ssh/config
Include /etc/ssh/ssh_config
Match all
ConnectTimeout 10
)";

/// What ssh has said since its log had this size.
QString logSince(const QString& path, qint64 start) {
    QFile log(path);
    return log.open(QIODevice::ReadOnly) && log.seek(start) ? QString::fromUtf8(log.read(largestLog))
                                                            : QString();
}

std::optional<std::string> refusalInLog(const QString& log) {
    static const QRegularExpression failed(R"(open failed: (?:connect failed: )?([^\r\n]+))");
    static const QRegularExpression ofName("not known|name resolution|No address");
    const QString cause = displayText(failed.match(log).captured(1).left(200).toStdString());
    if (cause.isEmpty()) {
        return std::nullopt;
    }
    if (cause.startsWith("administratively prohibited")) {
        return "cannot be reached: the bastion does not allow forwarding to it";
    }
    return (cause.contains(ofName) ? "cannot be found: " : "cannot be reached: ") + cause.toStdString();
}

} // namespace

Result<std::unique_ptr<SshLogin>> SshLogin::start(const Bastion& bastion) {
    auto login = std::make_unique<SshLogin>(bastion);
    return login->launch().map([&] { return std::move(login); });
}

// Not under TMPDIR, whose path can be too long for a socket, and not where /tmp is cleaned by age.
SshLogin::SshLogin(Bastion bastion)
    : m_bastion(std::move(bastion)),
      m_folder((QFileInfo(qEnvironmentVariable("XDG_RUNTIME_DIR")).isWritable()
                    ? qEnvironmentVariable("XDG_RUNTIME_DIR")
                    : "/tmp") +
               "/herdlock-ssh-XXXXXX") {}

Result<void> SshLogin::launch() {
    if (!m_folder.isValid()) {
        return failure(
            ErrorCode::LocalFault,
            QObject::tr("No folder can be made for the sockets of ssh: %1.").arg(m_folder.errorString()));
    }
    const QString file = m_folder.filePath("config");
    Arguments command{"ssh", "-F", file.toStdString(), "-N", "-M", "-S", controlSocket().toStdString()};
    if (!m_bastion.user.empty()) {
        command.insert(command.end(), {"-l", m_bastion.user});
    }
    if (m_bastion.port) {
        command.insert(command.end(), {"-p", std::to_string(*m_bastion.port)});
    }
    command.insert(command.end(), {"--", m_bastion.host});
    const Descriptor log(
        open(QFile::encodeName(logFile()).constData(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    return saveFile(file, configuration)
        .and_then([this] { return ProcessGroup::open(m_folder.path()); })
        .and_then([&](std::unique_ptr<ProcessGroup> group) {
            m_group = std::move(group);
            return m_group->spawn({.arguments = command, .errors = log.get()});
        })
        .map([this](pid_t process) { m_process = process; });
}

Result<bool> SshLogin::isReady() const {
    if (ProcessGroup::exitOf(m_process)) {
        return tl::unexpected(whyEnded());
    }
    // ssh makes this socket after it has logged in.
    const bool isLoggedIn = QFile::exists(controlSocket());
    if (!isLoggedIn && Instant::clock::now() - m_started > longestLogin) {
        return failure(ErrorCode::Unreachable,
                       QObject::tr("SSH to %1 did not log in within %2.")
                           .arg(displayText(m_bastion.text()), displayText(longestLogin)));
    }
    return isLoggedIn;
}

Error SshLogin::whyEnded() const {
    const QString log = logSince(logFile(), 0);
    const QString byHand =
        QString("ssh %1%2%3")
            .arg(m_bastion.port ? QString("-p %1 ").arg(*m_bastion.port) : "",
                 m_bastion.user.empty() ? "" : displayText(m_bastion.user) + "@", displayText(m_bastion.host));
    QStringList lines = QString(log).remove('\r').split('\n', Qt::SkipEmptyParts);
    // Of one node, or what ssh adds after a jump host has said why it failed.
    static const QRegularExpression aside(
        R"(\Achannel \d+: |\Akex_exchange_identification: Connection closed|UNKNOWN port)");
    lines.removeIf([](const QString& line) { return line.contains(aside); });
    QString cause =
        lines.isEmpty() ? QObject::tr("ssh has ended.") : displayText(lines.back().left(300).toStdString());
    if (log.contains("IDENTIFICATION HAS CHANGED")) {
        cause =
            QObject::tr(
                "A host key has changed, so someone may be posing as the bastion or a jump host. For the details, run: %1")
                .arg(byHand);
    } else if (log.contains("Host key verification failed")) {
        cause =
            QObject::tr("A host key is not known yet. To compare its fingerprint and accept it, run once: %1")
                .arg(byHand);
    } else if (cause.contains("Permission denied")) {
        cause += " " +
                 QObject::tr("Herdlock cannot answer a prompt, so add your key to the SSH agent with ssh-add.");
    }
    return failure(ErrorCode::Unreachable,
                   QObject::tr("SSH to %1 failed. %2").arg(displayText(m_bastion.text()), cause))
        .value();
}

Result<Tunnel::Entrance> SshLogin::entranceTo(const Endpoint& node) {
    if (!m_sockets.contains(node.name())) {
        // A cluster names its own nodes, and ssh would expand some characters.
        static const QRegularExpression plain(R"(\A([\w.:-]+|/[\w./@+-]+)\z)");
        if (!displayText(node.host).contains(plain)) {
            return failure(
                ErrorCode::InvalidArgument,
                QObject::tr("ssh cannot forward to a name such as '%1'.").arg(displayText(node.host)));
        }
        const std::string socket = m_folder.filePath(QString::number(m_sockets.size())).toStdString();
        const auto added = runCommand({"ssh", "-F", "/dev/null", "-S", controlSocket().toStdString(), "-O",
                                       "forward", "-L", socket + ":" + node.name(), "bastion"},
                                      {}, 5s, {});
        if (!added) {
            return failure(ErrorCode::Unreachable,
                           QObject::tr("SSH to %1 failed. %2")
                               .arg(displayText(m_bastion.text()), displayText(added.error()).simplified()));
        }
        m_sockets[node.name()] = {.host = socket};
    }
    if (QFileInfo(logFile()).size() > largestLog) {
        QFile::resize(logFile(), 0);
    }
    return Tunnel::Entrance{m_sockets[node.name()], [log = logFile(), start = QFileInfo(logFile()).size()] {
                                return refusalInLog(logSince(log, start));
                            }};
}

} // namespace herdlock::ops
