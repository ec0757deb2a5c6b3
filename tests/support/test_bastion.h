#pragma once

#include "tests/support/daemon.h"

#include <QProcess>

namespace herdlock::test {

/// A real sshd on loopback, and a home folder whose SSH configuration calls it `gate`. While it lives, that is
/// this process's home.
class TestBastion {
public:
    /// `settings` go first into sshd's configuration.
    explicit TestBastion(const QString& settings = {}) {
        for (const char* key : {"host", "user", "stranger"}) {
            if (QProcess::execute("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", path(key)}) != 0) {
                qFatal("ssh-keygen has failed");
            }
        }
        // As root, sshd needs this folder, which only its service makes.
        QDir().mkpath("/run/sshd");
        m_daemon = std::make_unique<Daemon>(
            "sshd_config",
            settings +
                "\nListenAddress 127.0.0.1:%port\nPidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nHostKey " +
                path("host") + "\nAuthorizedKeysFile " + path("user.pub") + "\n",
            QStringList{"/usr/sbin/sshd", "-D", "-f", "%dir/sshd_config"});
        trust("host");
        configure({});
        qputenv("HOME", m_home.path().toUtf8());
        qputenv("XDG_RUNTIME_DIR", m_home.path().toUtf8());
    }

    Q_DISABLE_COPY_MOVE(TestBastion)
    ~TestBastion() {
        qputenv("HOME", m_realHome);
        qputenv("XDG_RUNTIME_DIR", m_realRuntime);
    }

    [[nodiscard]] QString path(const QString& name) const { return m_home.filePath(name); }
    [[nodiscard]] std::uint16_t port() const { return m_daemon->endpoint().port; }
    static Url behind(Url url, const std::string& host = "gate") {
        url.ssh = Bastion{.host = host};
        return url;
    }

    /// Makes this key the one that is known for the host. With no key, none is.
    void trust(const QString& key) const {
        writeFile(path("known_hosts"), key.isEmpty() ? QByteArray()
                                                     : "[127.0.0.1]:" + QByteArray::number(port()) + " " +
                                                           readFile(path(key + ".pub")));
    }

    /// `first` goes before all else in the user's configuration.
    void configure(const QString& first, const QString& identity = "user") const {
        const QString text =
            QString(
                "%1\nHost *\nHostName 127.0.0.1\nPort %2\nIdentityFile %3\nIdentitiesOnly yes\nIdentityAgent none\nUserKnownHostsFile %4\nGlobalKnownHostsFile none\n")
                .arg(first, QString::number(port()), path(identity), path("known_hosts"));
        writeFile(path(".ssh/config"), text.toUtf8());
        QFile::setPermissions(path(".ssh/config"), QFile::ReadOwner | QFile::WriteOwner);
    }

    /// Herdlock's folders for sockets.
    [[nodiscard]] QStringList folders() const {
        return QDir(m_home.path()).entryList({"herdlock-ssh-*"}, QDir::Dirs);
    }

    /// The running programs of this name that were given such a folder.
    [[nodiscard]] QList<pid_t> processes(const QByteArray& program = {}) const {
        QList<pid_t> found;
        for (const QString& id : QDir("/proc").entryList({"[0-9]*"})) {
            QFile file("/proc/" + id + "/cmdline");
            const QByteArray line = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
            if (line.startsWith(program) && line.contains(path("herdlock-ssh-").toUtf8())) {
                found += id.toInt();
            }
        }
        return found;
    }

private:
    QByteArray m_realHome = qgetenv("HOME");
    QByteArray m_realRuntime = qgetenv("XDG_RUNTIME_DIR");
    QTemporaryDir m_home{"/tmp/bastion-XXXXXX"};
    std::unique_ptr<Daemon> m_daemon;
};

} // namespace herdlock::test
