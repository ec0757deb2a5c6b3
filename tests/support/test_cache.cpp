#include "tests/support/test_cache.h"

#include "herdlock/memcached/meta_connection.h"

#include <QRegularExpression>

#include <csignal>

namespace herdlock::test {

const char* nameOf(Topology topology) {
    constexpr std::array names{"redis",
                               "redis without scripts",
                               "redis on a socket",
                               "redis over TLS",
                               "redis cluster",
                               "redis with sentinel",
                               "redis behind a proxy",
                               "memcached",
                               "memcached pool",
                               "memcached with SASL",
                               "memcached behind a proxy",
                               "memory as redis",
                               "memory as memcached"};
    return names.at(static_cast<std::size_t>(topology));
}

QString addressOf(const Url& url) {
    const auto encoded = [](const std::string& text) {
        return QByteArray::fromStdString(text).toPercentEncoding();
    };
    QString address = QString::fromStdString(url.text()).replace(":@", ":" + encoded(url.password) + "@");
    if (!url.sentinel.password.empty()) {
        address +=
            (address.contains('?') ? "&" : "?") + ("sentinel_password=" + encoded(url.sentinel.password));
    }
    return address;
}

TestCache::TestCache(Topology topology, const ops::Arguments& options) : m_topology(topology) {
    if (topology >= Topology::MemoryAsRedis) {
        m_memory = std::make_shared<MemoryStore>(
            topology == Topology::MemoryAsRedis ? ServerKind::Redis : ServerKind::Memcached, systemClock());
        m_backend.store = m_memory;
        return;
    }
    m_url.kind = topology >= Topology::Memcached ? ServerKind::Memcached : ServerKind::Redis;
    // Generous, so that a loaded machine is not taken for a dead server.
    m_url.timeout = 20s;
    startServers(options);
    describeServers();
    m_backend = must(Backend::open(m_url));
}

void TestCache::startServers(const ops::Arguments& options) {
    const auto start = [&](int count, ops::Arguments arguments = {}) {
        arguments.insert(arguments.end(), options.begin(), options.end());
        while (count-- > 0) {
            m_servers.push_back(must(ops::PrivateServer::start(m_url.kind, arguments)));
        }
    };
    switch (m_topology) {
    case Topology::RedisWithoutScripts:
        start(1, {"--rename-command", "EVAL", ""});
        break;
    case Topology::RedisOnSocket:
        start(1, {"--unixsocket", m_directory.filePath("redis.sock").toStdString(), "--requirepass", "other",
                  "--user", "ada", "on", ">p@ss/w:rd", "~*", "resetchannels", "+@all"});
        break;
    case Topology::RedisOverTls:
        m_certificates = std::make_unique<Certificates>();
        start(1, m_certificates->redisOptions(m_tlsPort));
        break;
    case Topology::RedisCluster:
        m_servers = startCluster(options);
        break;
    case Topology::RedisSentinel:
        start(1, {"--repl-diskless-sync-delay", "0"});
        start(1, {"--replicaof", "127.0.0.1", std::to_string(endpointOf(*m_servers.front()).port)});
        awaitReplica(endpointOf(*m_servers.back()));
        m_daemon = startSentinel(endpointOf(*m_servers.front()));
        break;
    case Topology::RedisBehindProxy:
    case Topology::MemcachedBehindProxy:
        start(2);
        m_daemon = startProxy(m_servers, m_url.kind);
        break;
    case Topology::MemcachedWithSasl:
        m_daemon = startSaslMemcached(options);
        break;
    default:
        start(m_topology == Topology::MemcachedPool ? 3 : 1);
        break;
    }
}

void TestCache::describeServers() {
    const auto awaitPort = [](const Endpoint& endpoint) {
        await([&] { return Socket::open(endpoint, Instant::clock::now() + 1s).has_value(); }, "a second port");
    };
    m_url.endpoints = nodes();
    if (m_topology == Topology::RedisOnSocket || m_topology == Topology::MemcachedWithSasl) {
        m_url.user = "ada";
        m_url.password = "p@ss/w:rd";
    }
    if (m_topology == Topology::RedisOnSocket) {
        m_url.endpoints = {{.host = m_directory.filePath("redis.sock").toStdString()}};
        m_url.database = 3;
        m_url.prefix = "a[p]p*:";
        awaitPort(m_url.endpoints.front());
    } else if (m_topology == Topology::RedisOverTls) {
        m_url.endpoints = {{Certificates::serverName, 6380}};
        m_url.addressMap = {{m_url.endpoints.front(), {"127.0.0.1", m_tlsPort}}};
        m_url.tls = {m_certificates->path("ca.pem"), m_certificates->path("client.pem"),
                     m_certificates->path("client.key")};
        awaitPort(m_url.addressMap.front().via);
    } else if (m_topology == Topology::RedisCluster) {
        m_url.endpoints = {m_url.endpoints.back()};
    } else if (m_topology == Topology::RedisSentinel) {
        // Nothing listens on port 1.
        m_url.endpoints = {{"127.0.0.1", 1}, sentinel()};
        m_url.sentinel = {.group = sentinelGroup, .password = sentinelPassword};
    } else if (m_topology == Topology::MemcachedPool) {
        m_url.prefix = "app:";
    }
}

std::vector<Endpoint> TestCache::nodes() const {
    if (m_daemon && m_topology != Topology::RedisSentinel) {
        return {m_daemon->endpoint()};
    }
    std::vector<Endpoint> all;
    std::ranges::transform(m_servers, std::back_inserter(all),
                           [](const auto& server) { return endpointOf(*server); });
    return all;
}

std::vector<pid_t> TestCache::processes() const {
    if (m_topology == Topology::MemcachedWithSasl) {
        return m_daemon ? std::vector{m_daemon->pid()} : std::vector<pid_t>();
    }
    std::vector<pid_t> all;
    std::ranges::transform(m_servers, std::back_inserter(all),
                           [](const auto& server) { return server->pid(); });
    return all;
}

void TestCache::put(std::string_view key, const Value& value, Ttl ttl) const {
    must(store()->set(key, {value, ttl}));
}

void TestCache::touch(const std::string& key, Millis ttl) const {
    const auto seconds = std::chrono::round<std::chrono::seconds>(ttl).count();
    sendLines(m_url.endpoints.front(), "touch " + key + " " + std::to_string(seconds) + "\r\n");
}

void TestCache::runDownTtl(const std::string& key, Millis span) const {
    const Millis left = isRedis() && !isBeforeRedis7() ? 0s : ttlOf(key).value_or(0s);
    if (left > span && isRedis()) {
        redis({"PEXPIRE", key, std::to_string((left - span).count())});
    } else if (left > span) {
        touch(key, left - span);
    }
}

void TestCache::stall(Millis time, std::string_view key, std::string_view argument) const {
    // In later releases TIME stands still during a script, but they have os.clock().
    constexpr std::string_view script = R"(
        local function time() local t = redis.call('TIME') return t[1] + t[2] / 1e6 end
        local now = rawget(_G, 'os') and os.clock or time
        local finish = now() + ARGV[1] / 1000
        while now() < finish do end)";
    redis({"EVAL", script, "1", key, std::to_string(time.count()), argument});
}

