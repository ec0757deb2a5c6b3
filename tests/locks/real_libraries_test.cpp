#include "tests/support/operator_test.h"

#include <QProcess>

namespace herdlock::test {

class RealLibrariesTest : public OperatorTest {
    Q_OBJECT

    enum class On { Redis, Memcached, Both };
    /// What it takes for a lock to be listed.
    enum class Needs { Sweep, DeepSweep, Declaration };

    struct Library {
        QString script;
        QString name;
        On servers;
        QByteArray pattern; ///< Of its lock's name.
        QString kind;
        Needs needs = Needs::Sweep;
    };

    std::vector<Library> libraries() {
        using enum On;
        std::vector<Library> all{
            {"py", "dogpile", Both, "_lockreport", "rebuild"},
            {"py", "redis-py", Redis, "job:*", "possible", Needs::DeepSweep},
            {"py", "django-redis", Redis, ":1:reindex", "possible", Needs::DeepSweep},
            {"py", "celery-cookbook", Both, ":1:feed-lock-*", "job"},
            {"py", "rq", Redis, "rq:scheduler-lock:*", "job"},
            {"py", "cacheops", Redis, "as:*", "possible", Needs::DeepSweep},
            {"php", "session", Redis, "PHPREDIS_SESSION:*_LOCK", "job"},
            {"php", "session", Memcached, "memc.sess.key.lock.*", "job"},
            {"php", "symfony", Both, "import.*", "possible", Needs::DeepSweep},
            {"php", "laravel", Both, "shop_cache:invoice:*", "possible", Needs::DeepSweep},
            {"php", "laravel-unique-job", Both, "shop_cache:laravel_unique_job:*", "job"},
            {"php", "laravel-igbinary", Redis, "shop_cache:laravel_unique_job:*", "job"},
            {"php", "laravel-serializer", Redis, "shop_cache:laravel_unique_job:*", "job"},
            {"php", "laravel-flexible", Both, "shop_cache:illuminate:cache:flexible:lock:*", "rebuild"},
            {"php", "laravel-overlap", Both, "shop_cache:laravel-queue-overlap:*", "job"},
            {"php", "laravel-scheduler", Both, "shop_cache:framework/schedule-*", "job"},
            {"rb", "rails", Both, "report_lock", "possible"},
            {"rb", "dalli", Memcached, "mutex:*", "possible"},
            {"mjs", "redlock", Redis, "locks:account:*", "possible"},
            {"mjs", "bullmq", Redis, "bull:mail:*:lock", "job"}};
        std::erase_if(all, [this](const Library& each) {
            return each.servers == (cache().isRedis() ? Memcached : Redis);
        });
        return all;
    }

    /// Its first line says whether it holds the lock or waits for it.
    std::unique_ptr<QProcess> start(const Library& library, const QString& mode) {
        const QMap<QString, QString> programs{
            {"py", "/usr/bin/python3"}, {"php", "php"}, {"rb", "/usr/bin/ruby"}, {"mjs", "node"}};
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("NODE_PATH", BINARY_DIR "/node_modules");
        auto process = std::make_unique<QProcess>();
        process->setProcessEnvironment(environment);
        process->setProcessChannelMode(QProcess::ForwardedErrorChannel);
        process->start(programs[library.script],
                       {supportFile("libraries/holder." + library.script),
                        cache().isRedis() ? "redis" : "memcached",
                        QString::number(cache().url().endpoints.front().port), library.name, mode});
        return process;
    }

