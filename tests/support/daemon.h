#pragma once

#include "herdlock/net/socket.h"
#include "tests/support/test_case.h"
#include "training/servers/loopback.h"
#include "training/servers/private_server.h"

namespace herdlock::test {

/// A server of a kind that the product never starts, on a free loopback port.
class Daemon {
public:
    /// In the file and the arguments, `%port` is its port, and `%dir` the folder of the file, `%dir/NAME`.
    Daemon(const QString& fileName, const QString& content, const QStringList& arguments) {
        const auto filled = [this](QString text) {
            return text.replace("%port", QString::number(m_endpoint.port)).replace("%dir", m_directory.path());
        };
        // memcached gives up root.
        QFile::setPermissions(m_directory.path(),
                              QFile::permissions(m_directory.path()) | QFile::ExeOther | QFile::ReadOther);
        writeFile(m_directory.filePath(fileName), filled(content).toUtf8());
        for (const QString& argument : arguments) {
            m_arguments.push_back(filled(argument).toStdString());
        }
        restart();
    }

    [[nodiscard]] const Endpoint& endpoint() const { return m_endpoint; }
    [[nodiscard]] pid_t pid() const { return m_pid; }

    void restart() {
        m_group.reset();
        m_group = must(ops::ProcessGroup::open());
        m_pid = must(m_group->spawn({.arguments = m_arguments}));
        await([this] { return Socket::open(m_endpoint, Instant::clock::now() + 1s).has_value(); },
              m_arguments.back().c_str());
    }

private:
    QTemporaryDir m_directory;
    Endpoint m_endpoint{"127.0.0.1", ops::reservePort()};
    ops::Arguments m_arguments;
    std::unique_ptr<ops::ProcessGroup> m_group;
    pid_t m_pid = 0;
};

} // namespace herdlock::test
