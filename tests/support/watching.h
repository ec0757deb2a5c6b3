#pragma once

#include "base/files/home.h"
#include "tests/support/ctl.h"
#include "tests/support/test_origin.h"

#include <QJsonArray>

#include <csignal>

namespace herdlock::test {

/// A real `herdlockctl watch`.
class RunningWatcher {
public:
    RunningWatcher(const Ctl& ctl, const QStringList& options)
        : m_process(ctl.start(QStringList{"watch", "--json"} + options)) {
        awaitMessage("Watching");
    }

    /// On its standard error.
    void awaitMessage(const QString& part) {
        await([&] { return errors().contains(part); }, qPrintable(part));
    }
    void awaitEvent(const QString& event) {
        await([&] { return events().contains(event); }, qPrintable(event));
    }

    /// "opened stale-lock" and so on.
    QStringList events() {
        m_process->waitForReadyRead(1);
        m_output += m_process->readAllStandardOutput();
        return eventsIn(Ran{0, m_output, {}}.objects());
    }
    QString errors() {
        m_process->waitForReadyRead(1);
        return m_errors += m_process->readAllStandardError();
    }

    /// Gives its exit code.
    int end(int signal) {
        kill(static_cast<pid_t>(m_process->processId()), signal);
        const Ran ran = Ctl::finish(*m_process);
        m_output += ran.output;
        m_errors += ran.errors;
        return ran.code;
    }
    [[nodiscard]] pid_t pid() const { return static_cast<pid_t>(m_process->processId()); }

    static QStringList eventsIn(const QList<QJsonObject>& objects) {
        QStringList lines;
        for (const QJsonObject& each : objects) {
            lines += each["event"].toString() + " " + each["kind"].toString();
        }
        return lines;
    }

private:
    std::unique_ptr<QProcess> m_process;
    QByteArray m_output;
    QString m_errors;
};

/// The other end of a webhook.
class Receiver {
public:
    [[nodiscard]] QString url() const { return QString::fromStdString(m_server.url()) + "/hooks/s3cret-path"; }
    /// Those that it has taken.
    [[nodiscard]] QList<QJsonObject> messages() const {
        const std::scoped_lock lock(m_mutex);
        return m_taken;
    }
    [[nodiscard]] QStringList events() const { return RunningWatcher::eventsIn(messages()); }
    void awaitEvent(const QString& event) const {
        await([&] { return events().contains(event); }, qPrintable("the post of " + event));
    }
    TestOrigin& server() { return m_server; }

    std::atomic<int> status = 200;

private:
    mutable std::mutex m_mutex;
    QList<QJsonObject> m_taken;
    TestOrigin m_server{[this](const TestOrigin::Request& request) {
        const std::scoped_lock lock(m_mutex);
        const int answer = request.method == "POST" && request.headers.at("content-type") == "application/json"
                               ? status.load()
                               : 400;
        if (answer == 200) {
            m_taken += QJsonDocument::fromJson(QByteArray::fromStdString(request.body)).object();
        }
        return TestOrigin::Reply{answer};
    }};
};

inline ops::Home homeOf(const Ctl& ctl) {
    return {ctl.path("config/herdlock"), ctl.path("data/herdlock")};
}

} // namespace herdlock::test
