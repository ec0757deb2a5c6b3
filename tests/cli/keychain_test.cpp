#include "tests/support/ctl.h"
#include "tests/support/private_bus.h"

#include <QDirIterator>

namespace herdlock::test {

class KeychainTest : public QObject {
    Q_OBJECT

    static bool anyFileHolds(const QString& directory, const QByteArray& secret) {
        for (QDirIterator files(directory, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             files.hasNext();) {
            if (readFile(files.next()).contains(secret)) {
                return true;
            }
        }
        return false;
    }

    static QString withPassword(const TestCache& cache) {
        return cache.address().replace("://", "://:hunter2@");
    }

private slots:
    void withoutAKeychainThePasswordIsNotStored() {
        const TestCache cache(Topology::Redis, {"--requirepass", "hunter2"});
        const Ctl ctl;
        VERIFY_ENDS(ctl({"profiles", "add", "shop", "--url", withPassword(cache)}), 0, "asked for each time");
        VERIFY_ENDS(ctl({"keys", "--profile", "shop"}), 4, "needs a password");
        QVERIFY(anyFileHolds(ctl.path(""), "has_password = true"));
        QVERIFY(!anyFileHolds(ctl.path(""), "hunter2"));
    }

    void aRealKeychainKeepsAndForgetsIt() {
        const TestCache cache(Topology::Redis, {"--requirepass", "hunter2"});
        Ctl ctl;
        const std::string home = ctl.path("").toStdString();
        const PrivateBus privateBus;
        const std::string bus = privateBus.address().toStdString();
        const auto desktop = must(ops::ProcessGroup::open());
        must(desktop->spawn(
            {{"sh", "-c", "printf login | gnome-keyring-daemon --foreground --unlock --components=secrets"},
             {"DBUS_SESSION_BUS_ADDRESS=" + bus, "HOME=" + home, "XDG_DATA_HOME=" + home,
              "XDG_RUNTIME_DIR=" + home}}));
        ctl.environment.insert("DBUS_SESSION_BUS_ADDRESS", QString::fromStdString(bus));
        ctl.environment.insert("XDG_CURRENT_DESKTOP", "GNOME");

        const auto isKept = [&] {
            ctl({"profiles", "remove", "shop"});
            return !ctl({"profiles", "add", "shop", "--url", withPassword(cache)}).errors.contains("warning");
        };
        QTRY_VERIFY_WITH_TIMEOUT(isKept(), 60'000);
        QCOMPARE(ctl({"keys", "--profile", "shop"}).code, 0);
        QVERIFY(!anyFileHolds(ctl.path(""), "hunter2"));

        writeFile(
            ctl.path("config/herdlock/recipes/hot.toml"),
            "version = 1\npattern = 'hot'\ncommand = ['printenv', 'S']\nenvironment = ['S={keychain:api}']\nkeep = ['hot']");
        VERIFY_ENDS(ctl({"regenerate", "hot", "--profile", "shop"}), 2, "no secret 'api'");
        const auto storing = ctl.start({"recipes", "secret", "api"});
        storing->write("open sesame\n");
        VERIFY_ENDS(Ctl::finish(*storing), 0, "{keychain:api}");
        // The service asks the keychain from a worker.
        const auto service = ctl.start({"refresh", "--profile", "shop"});
        QVERIFY(service->waitForReadyRead(60'000));
        service->terminate();
        VERIFY_ENDS(Ctl::finish(*service), 0, "1 warmed");
        VERIFY_MENTIONS(ctl({"show", "hot", "--profile", "shop"}).output, "open sesame");
        QVERIFY(!anyFileHolds(ctl.path(""), "open sesame"));

        QCOMPARE(ctl({"profiles", "remove", "shop"}).code, 0);
        QCOMPARE(ctl({"profiles", "add", "shop", "--ask-password", "--url", cache.address()}).code, 0);
        VERIFY_ENDS(ctl({"keys", "--profile", "shop"}), 4, "keychain has none");
    }
};

HERDLOCK_TEST(KeychainTest)

} // namespace herdlock::test

#include "keychain_test.moc"
