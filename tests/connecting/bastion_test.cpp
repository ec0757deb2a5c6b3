#include "catalog/profiles/cache_id.h"
#include "herdlock/herdlock.h"
#include "monitor/connection/connection_check.h"
#include "monitor/connection/ssh_tunnel.h"
#include "tests/support/ctl.h"
#include "tests/support/listened.h"
#include "tests/support/test_bastion.h"

#include <csignal>

namespace herdlock::test {

class BastionTest : public QObject {
    Q_OBJECT

    static QString failureOf(const Url& url) { return ops::ConnectionCheck::of({{url}}, {}).failureText(); }

private slots:
    void everyNodeIsReachedAndAgainAfterTheTunnelIsKilled_data() {
        QTest::addColumn<Topology>("topology");
        for (const Topology each : {Topology::RedisCluster, Topology::RedisSentinel, Topology::RedisOverTls,
                                    Topology::RedisOnSocket, Topology::MemcachedPool}) {
            QTest::newRow(nameOf(each)) << each;
        }
    }
    void everyNodeIsReachedAndAgainAfterTheTunnelIsKilled() {
        QFETCH(const Topology, topology);
        const TestCache cache(topology);
        const TestBastion bastion;
        Url direct = cache.url();
        if (topology == Topology::MemcachedPool) {
            direct.distribution = Distribution::Ketama;
        }
        const Backend application = must(Backend::open(direct));
        {
            const Backend remote = must(ops::openBackend(TestBastion::behind(direct)));
            const auto writeAll = [&](const std::string& value) {
                for (int number = 0; number < 40; ++number) {
                    const std::string key = "page:" + std::to_string(number);
                    await([&] { return remote.store->set(key, {value, 600s}).has_value(); }, "a write");
                    QCOMPARE(must(must(application.inspector->head(key, 100))).value.bytes, value);
                }
            };
            writeAll("before");
            const QList<pid_t> logins = bastion.processes("ssh");
            QCOMPARE(logins.size(), 1);
            kill(logins.front(), SIGKILL);
            await([&] { return !isRunning(logins.front()); }, "ssh to end");
            writeAll("after");
            QCOMPARE(must(remote.inspector->describe()).nodes.size(),
                     must(application.inspector->describe()).nodes.size());
            QVERIFY(must(remote.inspector->describe()).missingNodes().empty());
            QCOMPARE(bastion.processes("ssh").size(), 1);
            QCOMPARE(bastion.folders().size(), 1);
        }
        await([&] { return bastion.processes().isEmpty(); }, "its processes to end");
        QCOMPARE(bastion.folders(), QStringList());
    }

    void aMonitorListensAgainAfterTheLinkHasDropped() {
        const TestCache cache(Topology::RedisCluster);
        const TestBastion bastion;
        const Listened listened(TestBastion::behind(cache.url()));
        listened.awaitHearing();
        kill(bastion.processes("ssh").at(0), SIGKILL);
        cache.plantLock("lock:hot", 10min);
        QCOMPARE(listened.awaitLock("lock:hot").verdict(), ops::Verdict::Stale);
        listened.awaitHearing();
    }

    void itOpensNoPortAndLeavesNothingEvenIfItIsKilled() {
        const TestCache cache(Topology::Redis);
        const TestBastion bastion;
        const std::uint16_t forwarded = ops::reservePort();
        bastion.configure(
            QString(
                "LocalForward %1 127.0.0.1:%2\nControlMaster auto\nControlPersist yes\nHost inner\nProxyJump gate")
                .arg(forwarded)
                .arg(bastion.port()));
        const Ctl ctl(TestBastion::behind(cache.url(), "inner"));
        const auto watcher = ctl.start({"watch"});
        await([&] { return cache.figure("tracking_clients") == 1; }, "the watcher to listen");
        QCOMPARE(bastion.processes("ssh").size(), 2);
        QVERIFY(!Socket::open({"127.0.0.1", forwarded}, Instant::clock::now() + 5s));
        QCOMPARE(QFile::permissions(bastion.path(bastion.folders().at(0))) &
                     (QFile::ExeGroup | QFile::ExeOther),
                 QFile::Permissions());
        watcher->kill();
        watcher->waitForFinished();
        await([&] { return bastion.processes().isEmpty() && bastion.folders().isEmpty(); }, "all to be gone");
    }

