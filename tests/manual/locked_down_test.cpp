#include "tests/manual/manual.h"
#include "tests/support/ctl.h"

#include <QJsonArray>

namespace herdlock::test {

/// What still works, and what is said of the rest, where a server allows less than everything.
class LockedDownTest : public QObject {
    Q_OBJECT

    /// Each with a classic lock that has no expiry, one of ours, and keys of every type.
    static void setScene(const TestCache& cache) {
        cache.put("hot", "old");
        cache.put("lock:hot", "1", std::nullopt);
        cache.plantLock("lock:dead", 10min);
        redis::Server server(cache.url());
        must(server.call("h", {"HSET", "h", "f", "v"}));
        must(server.call("l", {"LPUSH", "l", "v"}));
        must(server.call("s", {"SADD", "s", "v"}));
        must(server.call("z", {"ZADD", "z", "1", "v"}));
    }

    static Ran release(const Ctl& ctl, const QString& lock) {
        return ctl({"release", lock, "--observe", "100ms", "--expect", "1ms", "--yes"});
    }

    static void checkWatching(const Ctl& ctl) {
        const Ran keys = ctl({"keys", "--long", "--json"});
        QCOMPARE(keys.errors, "");
        QCOMPARE(keys.objects().size(), 7);
        const Ran health = ctl({"health", "--deep", "--observe", "100ms", "--expect", "1ms", "--json"});
        QCOMPARE(health.errors, "");
        QCOMPARE(health.objects().at(0)["locks"]["stale"], 2);
        QVERIFY2(!health.output.contains("unseen"), health.output);
        QCOMPARE(ctl({"activity", "--observe", "100ms"}).code, 0);
        for (const char* key : {"hot", "h", "l", "s", "z"}) {
            QCOMPARE(ctl({"show", key}).errors, "");
        }
    }

    static void checkRepairs(const TestCache& cache, const Ctl& ctl) {
        VERIFY_ENDS(release(ctl, "lock:dead"), 0, "Released");
        VERIFY_ENDS(ctl({"regenerate", "cold"}, {"printf", "new"}), 0, "");
        QCOMPARE(cache.get("cold"), "new");
        QCOMPARE(cache.get("lock:cold"), absent);
        VERIFY_ENDS(ctl({"regenerate", "cold"}, {"printf", "new"}), cache.hidesTtls() ? 3 : 0,
                    cache.hidesTtls() ? "--ttl" : "");
        cache.put("cart:1", "a:0:{}");
        VERIFY_ENDS(ctl({"regenerate", "cart:2"}, {"printf", "new"}), 3, "PHP serialize");
        cache.plantLock("lock:cold", 1h);
        VERIFY_ENDS(ctl({"regenerate", "cold", "--ttl", "1h"}, {"printf", "usurper"}), 3, "");
        VERIFY_ENDS(
            ctl({"release", "lock:cold", "--force", "--instance", "another", "--observe", "0", "--yes"}), 3,
            "no longer the lock");
        VERIFY_ENDS(ctl({"invalidate", "cold", "--yes"}), 0, "Deleted");
        QCOMPARE(cache.get("cold"), absent);
    }

    static void checkUndo(const TestCache& cache, const Ctl& ctl) {
        redis::Server server(cache.url());
        cache.put("a:lock", "1");
        must(server.call("b:lock", {"HSET", "b:lock", "f", "v"}));
        must(server.call("b:lock", {"EXPIRE", "b:lock", "600"}));
        must(server.call("c:lock", {"ZADD", "c:lock", "1", "v"}));
        for (const char* lock : {"a:lock", "b:lock", "c:lock"}) {
            const Ran released = ctl({"release", lock, "--force", "--observe", "0", "--yes", "--json"});
            const QString id = QString::number(released.objects().at(0)["audit_id"].toInteger());
            VERIFY_ENDS(ctl({"restore", id, "--yes"}), 0, "Restored");
        }
    }

