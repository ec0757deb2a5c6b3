#pragma once

#include "ui/shell/main_window.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QFile>

/// Each of these works the real window, and prints its figures on one line. Times are in microseconds.
namespace herdlock::bench {

inline void runUntil(const std::function<bool()>& done) {
    while (!done()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

inline void runFor(Millis time) {
    QEventLoop loop;
    QTimer::singleShot(time, &loop, &QEventLoop::quit);
    loop.exec();
}

/// `field` is VmRSS or VmHWM.
inline qint64 residentBytes(const QString& field) {
    QFile status("/proc/self/status");
    status.open(QIODevice::ReadOnly);
    return QString(status.readAll()).section(field + ":", 1).section("kB", 0, 0).toLongLong() * 1024;
}

/// The longest gap between two ticks of a 1 ms timer.
class StallMeter {
public:
    StallMeter() {
        m_heart.setTimerType(Qt::PreciseTimer);
        m_heart.callOnTimeout([this] {
            m_longest = std::max(m_longest, m_sinceBeat.nsecsElapsed() / 1000);
            m_sinceBeat.start();
        });
    }

    void start() {
        m_sinceBeat.start();
        m_heart.start(1ms);
    }
    /// Since it was last asked.
    qint64 take() { return std::exchange(m_longest, 0); }

private:
    QTimer m_heart;
    QElapsedTimer m_sinceBeat;
    qint64 m_longest = 0;
};

/// Runs the lesson on early refresh, with trouble, and stops it shortly before its end. Prints the longest
/// stall, the time to stop, and the lanes, clients and requests.
void runLab(ui::MainWindow& window, const QString& backend, bool presenting);

/// Loads, scrolls, sorts by TTL, filters, loads again and leaves in mid-scan. Prints the keys listed, the time
/// to the first and the last rows and for the sort, the stalls of those four steps, the resident bytes when
/// loaded and at the peak, the time to leave, the stall in which the page opens, and 1 if it says that it
/// stopped short.
void browseKeys(ui::MainWindow& window, QThreadPool& pool, const Url& url);
/// Opens the key `long`, and looks at it in each form. Prints the longest stall.
void openLongValue(ui::MainWindow& window, const Url& url);
/// Scrolls, sorts and filters the locks through several polls. Prints their number and the longest stall.
void browseLocks(ui::MainWindow& window, const Url& url);
/// Stays on the Keys page. Prints the resident bytes of each minute.
void stayOpen(ui::MainWindow& window, const Url& url, int minutes);
/// Monitors these caches on the All caches page, and later stops the first one's process. Prints the processor
/// time in thousandths of a core, the peak of resident bytes and the longest stall. Then, before the stop and
/// after it, the greatest age of any other cache's figures and sweep; and the number of critical caches.
void monitorFleet(ui::MainWindow& window, const ops::Home& home, pid_t firstServer, const QStringList& urls);
/// Records 31 days with injected time, and opens the last 30. Prints the file's bytes, the time until the
/// events are drawn, the same for the hold times, and the longest stall.
void openMonth(ui::MainWindow& window, const ops::Home& home, const Url& url);
/// Stays on the Locks page, with a limit in percent. Prints "ready" once settled, and `seconds` later the mean
/// load that it showed, in millionths of a core; the millionths of the time that it heard; and the commands it
/// sent.
void showLoad(ui::MainWindow& window, const Url& url, int percent, int seconds);
/// Stays on the Locks page while 20 locks are taken. Prints the time until each has a row.
void awaitNewLocks(ui::MainWindow& window, const Url& url);

} // namespace herdlock::bench
