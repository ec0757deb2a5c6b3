#pragma once

#include "herdlock/redis/server.h"
#include "herdlock/store/inspector.h"

namespace herdlock::redis {

/// Pins a plain key where WATCH is not to be had: a script compares its value, and its expiry to the
/// millisecond. Another taking of a lock has another expiry, even with the same value.
class ExpiryPin final : public Pin {
public:
    /// Fails for a key without expiry, and before Redis 7.
    static Result<std::shared_ptr<Pin>> open(std::shared_ptr<Server> server, std::string_view key);

    ExpiryPin(std::shared_ptr<Server> server, std::string_view key)
        : m_server(std::move(server)), m_name(m_server->fullName(key)) {}

    Result<bool> intact() override;
    Result<bool> swap(const std::optional<Write>& write) override;

private:
    /// Does `action` if the key is as pinned. Gives the key's state before that, which is empty if it has none.
    Result<std::string> run(std::string_view action, const std::optional<Write>& write = std::nullopt);

    std::shared_ptr<Server> m_server;
    std::string m_name;
    std::string m_pinned;
};

} // namespace herdlock::redis
