#include "catalog/profiles/profile_store.h"
#include "tests/support/private_bus.h"
#include "tests/support/test_cache.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVirtualObject>
#include <QProcess>

namespace herdlock::test {

class NotificationTest : public QObject {
    Q_OBJECT

    /// Takes the desktop's place on the bus.
    class Desktop : public QDBusVirtualObject {
    public:
        [[nodiscard]] QString introspect(const QString& /*path*/) const override { return {}; }
        bool handleMessage(const QDBusMessage& message, const QDBusConnection& /*bus*/) override {
            const QString line =
                message.member() + " " + message.signature() + " " + message.arguments().value(4).toString();
            QMetaObject::invokeMethod(this, [this, line, title = message.arguments().value(3).toString()] {
                told += line;
                titles += title;
            });
            return true;
        }

        QStringList told;
        QStringList titles;
    };

private slots:
    void eachCriticalFindingReachesTheDesktopOnce() {
        const PrivateBus bus;
        const TestCache cache(Topology::Redis);
        Desktop desktop;
        auto connection = QDBusConnection::connectToBus(bus.address(), "desktop");
        QVERIFY(connection.registerVirtualObject("/org/freedesktop/Notifications", &desktop));
        QVERIFY(connection.registerService("org.freedesktop.Notifications"));

        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("DBUS_SESSION_BUS_ADDRESS", bus.address());
        QProcess window;
        const QTemporaryDir home;
        TestCache other(Topology::Memcached);
        must(ops::ProfileStore(home.filePath("herdlock/profiles"))
                 .add({.name = "sessions", .url = other.url(), .isMonitored = true}));
        environment.insert("XDG_CONFIG_HOME", home.path());
        window.setProcessEnvironment(environment);
        cache.plantLock("lock:<i>", 10min);
        window.start(HERDLOCK_WINDOW, {"--url", cache.address(), "--page", "audit"});
        await([&] { return !desktop.told.isEmpty(); }, "the first notification");
        cache.plantLock("lock:b", 10min);
        await([&] { return desktop.told.size() > 1; }, "the second");
        other.stop();
        await([&] { return desktop.told.size() > 2; }, "that of the cache in the background");
        QCOMPARE(desktop.titles.back(), "sessions has a critical problem");
        VERIFY_MENTIONS(desktop.told.takeLast(), "The cache is down");
        window.kill();
        window.waitForFinished();
        connection.unregisterObject("/org/freedesktop/Notifications");
        QCOMPARE(
            desktop.told.replaceInStrings(QRegularExpression(" Its holder.*"), ""),
            (QStringList{"Notify susssasa{sv}i lock:&lt;i&gt; is stale, and the value of &lt;i&gt; is missing.",
                         "Notify susssasa{sv}i lock:b is stale, and the value of b is missing."}));
    }
};

HERDLOCK_TEST(NotificationTest)

} // namespace herdlock::test

#include "notification_test.moc"