void TestCache::fill(const std::string& stem, int count, const std::string& value,
                     std::chrono::seconds ttl) const {
    const std::string seconds = std::to_string(ttl.count());
    const bool isOneServer = m_servers.size() == 1;
    if (isOneServer && isRedis()) {
        redis({"EVAL", "for i = 0, ARGV[2] - 1 do redis.call('SET', ARGV[1] .. i, ARGV[3], 'EX', ARGV[4]) end",
               "0", m_url.prefix + stem, std::to_string(count), value, seconds});
    } else if (isOneServer) {
        std::string commands;
        for (int i = 0; i < count; ++i) {
            commands.append("set ")
                .append(stem)
                .append(std::to_string(i))
                .append(" 0 ")
                .append(seconds)
                .append(" ");
            commands.append(std::to_string(value.size())).append(" noreply\r\n").append(value).append("\r\n");
        }
        sendLines(m_url.endpoints.front(), commands + "version\r\n");
    } else {
        for (int i = 0; i < count; ++i) {
            put(stem + std::to_string(i), value, ttl);
        }
    }
}

std::string TestCache::get(std::string_view key) const {
    return must(store()->read(key)).value_or(Entry{absent}).value.bytes;
}

Ttl TestCache::ttlOf(std::string_view key) const {
    return must(must(store()->read(key))).ttl;
}

