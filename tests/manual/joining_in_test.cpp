#include "tests/support/test_cache.h"
#include "tests/support/test_case.h"

#include <QProcess>

namespace herdlock::test {

/// Runs the manual's PHP and Python functions beside a guard.
class JoiningInTest : public QObject {
    Q_OBJECT

private slots:
    void isNamedHeardAndFenced_data() {
        QTest::addColumn<QStringList>("command");
        // Each says when it generates, goes on when its input ends, and prints what it fetched.
        QTest::newRow("php") << QStringList{
            "php", "-r",
            "require '" SOURCE_DIR "/docs/examples/guarded_redis.php';"
            "$redis = new Redis(); $redis->connect('127.0.0.1', $argv[1]);"
            "echo herdlock_fetch($redis, 'hot', function () { echo 'generating '; fgets(STDIN); return 'theirs'; });"};
        QTest::newRow("python") << QStringList{
            "/usr/bin/python3", "-Buc",
            "import redis, sys\n"
            "sys.path.append('" SOURCE_DIR "/docs/examples')\n"
            "from guarded_redis import herdlock_fetch\n"
            "generate = lambda: (print(end='generating '), sys.stdin.read(), b'theirs')[2]\n"
            "print(end=herdlock_fetch(redis.Redis('127.0.0.1', sys.argv[1]), 'hot', generate).decode())"};
    }

    void theClientsOwnEncodingIsKept() {
        const TestCache cache(Topology::Redis);
        const QString port = QString::number(cache.url().endpoints.front().port);
        QCOMPARE(
            QProcess::execute(
                "php",
                {"-r",
                 "require '" SOURCE_DIR "/docs/examples/guarded_redis.php';"
                 "$redis = new Redis(); $redis->connect('127.0.0.1', $argv[1]); $redis->setOption(Redis::OPT_SERIALIZER, Redis::SERIALIZER_PHP);"
                 "herdlock_fetch($redis, 'hot', fn () => 'tea');",
                 port}),
            0);
        QCOMPARE(cache.get("hot"), "s:3:\"tea\";");
        QVERIFY(!must(cache.store()->peek("lock:hot")));
        QCOMPARE(
            QProcess::execute(
                "/usr/bin/python3",
                {"-Bc",
                 "import redis, sys; sys.path.append('" SOURCE_DIR "/docs/examples'); import guarded_redis\n"
                 "assert 'tea' in guarded_redis.herdlock_fetch(redis.Redis('127.0.0.1', sys.argv[1], decode_responses=True), 'hot', bytes)",
                 port}),
            0);
    }

    void isNamedHeardAndFenced() {
        QFETCH(QStringList, command);
        const TestCache cache(Topology::Redis);
        const Guard guard(hostOn(cache.store()));
        QProcess application;
        application.setProcessChannelMode(QProcess::MergedChannels);
        const auto start = [&] {
            application.start(command.front(), command.mid(1)
                                                   << QString::number(cache.url().endpoints.front().port));
            application.waitForReadyRead();
        };
        const auto finish = [&] {
            application.closeWriteChannel();
            application.waitForFinished();
            return application.readAll();
        };

        start();
        QCOMPARE(qint64{must(LockToken::parse(cache.get("lock:hot"))).pid}, application.processId());
        QVERIFY(!must(LockToken::parse(cache.get("lock:hot"))).renews);
        QCOMPARE(must(guard.claim("hot")).status, Status::NotFound);
        const auto listener = cache.store()->listen("lock:hot");
        QTRY_VERIFY(listener->arm().live);
        const Listener::Alarm alarm = listener->arm();
        QCOMPARE(finish(), "generating theirs");
        QTRY_VERIFY(alarm.ring.stop_requested());
        QCOMPARE(cache.get("hot"), "theirs");

        must(guard.invalidate("hot"));
        start();
        must(guard.invalidate("hot"));
        must(guard.fetch("hot", [](const std::stop_token&) { return "ours"; }));
        QCOMPARE(finish(), "generating theirs");
        start();
        QCOMPARE(finish(), "ours");
    }
};

HERDLOCK_TEST(JoiningInTest)

} // namespace herdlock::test

#include "joining_in_test.moc"
