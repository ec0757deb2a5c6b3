#include "monitor/connection/connection_check.h"
#include "tests/support/ctl.h"

namespace herdlock::test {

class ConnectionCheckTest : public QObject {
    Q_OBJECT

    using Step = ops::ConnectionCheck::Step;

    static std::optional<Step> failedStepOf(const Url& url) {
        return ops::ConnectionCheck::of({{url}}, {}).failedStep;
    }
    static QString bare(const TestCache& cache) { return QString::fromStdString(cache.nodes().front().name()); }

private slots:
    void aBareAddressIsWhicheverServerAnswers() {
        for (const Topology topology : {Topology::Redis, Topology::Memcached}) {
            const TestCache cache(topology);
            cache.put("hot", "v");
            const Ran shown = Ctl()({"--url", bare(cache), "show", "hot", "--json"});
            VERIFY_ENDS(shown, 0,
                        (cache.isRedis() ? "Understood as redis://" : "Understood as memcached://") +
                            bare(cache));
            QCOMPARE(shown.objects().at(0)["preview"], "v");
        }
        const TestCache locked(Topology::Redis, {"--requirepass", "a/b+c="});
        VERIFY_ENDS(Ctl()({"--url", bare(locked), "keys"}), 4, "needs a password");
        VERIFY_ENDS(Ctl()({"--url", "redis://:a/b+c=@" + bare(locked), "keys"}), 0, "with a password");
        const QString dead = "127.0.0.1:" + QString::number(ops::reservePort());
        VERIFY_ENDS(Ctl()({"--url", dead, "profiles", "add", "shop"}), 4, "cannot be reached");
        VERIFY_ENDS(Ctl()({"--url", dead, "timeline"}), 2, "contacts no server");
    }

    void aCommandThatIsPastedWithoutQuotesKeepsItsPassword() {
        const Ran ran = Ctl()({"keys", "--url", "redis-cli", "-a", "hunter2"});
        VERIFY_ENDS(ran, 2, "Put quotes around");
        QVERIFY(!ran.errors.contains("hunter2"));
    }

    void memcachedIsReachedOnASocket() {
        const QTemporaryDir folder("/tmp/socket-XXXXXX");
        // memcached gives up root.
        QFile::setPermissions(folder.path(), QFile::Permissions(0x7777));
        const std::string socket = folder.filePath("cache.sock").toStdString();
        const auto group = must(ops::ProcessGroup::open());
        must(group->spawn({.arguments = {"memcached", "-u", "nobody", "-s", socket, "-a", "0777"}}));
        await([&] { return Socket::open({socket}, Instant::clock::now() + 1s).has_value(); }, "the socket");
        const Ctl ctl;
        const QString path = QString::fromStdString(socket);
        VERIFY_ENDS(ctl({"--url", path, "fetch", "hot"}, {"printf", "new"}), 0,
                    "Understood as memcached+unix://" + path);
        QCOMPARE(ctl({"--url", "memcached+unix://" + path, "show", "hot", "--json"}).objects().at(0)["preview"],
                 "new");
    }

    void theTestNamesTheStepThatFailed() {
        const TestCache cache(Topology::Redis, {"--requirepass", "pw"});
        Url url = cache.url();
        QCOMPARE(failedStepOf(url), Step::Login);
        url.password = "pw";
        QCOMPARE(failedStepOf(url), std::nullopt);
        must(tryCommand(url.endpoints.front(), {"ACL", "SETUSER", "ada", "on", ">pw", "+@all", "-scan", "~*"},
                        "pw"));
        url.user = "ada";
        QCOMPARE(failedStepOf(url), Step::Permission);
        url.endpoints.front().port = ops::reservePort();
        QCOMPARE(failedStepOf(url), Step::Port);
        // No name service is asked for an empty label.
        url.endpoints.front().host = "a..b";
        QCOMPARE(failedStepOf(url), Step::Name);

        const TestCache secure(Topology::RedisOverTls);
        url = secure.url();
        url.tls = TlsOptions();
        QCOMPARE(failedStepOf(url), Step::Tls);
        url.tls = TlsOptions{.authority = "/no/such.pem"};
        QCOMPARE(failedStepOf(url), Step::Tls);
        url.tls.reset();
        QCOMPARE(failedStepOf(url), Step::Tls);
    }
};

HERDLOCK_TEST(ConnectionCheckTest)

} // namespace herdlock::test

#include "connection_check_test.moc"
