#include "tests/support/test_case.h"

#include <QDir>

namespace herdlock::test {
namespace {

std::map<QString, Factory>& enrolled() {
    static std::map<QString, Factory> cases;
    return cases;
}

} // namespace

bool enrol(Factory factory, std::source_location where) noexcept {
    return enrolled().emplace(QFileInfo(where.file_name()).baseName(), factory).second;
}

int runEnrolled(QStringList arguments) {
    const auto found = enrolled().find(arguments.value(1));
    if (found == enrolled().end()) {
        for (const auto& [name, factory] : enrolled()) {
            qInfo("%s", qPrintable(name));
        }
        return 2;
    }
    // No test may reach the user's own files, cache or keychain.
    qunsetenv("HERDLOCK_URL");
    qunsetenv("HERDLOCK_PASSWORD");
    const QTemporaryDir scratch;
    qputenv("XDG_CONFIG_HOME", scratch.path().toUtf8());
    qputenv("XDG_DATA_HOME", scratch.path().toUtf8());
    qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + scratch.filePath("no-bus").toUtf8());
    // A backtrace of every thread would bury the cause.
    qputenv("QTEST_DISABLE_STACK_DUMP", "1");
    // Property tests are seeded, unless a seed is given.
    qputenv("RC_PARAMS", qEnvironmentVariable("RC_PARAMS", "seed=1 max_success=300").toUtf8());
    QLocale::setDefault(QLocale(QLocale::English, QLocale::UnitedStates));
    arguments.removeAt(1);
    return QTest::qExec(found->second().get(), arguments);
}

void await(const std::function<bool()>& condition, const char* what) {
    if (!QTest::qWaitFor(condition, 60'000)) {
        qFatal("Waited in vain for %s", what);
    }
}

void writeFile(const QString& path, const QByteArray& content) {
    QDir().mkpath(QFileInfo(path).path());
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size()) {
        qFatal("%s cannot be written", qPrintable(path));
    }
}

QByteArray readFile(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QList<qint64> childrenOf(qint64 parent) {
    QList<qint64> children;
    for (const QString& pid : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
        if (readFile("/proc/" + pid + "/status").contains("PPid:\t" + QByteArray::number(parent) + "\n")) {
            children += pid.toLongLong();
        }
    }
    return children;
}

bool isRunning(qint64 pid) {
    const QByteArray status = readFile(QString("/proc/%1/status").arg(pid));
    return !status.isEmpty() && !status.contains("(zombie)");
}

} // namespace herdlock::test
