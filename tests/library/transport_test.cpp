#include "tests/support/test_cache.h"

#include <QRegularExpression>

#include <sys/socket.h>

#include <thread>

namespace herdlock::test {

class TransportTest : public QObject {
    Q_OBJECT

    static Result<ServerInfo> reach(const Url& url) { return must(Backend::open(url)).inspector->describe(); }

    static Result<ServerInfo> reachWith(Url url, const TlsOptions& tls) {
        url.tls = tls;
        return reach(url);
    }

private slots:
    void serverNameServesNodesThatAreKnownByAddress() {
        const TestCache cache(Topology::RedisOverTls);
        Url url = cache.url();
        url.endpoints = {url.addressMap.front().via};
        VERIFY_MENTIONS(messageOf(reach(url)), "servername=");
        TlsOptions tls = must(url.tls);
        tls.serverName = Certificates::serverName;
        QVERIFY(reachWith(url, tls));
    }

    void aServerIsVerifiedByAuthorityAndName() {
        const TestCache cache(Topology::RedisOverTls);
        const TlsOptions good = must(cache.url().tls);
        must(reach(cache.url()));

        const Certificates strangers;
        for (const std::string& authority : {std::string(), strangers.path("ca.pem")}) {
            const auto refused = reachWith(cache.url(), {authority, good.certificate, good.key});
            QCOMPARE(codeOf(refused), ErrorCode::CertificateRefused);
            VERIFY_MENTIONS(messageOf(refused), "cacert=");
        }
        Url misnamed = cache.url();
        misnamed.endpoints.front().host = misnamed.addressMap.front().node.host = "other.herdlock.test";
        VERIFY_MENTIONS(messageOf(reach(misnamed)), "hostname mismatch");
        misnamed.endpoints = {misnamed.addressMap.front().via};
        VERIFY_MENTIONS(messageOf(reach(misnamed)), "IP address mismatch");
        must(reachWith(misnamed, {{}, good.certificate, good.key, false}));
    }

    void anAddressInACertificateIsGoodAndNoClientCertificateIsNeeded() {
        const Certificates certificates;
        certificates.issue("loopback", "IP:127.0.0.1");
        const Endpoint node{"127.0.0.1", ops::reservePort()};
        ops::Arguments options = certificates.redisOptions(node.port, "loopback");
        options.insert(options.end(), {"--tls-auth-clients", "no"});
        const TestCache cache(Topology::Redis, options);
        const Url url{.endpoints = {node}, .timeout = 20s, .tls = TlsOptions{certificates.path("ca.pem")}};
        await([&] { return reach(url).has_value(); }, "the port for TLS");

        const std::string large(std::size_t{3} << 20U, 'x');
        const auto store = must(Backend::open(url)).store;
        must(store->set("large", {large, 1min}));
        QVERIFY(must(must(store->peek("large"))).bytes == large && cache.get("large") == large);
    }

    void aClientThatIsTurnedDownIsToldWhy() {
        // Under TLS 1.3 the server's refusal races with our first command.
        const TestCache cache(Topology::RedisOverTls);
        const TlsOptions good = must(cache.url().tls);
        const Certificates strangers;
        for (int attempt = 0; attempt < 20; ++attempt) {
            VERIFY_MENTIONS(messageOf(reachWith(cache.url(), {good.authority})), "client certificate");
            QCOMPARE(codeOf(reachWith(cache.url(), {good.authority, strangers.path("client.pem"),
                                                    strangers.path("client.key")})),
                     ErrorCode::CertificateRefused);
        }
        VERIFY_MENTIONS(messageOf(reachWith(cache.url(), {good.authority + ".gone"})),
                        "ca.pem.gone' cannot be used: No such file");
        QCOMPARE(
            codeOf(reachWith(cache.url(), {good.authority, good.certificate, strangers.path("client.key")})),
            ErrorCode::InvalidArgument);
    }

    void theWrongKindOfPortIsNamed() {
        const TestCache cache(Topology::Redis);
        Url url = cache.url();
        url.timeout = 4s;
        VERIFY_MENTIONS(messageOf(reachWith(url, {})), QRegularExpression("use redis://|as TLS does"));
    }

    void plainTextToAPortForTlsIsExplained() {
        const TestCache cache(Topology::RedisOverTls);
        Url url = cache.url();
        url.tls.reset();
        VERIFY_MENTIONS(messageOf(reach(url)), "start the URL with rediss");
    }

    void theServersNameIsSent() {
        const Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
        const Endpoint node{Certificates::serverName, 6380};
        const Url url{.endpoints = {node},
                      .timeout = 20s,
                      .tls = TlsOptions(),
                      .addressMap = {{node, {"127.0.0.1", ops::bindToLoopback(listener)}}}};
        QCOMPARE(listen(listener.get(), 1), 0);
        const std::jthread caller([&] { std::ignore = reach(url); });
        const Descriptor client(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
        QByteArray hello(4096, '\0');
        QVERIFY(recv(client.get(), hello.data(), static_cast<std::size_t>(hello.size()), 0) > 0);
        QVERIFY(hello.contains(Certificates::serverName));
    }

    void notificationsComeOverTls() {
        const TestCache cache(Topology::RedisOverTls, {"--notify-keyspace-events", "KA"});
        const std::vector<std::string> globs{"lock:*"};
        std::string heard;
        must(cache.inspector().listen(globs,
                                      [&](std::span<const KeyChange> changes) {
                                          if (changes.empty()) {
                                              cache.put("lock:hot", "1");
                                          } else {
                                              heard = changes.front().key;
                                          }
                                          return heard.empty();
                                      },
                                      {}));
        QCOMPARE(heard, "lock:hot");
    }

    void aMappedPoolPlacesKeysByTheApplicationsNames() {
        const TestCache direct(Topology::MemcachedPool);
        Url application = direct.url();
        application.distribution = Distribution::Ketama;
        // Each node is dialled at the next one's address.
        Url mapped = application;
        for (std::size_t node = 0; node < 3; ++node) {
            mapped.addressMap.push_back({application.endpoints[node], application.endpoints[(node + 1) % 3]});
        }
        const Backend plain = must(Backend::open(application));
        const Backend diverted = must(Backend::open(mapped));
        for (int i = 0; i < 60; ++i) {
            const std::string key = "key" + std::to_string(i);
            must(plain.store->set(key, {"plain", 1min}));
            const std::uint16_t home = must(must(plain.inspector->head(key, 1))).facts.node;
            QVERIFY(must(diverted.store->add(key, {"diverted", 1min})));
            QCOMPARE(must(must(diverted.inspector->head(key, 1))).facts.node, home);

            Url next = direct.url();
            next.endpoints = {application.endpoints[(home + 1U) % 3]};
            QCOMPARE(must(must(must(Backend::open(next)).store->peek(key))).bytes, "diverted");
        }
    }

    void aDeadDetourIsNamedWithItsNode() {
        const Endpoint node{"cache1.herdlock.test", 11211};
        const Url url{.kind = ServerKind::Memcached,
                      .endpoints = {node},
                      .addressMap = {{node, {"127.0.0.1", ops::reservePort()}}}};
        VERIFY_MENTIONS(messageOf(reach(url)), "cache1.herdlock.test:11211 (via 127.0.0.1:");
    }
};

HERDLOCK_TEST(TransportTest)

} // namespace herdlock::test

#include "transport_test.moc"
