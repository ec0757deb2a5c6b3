#pragma once

#include "herdlock/backend.h"
#include "monitor/connection/ssh_login.h"

#include <mutex>

namespace herdlock::ops {

/// Keeps a login to a bastion. It logs in when a node is first needed, and again after the link has dropped.
class SshTunnel final : public Tunnel {
public:
    /// Null if the URL names no bastion. All caches behind one bastion share a login, because sshd turns many
    /// at once away, and each may need a touch of the user's key.
    static std::shared_ptr<SshTunnel> of(const Url& url);

    explicit SshTunnel(Bastion bastion) : m_bastion(std::move(bastion)) {}

    /// The first login is waited for to its end. A later one goes on after `deadline`, for the next caller.
    Result<void> logIn(Instant deadline);
    Result<Entrance> entranceTo(const Endpoint& node, Instant deadline) override;

private:
    /// Does what needs no waiting. False while a login is under way.
    Result<bool> advance();

    const Bastion m_bastion;
    std::mutex m_mutex;
    std::unique_ptr<SshLogin> m_login;
    bool m_wasReady = false; ///< Of this login.
    std::atomic<bool> m_isFirstLogin = true;
    Error m_lastFailure{};
    Millis m_rest{}; ///< After a failed login, so that the bastion does not ban this machine.
    Instant m_nextLogin;
};

/// Backend::open(), through the URL's bastion if it has one.
inline Result<Backend> openBackend(const Url& url) {
    return Backend::open(url, SshTunnel::of(url));
}

} // namespace herdlock::ops
