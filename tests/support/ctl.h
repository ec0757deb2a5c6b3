#pragma once

#include "tests/support/test_cache.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace herdlock::test {

/// What a run of herdlockctl left behind.
struct Ran {
    /// One for each line of the output.
    [[nodiscard]] QList<QJsonObject> objects() const {
        QList<QJsonObject> parsed;
        for (const QByteArray& line : output.split('\n').sliced(0, output.count('\n'))) {
            parsed += QJsonDocument::fromJson(line).object();
        }
        return parsed;
    }

    int code;
    QByteArray output;
    QString errors;
};

/// Runs the real herdlockctl, with files of its own.
class Ctl {
public:
    Ctl() {
        environment.insert("XDG_CONFIG_HOME", m_home.filePath("config"));
        environment.insert("XDG_DATA_HOME", m_home.filePath("data"));
    }
    explicit Ctl(const TestCache& cache) : Ctl() { environment.insert("HERDLOCK_URL", cache.address()); }
    explicit Ctl(const Url& url) : Ctl() { environment.insert("HERDLOCK_URL", addressOf(url)); }

    [[nodiscard]] QString path(const QString& inHome) const { return m_home.filePath(inHome); }

    [[nodiscard]] std::unique_ptr<QProcess> start(QStringList arguments,
                                                  const ops::Arguments& command = {}) const {
        if (!command.empty()) {
            arguments += "--";
            std::ranges::transform(command, std::back_inserter(arguments), QString::fromStdString);
        }
        auto process = std::make_unique<QProcess>();
        process->setProcessEnvironment(environment);
        process->start(HERDLOCKCTL, arguments);
        return process;
    }

    static Ran finish(QProcess& process) {
        const bool ended = process.state() == QProcess::NotRunning || process.waitForFinished(120'000);
        Ran ran{ended && process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
                process.readAllStandardOutput(), process.readAllStandardError()};
        if (ran.errors.contains("Sanitizer") || ran.errors.contains(": runtime error: ")) {
            qFatal("%s", qPrintable(ran.errors));
        }
        return ran;
    }

    Ran operator()(const QStringList& arguments, const ops::Arguments& command = {}) const {
        return finish(*start(arguments, command));
    }

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();

private:
    QTemporaryDir m_home;
};

} // namespace herdlock::test

#define VERIFY_ENDS(ran, exitCode, cause)                                                                      \
    do {                                                                                                       \
        const Ran& ended = (ran);                                                                              \
        VERIFY_MENTIONS(ended.errors, cause);                                                                  \
        QCOMPARE(ended.code, exitCode);                                                                        \
    } while (false)
