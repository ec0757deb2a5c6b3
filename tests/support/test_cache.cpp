#include "tests/support/test_cache.h"

#include "herdlock/memcached/meta_connection.h"

#include <QRegularExpression>

#include <csignal>

namespace herdlock::test {

TestCache::TestCache(Topology topology, const ops::Arguments& options) {
    if (topology >= Topology::MemoryAsRedis) {
        m_memory = std::make_shared<MemoryStore>(
            topology == Topology::MemoryAsRedis ? ServerKind::Redis : ServerKind::Memcached, systemClock());
        m_backend.store = m_memory;
        return;
    }
    ops::Arguments arguments = options;
    const std::uint16_t tlsPort = ops::freePort();
    const std::string socket = m_directory.filePath("redis.sock").toStdString();
    if (topology == Topology::RedisWithoutScripts) {
        arguments = {"--rename-command", "EVAL", ""};
    } else if (topology == Topology::RedisOnSocket) {
        arguments = {"--unixsocket", socket, "--requirepass", "other", "--user",
                     "ada",          "on",   ">p@ss/w:rd",    "~*",    "+@all"};
    } else if (topology == Topology::RedisOverTls) {
        m_certificates = std::make_unique<Certificates>();
        std::ranges::copy(m_certificates->redisOptions(tlsPort), std::back_inserter(arguments));
    }
    m_url.kind = topology >= Topology::Memcached ? ServerKind::Memcached : ServerKind::Redis;
    // Generous, so that a loaded machine is not taken for a dead server.
    m_url.timeout = 20s;
    for (int nodes = topology == Topology::MemcachedPool ? 3 : 1; nodes > 0; --nodes) {
        m_url.endpoints.push_back(
            m_servers.emplace_back(must(ops::PrivateServer::start(m_url.kind, arguments)))
                ->url()
                .endpoints.front());
    }
    if (topology == Topology::RedisOnSocket) {
        m_url = {.endpoints = {{.host = socket}},
                 .user = "ada",
                 .password = "p@ss/w:rd",
                 .database = 3,
                 .prefix = "a[p]p*:",
                 .timeout = 20s};
        std::ignore = QTest::qWaitFor(
            [&] { return Socket::open(m_url.endpoints.front(), Instant::clock::now() + 1s).has_value(); });
    } else if (topology == Topology::RedisOverTls) {
        m_url.endpoints = {{Certificates::serverName, 6380}};
        m_url.detours = {{m_url.endpoints.front(), {"127.0.0.1", tlsPort}}};
        m_url.tls = {m_certificates->path("ca.pem"), m_certificates->path("client.pem"),
                     m_certificates->path("client.key")};
        await([&] { return Socket::open(m_url.detours.front().via, Instant::clock::now() + 1s).has_value(); },
              "the port for TLS");
    } else if (topology == Topology::MemcachedPool) {
        m_url.prefix = "app:";
    }
    m_backend = must(Backend::open(m_url));
}

QString TestCache::address() const {
    return QString::fromStdString(m_url.text())
        .replace(":@", ":" + QByteArray::fromStdString(m_url.password).toPercentEncoding() + "@");
}

void TestCache::put(std::string_view key, const Value& value, Ttl ttl) const {
    must(store()->set(key, {value, ttl}));
}

void TestCache::fill(const std::string& stem, int count, const std::string& value,
                     std::chrono::seconds ttl) const {
    const std::string seconds = std::to_string(ttl.count());
    if (isRedis()) {
        redis({"EVAL", "for i = 0, ARGV[2] - 1 do redis.call('SET', ARGV[1] .. i, ARGV[3], 'EX', ARGV[4]) end",
               "0", m_url.prefix + stem, std::to_string(count), value, seconds});
    } else if (m_url.endpoints.size() == 1) {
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
        Socket socket = must(Socket::open(m_url.endpoints.front(), Instant::clock::now() + 60s));
        must(socket.send(commands + "version\r\n"));
        must(socket.receive());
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
    return must(redis::Server(m_url).pool.with(
        [&](redis::Connection& connection) { return connection.call(command); }));
}

qint64 TestCache::figure(const std::string& name) const {
    if (isRedis()) {
        const QRegularExpression line(QString::fromStdString("\n" + name + R"(:(\d+))"));
        return line.match(QString::fromUtf8(QByteArrayView(redis({"INFO"}).text()))).captured(1).toLongLong();
    }
    Footprint footprint;
    memcached::MetaConnection connection(
        must(Socket::open(m_url.endpoints.front(), Instant::clock::now() + 20s)), footprint);
    return must(must(connection.stats()).number(name));
}

void TestCache::restart() {
    for (const auto& server : m_servers) {
        must(server->restart());
    }
}

void TestCache::stop() {
    m_servers.clear();
    setFrozen(true);
}

void TestCache::setFrozen(bool frozen) const {
    if (m_memory) {
        m_memory->setReachable(!frozen);
    }
    for (std::size_t node = 0; node < m_servers.size(); ++node) {
        signalNode(node, frozen ? SIGSTOP : SIGCONT);
    }
}

std::shared_ptr<Store> TestCache::storeWithTimeout(Millis timeout) const {
    Url hasty = m_url;
    hasty.timeout = timeout;
    return m_memory ? m_memory : must(Backend::open(hasty)).store;
}

void TestCache::signalNode(std::size_t node, int signal) const {
    const pid_t pid = m_servers.at(node)->pid();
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
    constexpr std::array names{
        "redis",     "redis without scripts", "redis on a socket", "redis over TLS",
        "memcached", "memcached pool",        "memory as redis",   "memory as memcached"};
    QTest::addColumn<Topology>("topology");
    for (const Topology topology : m_topologies) {
        QTest::newRow(names.at(static_cast<std::size_t>(topology))) << topology;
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
