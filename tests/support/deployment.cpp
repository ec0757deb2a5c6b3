#include "tests/support/deployment.h"

#include "herdlock/net/socket.h"

namespace herdlock::test {
namespace {

std::unique_ptr<ops::PrivateServer> startClusterNode(ops::Arguments options) {
    options.insert(options.end(), {"--cluster-enabled", "yes", "--cluster-node-timeout", "600000",
                                   "--repl-diskless-sync-delay", "0"});
    if (!isBeforeRedis7()) {
        options.insert(options.end(), {"--cluster-port", std::to_string(ops::reservePort())});
        return must(ops::PrivateServer::start(ServerKind::Redis, options));
    }
    // The bus is then 10,000 ports higher, and that port may be taken, or not exist.
    std::unique_ptr<ops::PrivateServer> node;
    await(
        [&] {
            node = ops::PrivateServer::start(ServerKind::Redis, options).value_or(nullptr);
            return node && tryCommand(endpointOf(*node), {"PING"});
        },
        "a node with a free port for its bus");
    return node;
}

void addSlots(const Endpoint& node, std::size_t first, std::size_t end) {
    if (!isBeforeRedis7()) {
        command(node, {"CLUSTER", "ADDSLOTSRANGE", std::to_string(first), std::to_string(end - 1)});
        return;
    }
    std::string request = "CLUSTER ADDSLOTS";
    for (std::size_t slot = first; slot < end; ++slot) {
        request += " " + std::to_string(slot);
    }
    QCOMPARE(sendLines(node, request + "\r\n"), "+OK\r\n");
}

/// Each to each, because gossip takes seconds.
void introduce(const Servers& cluster, const Endpoint& newcomer) {
    const std::string bus = isBeforeRedis7()
                                ? std::to_string(newcomer.port + 10'000)
                                : std::string(command(newcomer, {"CONFIG", "GET", "cluster-port"})[1].text());
    for (const auto& server : cluster) {
        if (endpointOf(*server) != newcomer) {
            command(endpointOf(*server),
                    {"CLUSTER", "MEET", newcomer.host, std::to_string(newcomer.port), bus});
        }
    }
}

} // namespace

const Endpoint& endpointOf(const ops::PrivateServer& server) {
    return server.url().endpoints.front();
}

Result<redis::Reply> tryCommand(const Endpoint& node, redis::Command command, const std::string& password) {
    redis::Server server({.endpoints = {node}, .password = password, .timeout = 60s});
    return server.router.nodes().front()->call(command);
}

bool replyHas(const Endpoint& node, redis::Command command, std::string_view part) {
    return tryCommand(node, command).value_or(redis::Reply()).text().find(part) != std::string_view::npos;
}

std::string sendLines(const Endpoint& node, std::string_view lines) {
    Socket socket = must(Socket::open(node, Instant::clock::now() + 1min));
    must(socket.send(lines));
    return std::string(must(socket.receive()));
}

bool isBeforeRedis7() {
    static const bool isBefore = replyHas(endpointOf(*must(ops::PrivateServer::start(ServerKind::Redis, {}))),
                                          {"INFO"}, "redis_version:6.");
    return isBefore;
}

Servers startCluster(const ops::Arguments& options) {
    constexpr std::size_t primaries = 3;
    Servers cluster;
    for (std::size_t i = 0; i < primaries; ++i) {
        const Endpoint node = endpointOf(*cluster.emplace_back(startClusterNode(options)));
        command(node, {"CLUSTER", "SET-CONFIG-EPOCH", std::to_string(i + 1)});
        addSlots(node, redis::slotCount * i / primaries, redis::slotCount * (i + 1) / primaries);
        introduce(cluster, node);
    }
    awaitCluster(cluster);
    return cluster;
}

Endpoint growCluster(Servers& cluster) {
    Endpoint node = endpointOf(*cluster.emplace_back(startClusterNode({})));
    introduce(cluster, node);
    awaitCluster(cluster);
    return node;
}

void awaitCluster(const Servers& cluster) {
    const std::string known = "cluster_known_nodes:" + std::to_string(cluster.size());
    for (const auto& server : cluster) {
        await(
            [&, &node = endpointOf(*server)] {
                return replyHas(node, {"CLUSTER", "INFO"}, "cluster_state:ok") &&
                       replyHas(node, {"CLUSTER", "INFO"}, known) &&
                       !replyHas(node, {"CLUSTER", "NODES"}, "handshake");
            },
            "the cluster");
    }
}

std::string clusterIdOf(const Endpoint& node) {
    return std::string(command(node, {"CLUSTER", "MYID"}).text());
}

void awaitReplica(const Endpoint& replica) {
    await([&] { return replyHas(replica, {"INFO"}, "master_link_status:up"); }, "the replica");
}

std::unique_ptr<Daemon> startSentinel(const Endpoint& primary) {
    return std::make_unique<Daemon>("sentinel.conf",
                                    QString("bind 127.0.0.1\nport %port\ndir %dir\nrequirepass \"") +
                                        sentinelPassword + "\"\nsentinel monitor " + sentinelGroup +
                                        " 127.0.0.1 " + QString::number(primary.port) +
                                        " 1\nsentinel down-after-milliseconds " + sentinelGroup + " 600000\n",
                                    QStringList{"redis-sentinel", "%dir/sentinel.conf"});
}

std::unique_ptr<Daemon> startProxy(const Servers& servers, ServerKind kind) {
    QString pool =
        QString("pool:\n  listen: 127.0.0.1:%port\n  hash: murmur\n  distribution: modula\n  redis: ") +
        (kind == ServerKind::Redis ? "true" : "false") + "\n  servers:\n";
    for (const auto& server : servers) {
        pool += "    - " + QString::fromStdString(endpointOf(*server).name()) + ":1\n";
    }
    return std::make_unique<Daemon>("proxy.yml", pool,
                                    QStringList{"/usr/sbin/nutcracker", "-o", "%dir/log", "-p", "%dir/pid",
                                                "-a", "127.0.0.1", "-s", QString::number(ops::reservePort()),
                                                "-c", "%dir/proxy.yml"});
}

std::unique_ptr<Daemon> startSaslMemcached(const ops::Arguments& options) {
    QStringList arguments{"sh", "-c", R"(
        printf %s p@ss/w:rd | /usr/sbin/saslpasswd2 -p -c -a memcached -f %dir/users ada && chmod a+r %dir/users &&
        SASL_CONF_PATH=%dir exec memcached -S -l 127.0.0.1 -p %port -U 0 -t 2 -u nobody "$@")",
                          "memcached with SASL"};
    std::ranges::transform(options, std::back_inserter(arguments), QString::fromStdString);
    return std::make_unique<Daemon>("memcached.conf", "mech_list: plain\nsasldb_path: %dir/users\n", arguments);
}

} // namespace herdlock::test
