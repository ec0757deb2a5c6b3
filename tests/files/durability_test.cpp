#include "actions/audit/audit_log.h"
#include "base/files/export.h"
#include "catalog/profiles/profile_store.h"
#include "catalog/recipes/recipe_book.h"
#include "tests/support/test_case.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <latch>
#include <thread>

namespace herdlock::test {

/// A limit on the size of files stops a save at any byte: with an error, as a full disk does, or with a kill.
class DurabilityTest : public QObject {
    Q_OBJECT

    enum class Ending { Saved, Refused, Killed };
    using Save = std::function<Result<void>()>;

    static Ending saveInChild(const Save& save, rlim_t room, bool kills) {
        const pid_t child = fork();
        if (child == 0) {
            const rlimit limit{room, room};
            const auto die = [](int) { std::ignore = raise(SIGKILL); };
            std::ignore = signal(SIGXFSZ, kills ? +die : SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &limit);
            _exit(save() ? 0 : 1);
        }
        int status = 0;
        waitpid(child, &status, 0);
        if (WIFSIGNALED(status)) {
            return Ending::Killed;
        }
        return WEXITSTATUS(status) == 0 ? Ending::Saved : Ending::Refused;
    }

    /// Gives `save` more room each time, until it works.
    static void saveInTightSpots(rlim_t step, const Save& save, const std::function<bool()>& isAsBefore) {
        QFETCH(const bool, kills);
        rlim_t room = 0;
        for (Ending ending{}; (ending = saveInChild(save, room, kills)) != Ending::Saved; room += step) {
            QCOMPARE(ending, kills ? Ending::Killed : Ending::Refused);
            QVERIFY(isAsBefore() && room < 100 * step);
        }
        QVERIFY(room > 0);
    }

    static void addEndings() {
        QTest::addColumn<bool>("kills");
        QTest::newRow("full disk") << false;
        QTest::newRow("kill") << true;
    }

private slots:
    void aProfileSurvives_data() { addEndings(); }
    void aProfileSurvives() {
        const QTemporaryDir directory;
        const ops::ProfileStore store(directory.path());
        const ops::Profile before{.name = "shop", .url = must(Url::parse("redis://h"))};
        const ops::Profile after{.name = "outlet", .url = before.url, .readOnly = true};
        saveInTightSpots(11, [&] { return store.add(before); }, [&] { return store.list().empty(); });
        saveInTightSpots(
            11, [&] { return store.replace(before, after); }, [&] { return store.load("shop") == before; });
        QCOMPARE(must(store.load("outlet")), after);
        QCOMPARE(store.list().size(), 1U);
    }

    void aRecipeSurvives_data() { addEndings(); }
    void aRecipeSurvives() {
        const QTemporaryDir directory;
        const QString path = directory.filePath("page.toml");
        // Larger than Qt's buffer, so that it is written another way than the profile.
        const QByteArray content =
            "version = 1\npattern = 'page:{id}'\ncommand = ['date']\n" + QByteArray(20'000, '#');
        writeFile(path, content);
        ops::RecipeBook book(directory.path());
        const ops::Recipe before = book.reload()->all.at(0);
        ops::Recipe after = before;
        after.pattern = must(ops::KeyPattern::parse("leaf:{id}"));
        saveInTightSpots(
            3000, [&] { return book.replace(before, after); }, [&] { return readFile(path) == content; });
        QCOMPARE(book.reload()->all.at(0), after);
    }

    void anEarlierExportSurvives_data() { addEndings(); }
    void anEarlierExportSurvives() {
        const QTemporaryDir directory;
        const QString path = directory.filePath("keys.jsonl");
        writeFile(path, "earlier");
        const ops::Export table{
            .columns = {"key"}, .rows = 4000, .cells = [](std::size_t) { return QJsonArray{"hot"}; }};
        saveInTightSpots(
            5000, [&] { return writeExport(path, table, {}); }, [&] { return readFile(path) == "earlier"; });
        QCOMPARE(readFile(path), QByteArray("{\"key\":\"hot\"}\n").repeated(4000));
    }

    void auditRowsSurvive_data() { addEndings(); }
    void auditRowsSurvive() {
        const QTemporaryDir directory;
        const ops::AuditLog log(directory.filePath("audit.sqlite"));
        const ops::AuditEntry intent{.when = QDateTime::currentDateTime(), .reason = QString(9000, 'x')};
        must(log.begin(intent));
        const auto before = must(log.latest({}));
        saveInTightSpots(
            1500, [&] { return log.begin(intent).map([](qint64) {}); },
            [&] { return log.latest({}) == before; });
        QCOMPARE(must(log.latest({})).size(), 2U);
    }

    void ofSeveralWhoTakeOneNameOneGetsIt() {
        const QTemporaryDir directory;
        const ops::ProfileStore store(directory.path());
        std::atomic<int> winners = 0;
        {
            std::latch ready(8);
            std::array<std::jthread, 8> rivals;
            std::ranges::generate(rivals, [&] {
                return std::jthread([&] {
                    ready.arrive_and_wait();
                    winners += store.add({.name = "shop", .url = must(Url::parse("redis://h"))}) ? 1 : 0;
                });
            });
        }
        QCOMPARE(winners, 1);
    }
};

HERDLOCK_TEST(DurabilityTest)

} // namespace herdlock::test

#include "durability_test.moc"