    static Ctl as(const TestCache& cache, const std::string& user) {
        Url url = cache.url();
        url.user = user;
        url.password = "PASSWORD";
        return Ctl(url);
    }

private slots:
    void theManualsUsersAreRefusedNothingTheyNeed_data() {
        QTest::addColumn<Topology>("topology");
        QTest::newRow("redis") << Topology::Redis;
        QTest::newRow("cluster") << Topology::RedisCluster;
    }
    void theManualsUsersAreRefusedNothingTheyNeed() {
        QFETCH(const Topology, topology);
        const QTemporaryDir folder;
        writeFile(folder.filePath("users.acl"), examplesOn("docs/reference/production.md", "acl").join());
        const TestCache cache(topology, {"--aclfile", folder.filePath("users.acl").toStdString(),
                                         "--notify-keyspace-events", "K$gx"});
        // The manual adds this for Redis 7.2 and later. An older one refuses the rule, and is not sent the
        // command.
        for (const Endpoint& node : cache.nodes()) {
            for (const char* user : {"herdlock-watch", "herdlock-operate"}) {
                sendLines(node, std::string("ACL SETUSER ") + user + " +client|no-touch\r\n");
            }
        }
        setScene(cache);
        checkWatching(as(cache, "herdlock-watch"));
        checkWatching(as(cache, "herdlock-operate"));
        Url url = cache.url();
        url.user = "herdlock-watch";
        url.password = "PASSWORD";
        must(must(Backend::open(url))
                 .inspector->listen(std::array<std::string, 1>{"lock:*"}, [](auto) { return false; }, {}));
        checkRepairs(cache, as(cache, "herdlock-operate"));
        checkUndo(cache, as(cache, "herdlock-operate"));
        for (const Endpoint& node : cache.nodes()) {
            const redis::Reply refusals = command(node, {"ACL", "LOG"});
            QCOMPARE(std::string(refusals[0].field("object").text()), "");
        }

        VERIFY_ENDS(release(as(cache, "herdlock-watch"), "lock:hot"), 1, "+del gives it");
        VERIFY_ENDS(as(cache, "herdlock-watch")({"regenerate", "cold"}, {"printf", "v"}), 1, "+set gives it");
        QCOMPARE(cache.get("lock:hot"), "1");
        VERIFY_ENDS(release(as(cache, "herdlock-operate"), "lock:hot"), 0, "Released");
    }

    void withoutOneCommand_data() {
        QTest::addColumn<QStringList>("commands");
        QTest::addColumn<bool>("isRenamed");
        for (const char* commands :
             {"info", "config", "eval", "memory", "client", "scan", "watch", "type", "strlen", "pexpiretime",
              "dbsize", "hello cluster", "publish subscribe psubscribe"}) {
            QTest::addRow("%s forbidden", commands) << QString(commands).split(' ') << false;
            QTest::addRow("%s renamed", commands) << QString(commands).split(' ') << true;
        }
    }
    void withoutOneCommand() {
        QFETCH(const QStringList, commands);
        QFETCH(const bool, isRenamed);
        ops::Arguments options{"--user", "ops", "on", ">PASSWORD", "~*", "&*", "+@all"};
        for (const QString& each : commands) {
            const std::string name = each.toStdString();
            std::ranges::copy(isRenamed ? ops::Arguments{"--rename-command", name, "secret-" + name}
                                        : ops::Arguments{"-" + name},
                              std::back_inserter(options));
        }
        const TestCache cache(Topology::Redis, options);
        const Ctl ctl = as(cache, "ops");
        setScene(cache);
        const QString named = isRenamed ? "'" + commands[0].toUpper() + "'" : "+" + commands[0];
        const Ran keys = ctl({"keys", "--long"});
        const bool isMissed = QStringList{"scan", "memory", "type"}.contains(commands[0]);
        VERIFY_ENDS(keys, commands[0] == "scan" ? 1 : 0, isMissed ? named : QString());
        QCOMPARE(keys.errors.isEmpty(), !isMissed);
        const Ran health = ctl({"health", "--observe", "0", "--watch", "dead"});
        VERIFY_MENTIONS(health.output, "lock:dead is stale");
        QCOMPARE(QString(health.output).contains(named), commands[0] == "scan" || commands[0] == "info");
        VERIFY_ENDS(release(ctl, "lock:hot"), commands[0] == "watch" ? 1 : 0,
                    commands[0] == "watch" ? "WATCH" : "Released");
        checkRepairs(cache, ctl);
    }

