#include "ops/actions/release.h"
#include "tests/support/operator_test.h"

#include <QProcess>

namespace herdlock::test {

class RealLibrariesTest : public OperatorTest {
    Q_OBJECT

    std::unique_ptr<QProcess> startClient(const QString& program, const QString& script,
                                          const QStringList& arguments) {
        auto process = std::make_unique<QProcess>();
        process->setProcessChannelMode(QProcess::ForwardedErrorChannel);
        process->start(program, QStringList{supportFile(script), cache().isRedis() ? "redis" : "memcached",
                                            QString::number(cache().url().endpoints.front().port)} +
                                    arguments);
        return process;
    }

    std::unique_ptr<QProcess> python(const QString& library, const QString& name) {
        return startClient("/usr/bin/python3", "holders.py", {library, name});
    }

    static QByteArray nextLine(QProcess& process) {
        while (!process.canReadLine() && process.waitForReadyRead(120'000)) {
        }
        return process.readLine().trimmed();
    }

    void plantDecoys() {
        cache().fill("product:", 100'000);
        for (const char* stem : {"clock:", "block:", "unlocked",
                                 "user:7:unlocked:", "account_locked:", "deadlock:", "lock-signal:"}) {
            cache().fill(stem, 100, "1");
        }
        cache().fill("illuminate:cache:flexible:created:", 100, "1700000000");
        cache().fill("framework/schedule-" + std::string(40, 'a') + "03", 100, "Zx81kQpw03LmNbVc");
        for (int door = 0; door < 100; ++door) {
            cache().put((door == 0 ? "" : std::to_string(door)) + "door:lock",
                        std::string(R"({"state":"locked"})"));
        }
    }

private slots:
    void findsTheirLocksAmongOtherKeysAndNoDecoy() {
        const QString id = "k3v9q2m8x7c4b6n1z5a0s8d7f6";
        plantDecoys();
        saveConvention("invoices", "like = 'laravel'\npattern = 'shop_cache:invoice:*'");
        std::vector<std::unique_ptr<QProcess>> holders;
        holders.push_back(startClient("php", "holders.php", {id}));
        holders.push_back(python("dogpile", "report"));
        const auto masked = [&](const QString& name) { return session().masks().in(name); };
        QStringList expected{
            "_lockreport dogpile report", "shop_cache:invoice:7 invoices",
            "shop_cache:illuminate:cache:flexible:lock:top laravel-flexible shop_cache:top",
            "shop_cache:laravel_unique_job:SyncStock:17 laravel-unique-job the job SyncStock:17"};
        if (cache().isRedis()) {
            saveConvention("jobs", "like = 'redis-py'\npattern = 'job:{name}'");
            holders.push_back(python("redis-py", "job:nightly"));
            expected << "job:nightly jobs" << "import.products symfony"
                     << masked("PHPREDIS_SESSION:" + id + "_LOCK phpredis-session PHPREDIS_SESSION:" + id);
        } else {
            saveConvention("imports", "like = 'symfony'\npattern = 'import.*'");
            expected << "import.products imports"
                     << masked("memc.sess.key.lock." + id + " memcached-session memc.sess.key." + id);
        }
        for (const auto& holder : holders) {
            QCOMPARE(nextLine(*holder), "held");
        }
        expected.sort();
        QCOMPARE(listLocks(ops::LockTracker::Depth::AlsoByType), expected);
        QVERIFY(!expected.join(' ').contains(id));

        // The shortest expected time of them all is 20 s.
        clock().advance(20s);
        for (const ops::LockReport& lock : session().locks().poll().locks) {
            QVERIFY2(needsForce(lock.verdict()), qPrintable(lock.title));
            QCOMPARE(lock.judgement.blocking, lock.name == "_lockreport");
        }
        if (cache().isRedis()) {
            VERIFY_MENTIONS(look("PHPREDIS_SESSION:" + id.toStdString() + "_LOCK").holderText(),
                            QString(" pid %1").arg(holders[0]->processId()));
        }
        for (const auto& holder : holders) {
            holder->closeWriteChannel();
            QVERIFY(holder->waitForFinished(120'000));
        }
    }

    void releasingAKilledDogpileHoldersLockLetsItsWaiterFinish() {
        const auto holder = python("dogpile", "report");
        QCOMPARE(nextLine(*holder), "held");
        const auto attempts = [this] {
            return cache().figure(cache().isRedis() ? "total_commands_processed" : "cmd_set");
        };
        holder->kill();
        holder->waitForFinished();
        look("_lockreport");
        clock().advance(21s);
        const ops::LockReport stuck = look("_lockreport");
        QCOMPARE(stuck.verdict(), ops::Verdict::Stale);

        const qint64 before = attempts();
        const auto waiter = python("dogpile-waiter", "report");
        // On Redis each of our questions is a command too.
        for (qint64 asked = 1;
             attempts() - before - (cache().isRedis() ? asked : 0) < (cache().isRedis() ? 4 : 1); ++asked) {
            QVERIFY2(!waiter->waitForFinished(20), "It did not wait for the lock.");
        }
        QCOMPARE(applyRelease(session(), must(planRelease(session().profile(), {stuck})), {}).name(),
                 "released");
        QCOMPARE(nextLine(*waiter), "built by the waiter");
        QVERIFY(waiter->waitForFinished(120'000));
    }
};

HERDLOCK_TEST(RealLibrariesTest)

} // namespace herdlock::test

#include "real_libraries_test.moc"
