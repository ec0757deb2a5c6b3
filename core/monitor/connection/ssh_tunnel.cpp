#include "monitor/connection/ssh_tunnel.h"

#include <thread>

namespace herdlock::ops {

std::shared_ptr<SshTunnel> SshTunnel::of(const Url& url) {
    if (!url.ssh) {
        return nullptr;
    }
    static std::mutex mutex;
    static std::map<std::string, std::weak_ptr<SshTunnel>> inUse;
    const std::scoped_lock lock(mutex);
    auto& known = inUse[url.ssh->text()];
    auto tunnel = known.lock();
    if (!tunnel) {
        tunnel = std::make_shared<SshTunnel>(*url.ssh);
        known = tunnel;
    }
    return tunnel;
}

Result<bool> SshTunnel::advance() {
    const std::scoped_lock lock(m_mutex);
    if (m_login && m_wasReady && m_login->isReady() != true) {
        m_login.reset();
    }
    if (!m_login && Instant::clock::now() < m_nextLogin) {
        return tl::unexpected(m_lastFailure);
    }
    const auto started = m_login ? Result<void>()
                                 : SshLogin::start(m_bastion).map(
                                       [this](std::unique_ptr<SshLogin> login) { m_login = std::move(login); });
    auto isReady = started.and_then([this] { return m_login->isReady(); });
    m_wasReady = isReady == true;
    if (!isReady) {
        m_login.reset();
        m_lastFailure = isReady.error();
        m_rest = std::clamp<Millis>(2 * m_rest, 1s, 30s);
        m_nextLogin = Instant::clock::now() + m_rest;
    } else if (*isReady) {
        m_rest = {};
    }
    return isReady;
}

Result<void> SshTunnel::logIn(Instant deadline) {
    const bool isFirst = m_isFirstLogin;
    auto isReady = advance();
    for (; isReady == false; isReady = advance()) {
        if (!isFirst && Instant::clock::now() >= deadline) {
            return failure(ErrorCode::Unreachable,
                           QObject::tr("SSH to %1 is still logging in.").arg(displayText(m_bastion.text())));
        }
        std::this_thread::sleep_for(10ms);
    }
    m_isFirstLogin = false;
    return isReady.map([](bool) {});
}

Result<Tunnel::Entrance> SshTunnel::entranceTo(const Endpoint& node, Instant deadline) {
    return logIn(deadline).and_then([&]() -> Result<Entrance> {
        const std::scoped_lock lock(m_mutex);
        if (!m_wasReady) {
            return failure(ErrorCode::Unreachable,
                           QObject::tr("SSH to %1 has just dropped.").arg(displayText(m_bastion.text())));
        }
        return m_login->entranceTo(node);
    });
}

} // namespace herdlock::ops
