#include "tests/manual/manual.h"
#include "tests/support/ctl.h"
#include "tests/support/test_origin.h"

namespace herdlock::test {

/// Runs the shell commands of each page of the manual in their order, for a shop of its own.
class CommandsTest : public QObject {
    Q_OBJECT

    static TestOrigin::Reply answer(const TestOrigin::Request& request) {
        if (request.target == "/sitemap.xml") {
            return {200, "<urlset><url><loc>https://shop.example/tea.html</loc></url></urlset>"};
        }
        return {200, "{}"};
    }

    static void setScene(const Ctl& ctl, const TestCache& cache, const TestOrigin& origin) {
        cache.fill("product:", 20, "{}");
        cache.fill("price:", 3, "{}");
        cache.plantLock("lock:hot_items", 10min);
        const QByteArray products = origin.recipe("keep = ['product:{1..5}']\n");
        writeFile(ctl.path("products.toml"), products);
        writeFile(ctl.path("config/herdlock/recipes/products.toml"), products);
        for (const char* pattern : {"hot_items", "page:{path...}"}) {
            writeFile(ctl.path("config/herdlock/recipes/" + QString(pattern).left(3) + ".toml"),
                      QByteArray("version = 1\ncommand = ['echo', '{}']\npattern = '") + pattern + "'");
        }
        writeFile(ctl.path("keys.txt"), "product:30\nproduct:31\n");
        writeFile(ctl.path("sale.csv"), "Product ID,Name\n7,Tea\n40,Pot\n");
        writeFile(ctl.path("price.php"), "{}");
        for (const char* example : {"guarded_redis.py", "guarded_memcached.php"}) {
            writeFile(ctl.path(example), readFile(SOURCE_DIR "/docs/examples/" + QString(example)));
        }
    }

private slots:
    void allSucceed_data() {
        QTest::addColumn<QString>("page");
        for (const QString& page : manualPages()) {
            if (!examplesOn(page, "sh").isEmpty()) {
                QTest::newRow(qPrintable(page)) << page;
            }
        }
    }
    void allSucceed() {
        QFETCH(const QString, page);
        const TestCache cache(Topology::Redis);
        const TestOrigin origin(answer);
        Ctl ctl;
        setScene(ctl, cache, origin);
        const QString node = QString::fromStdString(cache.nodes().front().name());
        const QString port = QString::number(ops::reservePort());
        QString commands = examplesOn(page, "sh").join();
        if (!commands.startsWith("herdlockctl profiles add shop")) {
            VERIFY_ENDS(ctl({"profiles", "add", "shop", "--url", "redis://" + node}), 0, "Saved");
        }
        commands.replace("9479", port)
            .replace("localhost:6379", node)
            .replace(QRegularExpression("https://(shop|chat)\\.example"), QString::fromStdString(origin.url()))
            .replace(QRegularExpression("(?<![\\w.])/(etc|var)\\b"), ctl.path("\\1"));
        const QRegularExpression otherServer("(://|--url (?!redis://))(?!127\\.0\\.0\\.1:)");
        QVERIFY2(!commands.contains(otherServer), qPrintable(commands));

        QProcessEnvironment environment = ctl.environment;
        environment.insert("PATH", QFileInfo(HERDLOCKCTL).path() + ":/usr/bin:" + environment.value("PATH"));
        environment.insert("SOURCE", SOURCE_DIR);
        environment.insert("ROOT", ctl.path({}));
        environment.insert("TMPDIR", ctl.path({}));
        environment.insert("PORT", port);
        environment.insert("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        QProcess bash;
        bash.setProcessEnvironment(environment);
        bash.setWorkingDirectory(ctl.path({}));
        bash.setStandardInputFile(QProcess::nullDevice());
        bash.start("bash", {"-c", ". \"$SOURCE/tests/manual/shell.bash\"\n" + commands});
        bash.waitForFinished(-1);
        const Ran ran = Ctl::finish(bash);
        QVERIFY2(ran.code == 0, qPrintable(ran.errors.right(900)));
    }
};

HERDLOCK_TEST(CommandsTest)

} // namespace herdlock::test

#include "commands_test.moc"
