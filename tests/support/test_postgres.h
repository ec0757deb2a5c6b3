#pragma once

#include "base/process/process_group.h"
#include "base/process/run_command.h"
#include "tests/support/test_case.h"
#include "training/servers/loopback.h"

#include <QDirIterator>

#include <unistd.h>

#include <csignal>

namespace herdlock::test {

/// A real PostgreSQL on a free loopback port. The password of its user `ops` is `hunter2`.
class TestPostgres {
public:
    TestPostgres() {
        const std::string folder = m_directory.path().toStdString();
        writeFile(m_directory.filePath("password"), "hunter2");
        if (geteuid() == 0) {
            must(ops::runCommand({"chown", "-R", "nobody", folder}, {}, 1min, {}));
        }
        must(ops::runCommand(
            asOwner("initdb", {"-D", folder + "/data", "-U", "ops", "-A", "scram-sha-256", "--pwfile",
                               folder + "/password", "-E", "UTF8", "--no-locale", "--no-sync"}),
            {}, 2min, {}));
        m_server = must(m_group->spawn(
            {asOwner("postgres", {"-D", folder + "/data", "-h", "127.0.0.1", "-p", m_port, "-k", "", "-F"})}));
        await([this] { return psql("SELECT 1").has_value(); }, "PostgreSQL");
    }

    Q_DISABLE_COPY_MOVE(TestPostgres)
    /// Killed outright, it would leave its shared memory behind.
    ~TestPostgres() {
        kill(m_server, SIGQUIT);
        std::ignore = QTest::qWaitFor([this] { return ops::ProcessGroup::exitOf(m_server).has_value(); });
    }

    [[nodiscard]] std::string url(const std::string& password) const {
        return "postgresql://ops:" + password + "@127.0.0.1:" + m_port + "/postgres";
    }

    [[nodiscard]] tl::expected<std::string, ops::CommandError> psql(const std::string& statements) const {
        return ops::runCommand({programOf("psql"), "-XAtqc", statements, url("hunter2")}, {}, 1min, {});
    }

private:
    /// Debian keeps them off the path.
    static std::string programOf(const QString& name) {
        QDirIterator found("/usr/lib/postgresql", {name}, QDir::Files, QDirIterator::Subdirectories);
        return (found.hasNext() ? found.next() : name).toStdString();
    }

    /// PostgreSQL refuses to run as root.
    static ops::Arguments asOwner(const QString& program, ops::Arguments arguments) {
        arguments.insert(arguments.begin(), programOf(program));
        if (geteuid() == 0) {
            arguments.insert(arguments.begin(),
                             {"setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"});
        }
        return arguments;
    }

    QTemporaryDir m_directory;
    std::string m_port = std::to_string(ops::reservePort());
    std::unique_ptr<ops::ProcessGroup> m_group = must(ops::ProcessGroup::open());
    pid_t m_server = 0;
};

} // namespace herdlock::test
