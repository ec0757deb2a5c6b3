#include "tests/bench/window_bench.h"

#include <QApplication>

#include <iostream>

namespace herdlock::bench {

void runLab(ui::MainWindow& window, const QString& backend, bool presenting) {
    window.showPage(ui::PageId::Lab);
    window.show();
    const auto trigger = [&](const char* action) {
        return [&window, action] { window.findChild<QAction*>(action)->trigger(); };
    };
    window.findChild<QComboBox*>("lessons")->setCurrentIndex(3);
    window.findChild<QComboBox*>("backend")->setCurrentText(backend);
    if (presenting) {
        trigger("present")();
    }

    StallMeter stalls;
    QTimer::singleShot(1s, [&] {
        stalls.start();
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
    std::cout << stalls.take() << ' ' << stopping.nsecsElapsed() / 1000 << ' ' << frame.lanes.size() << ' '
              << frame.setup.clients << ' ' << frame.lanes.front().figures().requests << '\n';
}

} // namespace herdlock::bench
