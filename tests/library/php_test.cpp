#include "actions/regenerate/regenerate.h"
#include "base/values/unwrap.h"
#include "herdlock/guard/guard.h"
#include "tests/support/test_cache.h"

#include <QProcess>
#include <QRandomGenerator>

namespace herdlock::test {

class PhpTest : public QObject {
    Q_OBJECT

    void startPhp(const Url& url) {
        constexpr std::array distributions{"modula", "consistent", "ketama"};
        QStringList arguments{supportFile("classic.php"), url.kind == ServerKind::Redis ? "redis" : "memcached",
                              QString::fromStdString(url.prefix),
                              distributions.at(static_cast<std::size_t>(url.distribution))};
        for (const Endpoint& node : url.endpoints) {
            arguments += QString::fromStdString(node.name() + ":" + std::to_string(node.weight));
        }
        m_php.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_php.start("php", arguments);
    }

    QByteArray php(const std::string& line) {
        m_php.write(QByteArray::fromStdString(line + "\n"));
        while (!m_php.canReadLine() && m_php.waitForReadyRead()) {
        }
        return m_php.readLine().trimmed();
    }

    QProcess m_php;

private slots:
    void cleanup() {
        m_php.closeWriteChannel();
        m_php.waitForFinished();
    }

    void excludeEachOtherAndReadEachOthersValues_data() {
        QTest::addColumn<Topology>("topology");
        QTest::addColumn<Distribution>("distribution");
        QTest::addColumn<bool>("weighted");
        QTest::addColumn<QString>("prefix");
        for (const QString prefix : {"", "app:"}) {
            const auto row = [&](const char* name, Topology topology, Distribution distribution = {},
                                 bool weighted = false) {
                QTest::addRow("%s %s", name, qPrintable(prefix))
                    << topology << distribution << weighted << prefix;
            };
            row("redis", Topology::Redis);
            row("memcached", Topology::Memcached);
            row("modula", Topology::MemcachedPool);
            row("weighted modula", Topology::MemcachedPool, Distribution::Modula, true);
            row("consistent", Topology::MemcachedPool, Distribution::Consistent);
            row("weighted consistent", Topology::MemcachedPool, Distribution::Consistent, true);
            row("ketama", Topology::MemcachedPool, Distribution::Ketama);
            row("weighted ketama", Topology::MemcachedPool, Distribution::Ketama, true);
        }
    }

    void excludeEachOtherAndReadEachOthersValues() {
        QFETCH(Topology, topology);
        QFETCH(Distribution, distribution);
        QFETCH(bool, weighted);
        QFETCH(QString, prefix);
        const TestCache cache(topology);
        Url url = cache.url();
        url.distribution = distribution;
        url.prefix = prefix.toStdString();
        if (weighted) {
            url.endpoints.at(0).weight = 60;
            url.endpoints.at(1).weight = 10;
            url.endpoints.at(2).weight = 30;
        }
        startPhp(url);
        const Guard guard(hostOn(must(Backend::open(url)).store));

        // Enough keys that a pool placed in any other way would be found out.
        for (int i = 0; i < 100; ++i) {
            const std::string theirs = "theirs:" + std::to_string(i);
            QCOMPARE(php("lock " + theirs), "true");
            QCOMPARE(must(guard.claim(theirs)).status, Status::NotFound);
            QCOMPARE(php("set " + theirs + " from-php"), "true");
            QCOMPARE(must(guard.claim(theirs)).value, Value("from-php"));

            const std::string ours = "ours:" + std::to_string(i);
            Lease lease = must(must(guard.claim(ours)).lease);
            QCOMPARE(php("lock " + ours), "false");
            QCOMPARE(must(lease.publish("from-herdlock")), Published::Stored);
            QCOMPARE(php("get " + ours), "\"from-herdlock\"");
            QCOMPARE(php("lock " + ours), "true");
        }
    }

    void anArrayOfPhpIsReplacedOnlyByANamedEncoding() {
        const TestCache cache(Topology::Memcached);
        const QTemporaryDir home;
        const auto session = must(ops::Session::open({.url = cache.url()}, ops::Home::under(home.path()), {}));
        startPhp(cache.url());
        QCOMPARE(php("array hot"), "true");

        ops::RegenerateRequest request{.key = "hot", .command = {"echo", "{\"b\":2}"}};
        VERIFY_MENTIONS(applyRegenerate(*session, must(planRegenerate(*session, request)), {}, {}).message,
                        "PHP serialize (memcached flags 4)");
        request.settings.encoding = ops::Encoding::Json;
        QCOMPARE(applyRegenerate(*session, must(planRegenerate(*session, request)), {}, {}).name(),
                 "regenerated");
        QCOMPARE(php("get hot"), "{\"b\":2}");
    }

    void unpacksWhatPhpCompressed() {
        const TestCache memcached(Topology::Memcached);
        QRandomGenerator random(1);
        std::vector<std::string> words(900);
        std::ranges::generate(
            words, [&] { return std::to_string(random()) + std::string(random() % 40 == 0 ? 300 : 1, ' '); });
        // FastLZ changes to its second level at 64 KiB.
        for (const std::size_t size : {3000U, 60'000U, 100'000U}) {
            std::string text;
            while (text.size() < size) {
                text += words[random() % std::min(words.size(), size / 100)];
            }
            for (const auto& [client, name] : {std::pair("fastlz", "FastLZ"), {"zlib", "zlib"}}) {
                const auto written = [&, with = client](const std::string& json) {
                    must(ops::runCommand({"php", supportFile("formats.php").toStdString(), "memcached",
                                          std::to_string(memcached.url().endpoints.front().port), with, "hot",
                                          "set", json},
                                         {}, 1min, {}));
                    return must(must(memcached.store()->read("hot"))).value;
                };
                const auto string = ops::Unwrapped::of(written("\"" + text + "\""), true);
                QCOMPARE(string.opened, QStringList(name));
                QCOMPARE(string.bytes, text.substr(0, ops::unwrapLimit));
                const auto array = ops::Unwrapped::of(written("{\"text\":\"" + text + "\"}"), true);
                QCOMPARE(array.opened, (QStringList{name, "PHP serialize"}));
                QVERIFY(array.bytes.starts_with("[\n  \"text\" => \"" + text.substr(0, 2000)));
            }
        }
    }
};

HERDLOCK_TEST(PhpTest)

} // namespace herdlock::test

#include "php_test.moc"
