#pragma once

#include "herdlock/redis/key_watch.h"

namespace herdlock::redis {

/// Pins a key with WATCH. Losing the connection breaks the pin, as does the key's moving to another node.
class WatchPin final : public Pin {
public:
    static Result<std::shared_ptr<Pin>> open(std::shared_ptr<Server> server, std::string_view key);

    WatchPin(std::shared_ptr<Server> server, std::string_view key);
    WatchPin(const WatchPin&) = delete;
    WatchPin& operator=(const WatchPin&) = delete;
    /// Waits for the server, so that the connection of an unused pin serves again.
    ~WatchPin() override;

    Result<bool> intact() override;
    Result<bool> swap(const std::optional<Write>& write) override;

private:
    [[nodiscard]] Result<std::unique_ptr<KeyWatch>> newWatch() const {
        return KeyWatch::open(m_server, {&m_name, 1});
    }
    /// Whether the pin is intact.
    Result<bool> renewWatch();
    Result<bool> remove();
    Result<bool> removeByScript(KeyWatch& spare);

    std::shared_ptr<Server> m_server;
    std::string m_name;
    std::mutex m_mutex;
    std::unique_ptr<KeyWatch> m_watch; ///< Null once broken or used.
};

} // namespace herdlock::redis