    void whatCannotBeReadIsNeverTakenForNothing_data() {
        QTest::addColumn<QString>("refused");
        QTest::addColumn<QStringList>("words");
        QTest::addColumn<int>("code");
        for (const char* refused : {"pttl", "getrange"}) {
            QTest::addRow("locks without %s", refused)
                << refused << QStringList{"locks", "--observe", "0"} << 1;
            QTest::addRow("check without %s", refused)
                << refused << QStringList{"check", "--observe", "0"} << 3;
            QTest::addRow("check that watches without %s", refused)
                << refused << QStringList{"check", "--observe", "1ms"} << 3;
            QTest::addRow("locks that watches without %s", refused)
                << refused << QStringList{"locks", "--observe", "1ms"} << 1;
        }
        QTest::newRow("a hash without type") << "type" << QStringList{"show", "h"} << 1;
        QTest::newRow("a long value without strlen") << "strlen" << QStringList{"show", "long"} << 0;
    }
    void whatCannotBeReadIsNeverTakenForNothing() {
        QFETCH(const QString, refused);
        QFETCH(const QStringList, words);
        QFETCH(const int, code);
        const TestCache cache(Topology::Redis,
                              {"--user", "ops", "on", ">PASSWORD", "~*", "+@all", "-" + refused.toStdString()});
        setScene(cache);
        cache.put("long", std::string(100'000, 'v'));
        const Ran ran = as(cache, "ops")(words);
        VERIFY_MENTIONS(QString(ran.output) + ran.errors, "+" + refused);
        QCOMPARE(ran.code, code);
    }

    void withoutItsLengthALongValueIsNotWholeButCanBeRebuilt() {
        const TestCache cache(Topology::Redis, {"--user", "ops", "on", ">PASSWORD", "~*", "+@all", "-strlen"});
        cache.put("long", std::string(100'000, 'v'));
        const Ctl ctl = as(cache, "ops");
        const QJsonObject shown = ctl({"show", "long", "--json"}).objects().at(0);
        QCOMPARE(shown["truncated"], true);
        QVERIFY(shown["length"].isNull());
        VERIFY_ENDS(ctl({"regenerate", "long"}, {"printf", "new"}), 0, "");
        QCOMPARE(cache.get("long"), "new");
    }

    void keysThatAUserMayNotTouchLeaveAGap() {
        const TestCache cache(Topology::Redis, {"--user", "ops", "on", ">PASSWORD", "~mine:*", "+@all"});
        cache.put("mine:a", "v");
        cache.put("theirs:a", "v");
        const Ran listed = as(cache, "ops")({"keys"});
        VERIFY_ENDS(listed, 1, "~PATTERN");
        QCOMPARE(listed.output, "mine:a\n");
    }

    void whereNothingIsListedLocksAreRepairedByName_data() {
        QTest::addColumn<Topology>("topology");
        for (const Topology topology :
             {Topology::RedisBehindProxy, Topology::MemcachedBehindProxy, Topology::MemcachedWithSasl}) {
            QTest::newRow(nameOf(topology)) << topology;
        }
    }
    void whereNothingIsListedLocksAreRepairedByName() {
        QFETCH(const Topology, topology);
        const TestCache cache(topology);
        const Ctl ctl(cache);
        LockToken dead = LockToken::issue(systemClock()->wallNow(), cache.hidesTtls() ? 3s : 1h);
        cache.put("lock:dead", dead.text(), 10min);
        VERIFY_ENDS(ctl({"locks"}), 1, topology == Topology::MemcachedWithSasl ? "SASL" : "proxy");
        const QJsonObject lock = ctl({"show", "dead", "--json"}).objects().at(0)["lock"].toObject();
        QCOMPARE(lock["ttl_known"], !cache.hidesTtls());
        QCOMPARE(lock["verdict"], cache.hidesTtls() ? "active" : "stale");
        VERIFY_ENDS(ctl({"release", "lock:dead", "--observe", cache.hidesTtls() ? "3100ms" : "0", "--yes"}), 0,
                    "Released");
        cache.plantLock("lock:dead", 10min, LockToken::State::Failed);
        checkRepairs(cache, ctl);
        // Each key and its lock may be on different servers behind a proxy.
        QCOMPARE(ctl({"warm", "--range", "k{1..20}"}, {"printf", "v"}).code, 0);
        for (int i = 1; i <= 20; ++i) {
            QCOMPARE(cache.get("k" + std::to_string(i)), "v");
        }
    }

    void aReplicaIsWatchedButNotWrittenEvenIfItWouldAllowIt() {
        const TestCache primary(Topology::Redis, {"--repl-diskless-sync-delay", "0"});
        primary.plantLock("lock:dead", 10min);
        const TestCache replica(Topology::Redis, {"--replica-read-only", "no", "--replicaof", "127.0.0.1",
                                                  std::to_string(primary.nodes()[0].port)});
        awaitReplica(replica.nodes()[0]);
        const Ctl ctl(replica);
        const Ran health = ctl({"health", "--observe", "0"});
        VERIFY_MENTIONS(health.output, "lock:dead is stale");
        VERIFY_MENTIONS(health.output, "This is a replica");
        VERIFY_ENDS(release(ctl, "lock:dead"), 3, "Connect to its primary");
        VERIFY_ENDS(ctl({"invalidate", "dead", "--yes"}), 3, "Connect to its primary");
        QVERIFY(replica.get("lock:dead") != absent);
    }
};

HERDLOCK_TEST(LockedDownTest)

} // namespace herdlock::test

#include "locked_down_test.moc"
