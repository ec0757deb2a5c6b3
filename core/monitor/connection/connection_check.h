#pragma once

#include "catalog/profiles/connection_string.h"
#include "herdlock/store/node_stats.h"

#include <stop_token>

namespace herdlock::ops {

/// The URL of whichever server answers there. Only if the kind is in doubt is the server asked, without the
/// password. If it does not answer, its port decides, or else this fails.
Result<Url> identifyServer(const ConnectionString& connection);

/// What Test connection finds out. It only reads.
struct ConnectionCheck {
    enum class Step { Ssh, Name, Port, Tls, Login, Permission };

    static ConnectionCheck of(const ConnectionString& connection, const std::stop_token& stop);

    /// Such as "The login failed. Redis needs a password." Empty if no step has failed.
    [[nodiscard]] QString failureText() const;

    std::optional<Url> url{};           ///< Once the kind of server is known.
    std::optional<ServerInfo> server{}; ///< If it has answered.
    std::optional<Step> failedStep{};
    Error cause{};
    QStringList doubts{};
};

} // namespace herdlock::ops
