#include "herdlock/net/socket.h"
#include "tests/support/ctl.h"
#include "tests/support/proxy.h"

#include <QJsonArray>

namespace herdlock::test {

/// Other releases, services and clients. Where a proxy is used, it answers as the vendor's documents or source
/// say.
class OtherMemcachedTest : public QObject {
    Q_OBJECT

    using Words = std::vector<std::string>;

    static std::string ask(const Endpoint& node, const std::string& request) {
        Socket socket = must(Socket::open(node, Instant::clock::now() + 1min));
        must(socket.send(request + "\r\n"));
        return std::string(must(socket.receive()));
    }

    /// As a client with rules of its own would. The name may hold any byte.
    static void putOn(const Endpoint& node, const QByteArray& name, const std::string& value) {
        QCOMPARE(ask(node, "ms " + name.toBase64().toStdString() + " " + std::to_string(value.size()) +
                               " b T600\r\n" + value),
                 "HD\r\n");
    }

    static bool isOn(const Endpoint& node, const QByteArray& name) {
        return ask(node, "mg " + name.toBase64().toStdString() + " b").starts_with("HD");
    }

    static QByteArray prefixOf(const TestCache& cache) { return QByteArray::fromStdString(cache.url().prefix); }

    static std::string staleToken() { return LockToken::issue(systemClock()->wallNow() - 50min, 1h).text(); }

private slots:
    void elastiCacheServerlessHasOnlyBareStats() {
        const TestCache cache(Topology::Memcached);
        const Proxy serverless(cache, [](const Words& words) {
            const bool isMissing =
                words[0] == "me" || words[0] == "lru_crawler" || (words[0] == "stats" && words.size() > 1);
            return Proxy::Imitation{isMissing ? "CLIENT_ERROR bad command line format\r\n" : ""};
        });
        cache.put("hot", "old");
        cache.plantLock("lock:cold", 10min);
        const Ctl ctl(serverless.url());
        VERIFY_ENDS(ctl({"regenerate", "hot"}, {"printf", "new"}), 0, "Regenerated");
        VERIFY_ENDS(ctl({"release", "lock:cold", "--yes", "--observe", "0"}), 0, "Released");
        QCOMPARE(cache.get("hot") + cache.get("lock:cold"), std::string("new") + absent);
        QVERIFY(ctl({"show", "hot", "--json"}).objects().at(0)["ttl_ms"].toInt() > 500'000);
        VERIFY_MENTIONS(ctl({"check", "--observe", "0"}).output, "does not allow listing");
    }

    void aConfigurationEndpointIsOneNodeOfAPool() {
        const TestCache cache(Topology::Memcached);
        const Proxy endpoint(cache, [](const Words& words) {
            const std::string body = "12\na.cache|10.0.0.1|11211 b.cache|10.0.0.2|11211 c.cache||11211\n";
            return Proxy::Imitation{words[0] == "config" ? "CONFIG cluster 0 " + std::to_string(body.size()) +
                                                               "\r\n" + body + "\r\nEND\r\n"
                                                         : ""};
        });
        cache.put("hot", "old");
        const Ctl ctl(endpoint.url());
        VERIFY_ENDS(ctl({"regenerate", "hot"}, {"printf", "new"}), 3,
                    "Use memcached://a.cache:11211,b.cache:11211,c.cache:11211");
        QCOMPARE(cache.get("hot"), "old");
        QCOMPARE(ctl({"check", "--observe", "0"}).code, 3);
        VERIFY_ENDS(ctl({"locks"}), 2, "one node of a pool of 3");
    }

    void theFirstDraftOfTheMetaCommandsIsNoOutage() {
        const TestCache cache(Topology::Memcached);
        const Proxy draft(
            cache, [](const Words& words) { return Proxy::Imitation{words[0] == "mn" ? "EN\r\n" : ""}; });
        const Ctl ctl(draft.url());
        QCOMPARE(ctl({"fetch", "hot"}, {"printf", "new"}).output, "new");
        const QJsonObject health = ctl({"health", "--json", "--observe", "0"}).objects().at(0);
        QCOMPARE(health["status"], "ok");
        QCOMPARE(health["findings"][0]["reason_code"], "no-ttls");
    }

    void aListingThatIsLockedAfterItsOkIsTriedAgain() {
        const TestCache cache(Topology::Memcached);
        cache.fill("k", 10);
        std::atomic<int> tries = 0;
        const Proxy newer(cache, [&](const Words& words) {
            return Proxy::Imitation{
                words[0] == "lru_crawler" && ++tries < 3 ? "OK\r\nERROR locked try again later\r\n" : ""};
        });
        const Ran ran = Ctl(newer.url())({"keys", "--json"});
        QCOMPARE(std::pair(ran.code, ran.objects().size()), std::pair(0, qsizetype{10}));
        QVERIFY(tries >= 3);
    }

    void aLockWithASpaceInItsNameIsReadAndReleased() {
        const TestCache cache(Topology::Memcached);
        const Endpoint node = cache.nodes().front();
        const Ctl ctl(cache);
        cache.put("bystander", "v");
        for (const QByteArray name : {"lock:top ten", "lock:top ten1", "lock:a\r\ndelete bystander"}) {
            putOn(node, name, staleToken());
            const QJsonObject lock = ctl({"locks", "--json", "--observe", "0"}).objects().at(0);
            QCOMPARE(lock["verdict"], "stale");
            VERIFY_ENDS(ctl({"release", lock["lock"].toString(), "--yes", "--observe", "0"}), 0,
                        "cannot be undone");
            QVERIFY(!isOn(node, name));
        }
        QCOMPARE(cache.get("bystander"), "v");

        putOn(node, "lock:a b", "1");
        const auto pin = must(cache.inspector().pin("lock:a b"));
        putOn(node, "lock:a b", "1");
        QVERIFY(!must(pin->swap(std::nullopt)));
        QVERIFY(isOn(node, "lock:a b"));
        QCOMPARE(codeOf(cache.store()->set("a b", {std::string("v"), 1min})), ErrorCode::InvalidArgument);
    }

    void inAPoolOfUnknownHashingLocksAreFoundOnTheirNodes() {
        const TestCache pool(Topology::MemcachedPool);
        const auto nodeFor = [&](std::size_t number) { return pool.nodes().at(number % 3); };
        for (std::size_t number = 0; number < 90; ++number) {
            putOn(nodeFor(number / 7), prefixOf(pool) + "page:" + QByteArray::number(number), "v");
        }
        QStringList release{"release", "--yes", "--observe", "0"};
        for (std::size_t number = 0; number < 9; ++number) {
            release += "lock:page:" + QString::number(number);
            putOn(nodeFor(number), prefixOf(pool) + release.back().toUtf8(), staleToken());
        }
        const Ctl ctl(pool);
        const Ran listed = ctl({"locks", "--json", "--observe", "0"});
        QCOMPARE(std::pair(listed.code, listed.objects().size()), std::pair(0, qsizetype{9}));
        QVERIFY(!listed.output.contains(R"("blocking":true)"));
        QCOMPARE(ctl({"show", "page:40", "--json"}).objects().at(0)["node"],
                 QString::fromStdString(nodeFor(40 / 7).name()));
        VERIFY_ENDS(ctl({"regenerate", "page:1"}, {"printf", "new"}), 3, "No distribution fits");
        const Ran released = ctl(release);
        QCOMPARE(std::pair(released.code, released.errors.count("cannot be undone")),
                 std::pair(0, qsizetype{9}));
        QCOMPARE(ctl({"locks", "--json", "--observe", "0"}).objects().size(), 0);
    }

    void aFewLocksOfAnotherClientAreFoundInAPoolThatFits() {
        const TestCache pool(Topology::MemcachedPool);
        pool.fill("page:", 3000);
        for (std::size_t number = 0; number < 6; ++number) {
            putOn(pool.nodes().front(), prefixOf(pool) + "lock:other:" + QByteArray::number(number),
                  staleToken());
        }
        QCOMPARE(Ctl(pool)({"locks", "--json", "--observe", "0"}).objects().size(), 6);
    }
};

HERDLOCK_TEST(OtherMemcachedTest)

} // namespace herdlock::test

#include "other_memcached_test.moc"
