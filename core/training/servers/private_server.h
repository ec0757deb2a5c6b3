#pragma once

#include "base/process/process_group.h"
#include "herdlock/store/url.h"

#include <QDir>
#include <QTemporaryDir>

namespace herdlock::ops {

/// A real redis-server or memcached on a free loopback port. It and its directory go when this object or
/// this process does.
class PrivateServer {
public:
    /// Returns once the server takes connections. `options` are added to its command line.
    static Result<std::unique_ptr<PrivateServer>> start(ServerKind kind, const Arguments& options = {});

    [[nodiscard]] const Url& url() const { return m_url; }
    [[nodiscard]] QString directory() const { return m_directory.path(); }
    [[nodiscard]] pid_t pid() const { return m_pid; }

    /// Kills the server. Its port and directory wait for restart().
    void kill() const;
    /// Kills the server, and starts an empty one on the same port.
    Result<void> restart() { return launch(m_url.endpoints.front().port); }

private:
    Result<void> launch(std::uint16_t port);
    [[nodiscard]] Arguments commandLine() const;

    QTemporaryDir m_directory{QDir::tempPath() + "/herdlock-XXXXXX"};
    Url m_url;
    Arguments m_options;
    std::unique_ptr<ProcessGroup> m_group;
    pid_t m_pid = 0;
};

} // namespace herdlock::ops
