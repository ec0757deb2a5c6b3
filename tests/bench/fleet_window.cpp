#include "tests/bench/window_bench.h"

#include <QScrollBar>

#include <csignal>
#include <ctime>
#include <iostream>
#include <ranges>

namespace herdlock::bench {
namespace {

/// The greatest ages that the page shows in this time, in microseconds: of figures, and of sweeps.
std::pair<qint64, qint64> agesDuring(Millis time, const ui::FleetModel& model, const QString& except) {
    const auto clock = systemClock();
    Millis figures{};
    Millis sweeps{};
    QTimer sampler;
    sampler.callOnTimeout([&] {
        for (int row = 0; row < model.rowCount(); ++row) {
            if (const auto& snapshot = model.at(row).snapshot; model.at(row).name != except) {
                figures = std::max(figures, clock->wallNow() - snapshot->history->current().start);
                sweeps =
                    std::max(sweeps, clock->since(snapshot->sweep().value_or(ops::FinishedSweep()).finished));
            }
        }
    });
    sampler.start(100ms);
    runFor(time);
    return {figures / 1us, sweeps / 1us};
}

} // namespace

void monitorFleet(ui::MainWindow& window, const ops::Home& home, pid_t firstServer, const QStringList& urls) {
    for (int number = 0; const QString& url : urls) {
        std::ignore = ops::ProfileStore(home.profiles())
                          .add({.name = "cache-" + QString::number(number++),
                                .url = Url::parse(url.toStdString()).value_or(Url()),
                                .isMonitored = true});
    }
    StallMeter stalls;
    window.show();
    runFor(1s);
    window.showPage(ui::PageId::Caches);
    const auto& model = *window.findChild<ui::FleetModel*>();
    const auto countRows = [&](auto holds) {
        return std::ranges::count_if(std::views::iota(0, model.rowCount()),
                                     [&](int row) { return holds(model.at(row)); });
    };
    runUntil([&] { return countRows(std::mem_fn(&ui::FleetModel::Row::isWell)) == urls.size(); });

    // Long enough for each kind of reading. The meter's own timer would add to the processor time.
    constexpr auto span = 310s;
    const std::clock_t before = std::clock();
    runFor(span);
    const auto thousandths = (std::clock() - before) * 1000 / CLOCKS_PER_SEC / span.count();

    QTimer scroller;
    scroller.callOnTimeout(
        [bar = window.findChild<ui::FleetPage*>()->findChild<ui::LiveTable*>()->verticalScrollBar()] {
            bar->setValue((bar->value() + 7) % (bar->maximum() + 1));
        });
    scroller.start(100ms);
    stalls.start();
    const auto [figures, sweeps] = agesDuring(60s, model, "cache-0");
    kill(firstServer, SIGSTOP);
    const auto [figuresAfter, sweepsAfter] = agesDuring(60s, model, "cache-0");
    const auto critical = countRows(
        [](const ui::FleetModel::Row& row) { return row.severity() == ops::Finding::Severity::Critical; });
    kill(firstServer, SIGCONT);
    std::cout << thousandths << ' ' << residentBytes("VmHWM") << ' ' << stalls.take() << ' ' << figures << ' '
              << sweeps << ' ' << figuresAfter << ' ' << sweepsAfter << ' ' << critical << '\n';
}

void showLoad(ui::MainWindow& window, const Url& url, int percent, int seconds) {
    window.showPage(ui::PageId::Locks);
    window.show();
    window.connector().open({.url = url});
    runUntil([&] { return window.findChild<ui::Workspace*>() != nullptr; });
    const ui::MonitorFeed& monitor = window.findChild<ui::Workspace*>()->monitor();
    monitor.session()->budget().limit = percent / 100.0;
    runFor(15s);
    std::cout << "ready\n" << std::flush;
    const auto commands = [&] { return monitor.session()->inspector().load().commands; };
    const auto before = commands();
    double shown = 0;
    double heard = 0;
    for (int second = 0; second < seconds; ++second) {
        runFor(1s);
        const ops::CacheSnapshot& seen = monitor.snapshot();
        shown += seen.load.coreShare / seconds;
        heard += seen.hearing.whyNoActivity ? 0 : seen.hearing.share / seconds;
    }
    std::cout << qRound(shown * 1e6) << ' ' << qRound(heard * 1e6) << ' ' << commands() - before << '\n'
              << std::flush;
}

} // namespace herdlock::bench
