#pragma once

#include "herdlock/redis/server.h"
#include "tests/support/daemon.h"

/// Starts servers, and joins them as operators do.
namespace herdlock::test {

using Servers = std::vector<std::unique_ptr<ops::PrivateServer>>;

const Endpoint& endpointOf(const ops::PrivateServer& server);
/// To this very node, with no redirect followed.
Result<redis::Reply> tryCommand(const Endpoint& node, redis::Command command, const std::string& password = {});
inline redis::Reply command(const Endpoint& node, redis::Command words) {
    return must(tryCommand(node, words));
}
bool replyHas(const Endpoint& node, redis::Command command, std::string_view part);
/// Sends lines as they are, to a server of either kind, and gives the first bytes of its answer.
std::string sendLines(const Endpoint& node, std::string_view lines);
/// Whether the redis-server on the PATH is older than Redis 7.
bool isBeforeRedis7();

/// Three primaries with a third of the slots each. They never fail over by themselves.
Servers startCluster(const ops::Arguments& options);
/// A node without slots, that all others know.
Endpoint growCluster(Servers& cluster);
void awaitCluster(const Servers& cluster);
std::string clusterIdOf(const Endpoint& node);
void awaitReplica(const Endpoint& replica);

inline constexpr const char* sentinelGroup = "shop";
inline constexpr const char* sentinelPassword = "s3nt&nel";
/// With a password that the primary does not have.
std::unique_ptr<Daemon> startSentinel(const Endpoint& primary);

/// twemproxy, which spreads keys over the servers.
std::unique_ptr<Daemon> startProxy(const Servers& servers, ServerKind kind);
/// For the user `ada` with the password `p@ss/w:rd`.
std::unique_ptr<Daemon> startSaslMemcached(const ops::Arguments& options);

} // namespace herdlock::test
