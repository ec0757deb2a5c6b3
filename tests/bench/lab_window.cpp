#include "ui/shell/main_window.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTemporaryDir>

#include <iostream>

// Runs the lesson on early refresh in the real window, with trouble, and stops it shortly before its end.
// Prints the longest stall and the time to stop in microseconds, then the lanes, clients and requests.
int main(int argc, char** argv) {
    using namespace herdlock;
    const QApplication application(argc, argv);
    const QTemporaryDir home;
    QThreadPool pool;
    ui::MainWindow window(ops::Home::under(home.path()), pool);
    window.showPage(ui::PageId::Lab);
    window.show();
    const auto trigger = [&](const char* action) {
        return [&window, action] { window.findChild<QAction*>(action)->trigger(); };
    };
    window.findChild<QComboBox*>("lessons")->setCurrentIndex(3);
    window.findChild<QComboBox*>("backend")->setCurrentText(QApplication::arguments().value(1));
    if (QApplication::arguments().contains("present")) {
        trigger("present")();
    }

    QElapsedTimer sinceBeat;
    qint64 longest = 0;
    QTimer heart;
    heart.setTimerType(Qt::PreciseTimer);
    heart.callOnTimeout([&] {
        longest = std::max(longest, sinceBeat.nsecsElapsed() / 1000);
        sinceBeat.start();
    });
    QTimer::singleShot(1s, [&] {
        sinceBeat.start();
        heart.start(1ms);
        trigger("run")();
    });
    QTimer::singleShot(10s, trigger("expire"));
    QTimer::singleShot(14s, trigger("stop-server"));
    QElapsedTimer stopping;
    QTimer::singleShot(22s, Qt::PreciseTimer, [&] {
        stopping.start();
        QObject::connect(window.findChild<QAction*>("run"), &QAction::changed, [] { QApplication::exit(); });
        trigger("run")();
    });
    QApplication::exec();
    const auto& frame = window.findChild<ui::LaneBoard*>()->frame();
    std::cout << longest << ' ' << stopping.nsecsElapsed() / 1000 << ' ' << frame.lanes.size() << ' '
              << frame.setup.clients << ' ' << frame.lanes.front().figures().requests << '\n';
}
