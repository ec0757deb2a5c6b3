#pragma once

#include "base/process/process_group.h"
#include "herdlock/net/tunnel.h"

#include <QTemporaryDir>

namespace herdlock::ops {

/// One run of the system's ssh, which forwards Unix sockets in a folder that only this user can enter. It ends
/// with this object or this process. Not thread-safe.
class SshLogin {
public:
    /// Does not wait for the login.
    static Result<std::unique_ptr<SshLogin>> start(const Bastion& bastion);

    explicit SshLogin(Bastion bastion);

    /// False while it is logging in. Fails once ssh has ended, or if the login takes too long.
    [[nodiscard]] Result<bool> isReady() const;
    /// Once it is ready. Contacts only the local ssh.
    Result<Tunnel::Entrance> entranceTo(const Endpoint& node);

private:
    Result<void> launch();
    [[nodiscard]] QString logFile() const { return m_folder.filePath("log"); }
    [[nodiscard]] QString controlSocket() const { return m_folder.filePath("control"); }
    [[nodiscard]] Error whyEnded() const;

    Bastion m_bastion;
    Instant m_started = Instant::clock::now();
    QTemporaryDir m_folder;
    std::unique_ptr<ProcessGroup> m_group;
    pid_t m_process = 0;
    std::map<std::string, Endpoint> m_sockets; ///< By the names of their nodes.
};

} // namespace herdlock::ops