    static QString nextLine(QProcess& process) {
        while (!process.canReadLine() && process.waitForReadyRead(120'000)) {
        }
        return process.readLine().trimmed();
    }

    static bool finish(QProcess& process) {
        process.closeWriteChannel();
        return (process.state() == QProcess::NotRunning || process.waitForFinished(120'000)) &&
               process.exitCode() == 0;
    }

    std::optional<ops::LockReport> find(const Library& library, Needs needs) {
        using Depth = ops::LockTracker::Depth;
        const auto pattern = must(ops::KeyPattern::parseOfLocks(library.pattern.toStdString()));
        for (ops::LockReport& lock :
             sweptLocks(needs == Needs::DeepSweep ? Depth::AlsoByValue : Depth::ByName)) {
            if (pattern.match(lock.name)) {
                return std::move(lock);
            }
        }
        return std::nullopt;
    }

    static QString about(const Library& library, const QString& what) { return library.name + ": " + what; }

private slots:
    void aLiveHoldersLockIsListedAndNotStaleUnlessItIsARebuildPastFiveMinutes() {
        for (const Library& library : libraries()) {
            const auto holder = start(library, "hold");
            QCOMPARE(about(library, nextLine(*holder)), about(library, "held"));
            const auto listed = find(library, library.needs);
            QCOMPARE(about(library, listed ? nameOf(listed->identity().kind) : "not listed"),
                     about(library, library.kind));
            const std::string name = must(listed).name;
            if (!cache().isRedis() && must(listed).evidence.ttl) {
                // As if it had been taken with a lease that outlasts the wait.
                cache().touch(name, 48h);
                QVERIFY(QFile::remove(home().firstSeenFile()));
                reopen({});
            }

            QCOMPARE(about(library, release({watchFor(299s, name)}).name()), about(library, "needs-force"));
            // Laravel's scheduler has the longest default time, a day.
            const ops::LockReport later = watchFor(25h, name);
            QVERIFY2((later.verdict() == ops::Verdict::Stale) == (library.kind == "rebuild"),
                     qPrintable(about(library, later.reasons().join(' '))));
            QVERIFY2(finish(*holder), qPrintable(library.name));
        }
    }

    void withADeclarationAKilledHoldersLockIsStaleAndItsReleaseLetsAWaiterGoOn() {
        for (const Library& library : libraries()) {
            saveConvention("mine", "expect = '1m'\npattern = '" + library.pattern + "'\nkind = '" +
                                       (library.kind == "rebuild" ? "rebuild" : "job") + "'");
            const auto holder = start(library, "hold");
            QCOMPARE(about(library, nextLine(*holder)), about(library, "held"));
            holder->kill();
            holder->waitForFinished();
            const auto waiter = start(library, "wait");
            QCOMPARE(about(library, nextLine(*waiter)), about(library, "waiting"));

            const std::string name = must(find(library, Needs::Declaration)).name;
            QVERIFY2(needsForce(watchFor(59s, name).verdict()), qPrintable(library.name));
            const ops::LockReport stuck = watchFor(2s, name);
            QVERIFY2(stuck.verdict() == ops::Verdict::Stale,
                     qPrintable(about(library, stuck.reasons().join(' '))));
            QVERIFY(!waiter->waitForReadyRead(0));
            QCOMPARE(about(library, release({stuck}).name()), about(library, "released"));
            QCOMPARE(about(library, nextLine(*waiter)), about(library, "acquired"));
            QVERIFY2(finish(*waiter), qPrintable(library.name));
        }
    }

    void theHolderAndTheTimeOfTakingAreReadFromTheValue() {
        const QStringList timed{"rails", cache().isRedis() ? "dogpile" : "", "redis-py"};
        for (const Library& library : libraries()) {
            const bool namesProcess = cache().isRedis() && (library.name == "session" || library.name == "rq");
            if (!namesProcess && !timed.contains(library.name)) {
                continue;
            }
            const WallTime before = clock().wallNow() - 1s;
            const auto holder = start(library, "hold");
            QCOMPARE(nextLine(*holder), "held");
            clock().advance(systemClock()->wallNow() - clock().wallNow());
            const ops::LockReport lock = must(find(library, library.needs));
            if (namesProcess) {
                VERIFY_MENTIONS(lock.holderText(), QString("pid %1").arg(holder->processId()));
            } else {
                QVERIFY2(lock.identity().takenAt > before, qPrintable(library.name));
            }
            QVERIFY(finish(*holder));
        }
    }
};

HERDLOCK_TEST(RealLibrariesTest)

} // namespace herdlock::test

#include "real_libraries_test.moc"
