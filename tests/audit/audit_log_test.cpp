#include "actions/audit/audit_log.h"
#include "tests/support/test_case.h"

#include <thread>

namespace herdlock::test {

class AuditLogTest : public QObject {
    Q_OBJECT

private slots:
    void readingCreatesNothing() {
        const QTemporaryDir directory;
        QVERIFY(must(ops::AuditLog(directory.filePath("audit.sqlite")).latest({})).empty());
        QVERIFY(QDir(directory.path()).isEmpty());
    }

    void anIntentStandsUntilItsOutcome() {
        const QTemporaryDir directory;
        const ops::AuditLog log(directory.filePath("new/audit.sqlite"));
        const QString sly = "x'); DROP TABLE audit;--";
        const qint64 id =
            must(log.begin({.when = QDateTime::fromSecsSinceEpoch(1'700'000'000), .target = sly}));
        QCOMPARE(must(log.latest({})).at(0).outcome, "started");
        must(log.finish(id, "released", "Done."));
        const ops::AuditEntry entry = must(log.latest({})).at(0);
        QCOMPARE(entry.outcome, "released");
        QCOMPARE(entry.target, sly);
        QCOMPARE(entry.when.toSecsSinceEpoch(), 1'700'000'000);
        VERIFY_MENTIONS(entry.who, "@" + QSysInfo::machineHostName());
    }

    void writersAtOnceLoseNothing() {
        const QTemporaryDir directory;
        const ops::AuditLog log(directory.filePath("audit.sqlite"));
        {
            std::array<std::jthread, 8> writers;
            std::ranges::generate(writers, [&] {
                return std::jthread([&] { must(log.begin({.when = QDateTime::currentDateTime()})); });
            });
        }
        QCOMPARE(must(log.latest({})).size(), 8U);
        QCOMPARE(must(log.latest(3)).back().id, 6);
    }

    // Every later release must open this table.
    void keepsFormatOne() {
        const QTemporaryDir directory;
        const QString path = directory.filePath("audit.sqlite");
        const ops::Database formatOne(
            path,
            {"CREATE TABLE audit (id INTEGER PRIMARY KEY, time, who, program, profile, server, action, target, detail, reason, outcome, message)"});
        must(formatOne.write([](const auto& transaction) {
            return transaction
                .run(
                    "INSERT INTO audit VALUES (7, '1970-01-01T00:00:01.000Z', 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j')")
                .map([](const auto&) {});
        }));
        const ops::AuditEntry expected{
            7, QDateTime::fromSecsSinceEpoch(1), "a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
        QCOMPARE(must(ops::AuditLog(path).latest({})).at(0), expected);
    }

    void aNewerOrBrokenFileIsLeftAsItIs() {
        const QTemporaryDir directory;
        const QString path = directory.filePath("audit.sqlite");
        must(ops::Database(path, {"CREATE TABLE later (x)"}).write([](const auto& transaction) {
            return transaction.run("PRAGMA user_version = 2").map([](const auto&) {});
        }));
        for (const char* cause : {"newer Herdlock", "not a database"}) {
            const QByteArray before = readFile(path);
            VERIFY_MENTIONS(messageOf(ops::AuditLog(path).begin({})), cause);
            QCOMPARE(readFile(path), before);
            writeFile(path, QByteArray(2000, 'x'));
        }
    }
};

HERDLOCK_TEST(AuditLogTest)

} // namespace herdlock::test

#include "audit_log_test.moc"