LockToken TestCache::plantLock(std::string_view lock, Millis left, LockToken::State state) const {
    LockToken token = LockToken::issue(systemClock()->wallNow() - (1h - left), 1h);
    token.host = "web-07";
    token.pid = 2210;
    token.state = state;
    put(lock, token.text(), left);
    return token;
}

redis::Reply TestCache::redis(redis::Command command) const {
    return must(redis::Server(m_url).call({}, command));
}

qint64 TestCache::figure(const std::string& name) const {
    if (isRedis()) {
        const QRegularExpression line(QString::fromStdString("\n" + name + R"(:(\d+))"));
        return line.match(QString::fromUtf8(QByteArrayView(redis({"INFO"}).text()))).captured(1).toLongLong();
    }
    OwnTraffic ownTraffic;
    memcached::MetaConnection connection(
        must(Socket::open(m_url.endpoints.front(), Instant::clock::now() + 20s)), ownTraffic);
    return must(must(connection.stats()).number(name));
}

void TestCache::restart() {
    for (const auto& server : m_servers) {
        must(server->restart());
    }
    if (m_topology == Topology::RedisCluster) {
        awaitCluster(m_servers);
    } else if (m_topology == Topology::MemcachedWithSasl) {
        m_daemon->restart();
    }
}

void TestCache::stop() {
    m_servers.clear();
    m_daemon.reset();
    setFrozen(true);
}

void TestCache::setFrozen(bool frozen) const {
    if (m_memory) {
        m_memory->setReachable(!frozen);
    }
    for (std::size_t node = 0; node < processes().size(); ++node) {
        signalNode(node, frozen ? SIGSTOP : SIGCONT);
    }
}

std::shared_ptr<Store> TestCache::storeWithTimeout(Millis timeout) const {
    Url hasty = m_url;
    hasty.timeout = timeout;
    return m_memory ? m_memory : must(Backend::open(hasty)).store;
}

void TestCache::signalNode(std::size_t node, int signal) const {
    const pid_t pid = processes().at(node);
    kill(pid, signal);
    // A signal takes a moment to reach every thread.
    const auto allStopped = [&] {
        const QDir threads(QString("/proc/%1/task").arg(pid));
        return std::ranges::all_of(threads.entryList(QDir::Dirs | QDir::NoDotAndDotDot),
                                   [&](const QString& id) {
                                       return readFile(threads.filePath(id + "/status")).contains("(stopped)");
                                   });
    };
    std::ignore = signal != SIGSTOP || QTest::qWaitFor(allStopped);
}

void OnEachServer::initTestCase_data() {
    QTest::addColumn<Topology>("topology");
    for (const Topology topology : m_topologies) {
        QTest::newRow(nameOf(topology)) << topology;
    }
}

void OnEachServer::init() {
    QFETCH_GLOBAL(Topology, topology);
    m_cache = std::make_unique<TestCache>(topology);
    prepare();
}

void OnEachServer::cleanup() {
    finish();
    m_cache.reset();
}

} // namespace herdlock::test