    void aHostKeyIsNeverAcceptedSilently() {
        const TestCache cache(Topology::Redis);
        const TestBastion bastion;
        bastion.configure("StrictHostKeyChecking no\nHost inner\nProxyJump gate");
        bastion.trust({});
        for (const char* host : {"gate", "inner"}) {
            VERIFY_MENTIONS(
                failureOf(TestBastion::behind(cache.url(), host)),
                QString(
                    "A host key is not known yet. To compare its fingerprint and accept it, run once: ssh ") +
                    host);
        }
        QCOMPARE(readFile(bastion.path("known_hosts")), "");
        bastion.trust("stranger");
        VERIFY_ENDS(Ctl(TestBastion::behind(cache.url()))({"keys"}), 4, "A host key has changed");
        bastion.trust("host");
        bastion.configure({}, "stranger");
        VERIFY_MENTIONS(failureOf(TestBastion::behind(cache.url())),
                        QRegularExpression(R"(at the bastion\..*Permission denied.*ssh-add)"));
    }

    void whatTheBastionCannotReachIsNamed() {
        const TestCache cache(Topology::Memcached);
        Url dead = cache.url();
        dead.endpoints.front().port = ops::reservePort();
        const TestBastion bastion("PermitOpen " + QString::fromStdString(dead.endpoints.front().name()));
        for (const ServerKind kind : {ServerKind::Redis, ServerKind::Memcached}) {
            dead.kind = kind;
            QCOMPARE(failureOf(TestBastion::behind(dead)),
                     "The test failed at the port. " + QString::fromStdString(dead.endpoints.front().name()) +
                         " (behind gate) cannot be reached: Connection refused.");
        }
        VERIFY_MENTIONS(failureOf(TestBastion::behind(cache.url())), "does not allow forwarding");
    }

    void saslIsRefusedAndNeverTakenForMisses() {
        const TestCache cache(Topology::MemcachedWithSasl);
        const TestBastion bastion;
        cache.put("hot", "v");
        VERIFY_ENDS(Ctl(TestBastion::behind(cache.url()))({"show", "hot"}), 1, "speaks only over TCP");
    }

    void aNameNeverBecomesAnOption() {
        for (const char* text : {"-oProxyCommand=id", "-F", "-l@gate", "a@-gate", "a%20b", "$(id)", "gate;id",
                                 "ops:hunter2@gate", "", "gate:0"}) {
            const auto url = ops::ConnectionString::read(QString("redis://cache?ssh=") + text);
            VERIFY_MENTIONS(messageOf(url), "ssh needs one [user@]host[:port]");
            QVERIFY(!messageOf(url).contains("hunter2"));
        }
        const Url url = must(Url::parse("redis://cache?ssh=ada@corp@[::1]:2222"));
        QCOMPARE(url.ssh, (Bastion{"ada@corp", "::1", 2222}));
        QCOMPARE(must(Url::parse(url.text())), url);
        QCOMPARE(codeOf(herdlock::connect("redis://cache?ssh=gate")), ErrorCode::Unsupported);
    }

    void cachesOfOneNameBehindTwoBastionsAreTwo() {
        const auto url = [](const char* text) { return must(Url::parse(text)); };
        QVERIFY(ops::cacheIdOf(url("redis://redis?ssh=staging")) !=
                ops::cacheIdOf(url("redis://redis?ssh=live")));
        QCOMPARE(ops::cacheIdOf(url("redis://redis?ssh=ada@Live:22")),
                 ops::cacheIdOf(url("redis://redis?ssh=live")));
        // The rules of a production profile hold wherever it may be the same cache.
        QVERIFY(ops::reachesKeysOf(url("redis://redis?ssh=other"), url("redis://redis?ssh=live")));
        QVERIFY(ops::reachesKeysOf(url("redis://localhost?ssh=live"), url("redis://live")));
        QVERIFY(!ops::reachesKeysOf(url("redis://localhost"), url("redis://localhost?ssh=live")));
    }
};

HERDLOCK_TEST(BastionTest)

} // namespace herdlock::test

#include "bastion_test.moc"
