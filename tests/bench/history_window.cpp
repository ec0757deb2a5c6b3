#include "monitor/history/history_store.h"
#include "tests/bench/window_bench.h"
#include "ui/timeline/timeline_page.h"

#include <QDir>

#include <iostream>
#include <random>

namespace herdlock::bench {
namespace {

/// A look each second, two locks a second in twenty families, and a finding every ten minutes.
void recordMonth(const ops::Home& home, const Url& url) {
    constexpr Millis batch = 10min;
    const ops::HistoryStore store(home, {.url = url});
    const ops::HealthHistory unseen(url);
    // NOLINTNEXTLINE(bugprone-random-generator-seed, cert-msc32-c, cert-msc51-cpp): each run is to be alike.
    std::mt19937 random(1);
    const auto upTo = [&](std::int64_t most) {
        return std::uniform_int_distribution<std::int64_t>(0, most)(random);
    };
    std::lognormal_distribution<double> holdMillis(5, 1.2);
    const WallTime end = systemClock()->wallNow();
    for (WallTime start = end - 31 * 24h; start < end; start += batch) {
        ops::Recording recording{.watched = {{start, start + batch}}};
        for (WallTime time = start; time < start + batch; time += 1s) {
            recording.samples.push_back(
                {time,
                 {{40'000 + upTo(9000), upTo(4000), 60'000 + upTo(9000), upTo(50), upTo(900)}, 1s},
                 4'000'000'000 + upTo(100'000'000),
                 8'000'000'000,
                 1us * (200 + upTo(900)),
                 ops::VerdictCounts{0, 0, 1, 0, static_cast<std::size_t>(upTo(30))}});
            for (int lock = 0; lock < 2; ++lock) {
                const QString family =
                    "lock:catalogue:section-" + QString(QChar('a' + static_cast<int>(upTo(19))));
                recording.locks.push_back({.title = family + ":" + QString::number(upTo(1'000'000)),
                                           .family = family + ":*",
                                           .ended = time,
                                           .held = Millis(qRound64(holdMillis(random))),
                                           .heldIsExact = true});
            }
        }
        const QString lock = recording.locks.front().title;
        recording.episodes = {{.topic = "lock",
                               .basis = ops::Episode::Basis::Lock,
                               .kind = "stale-lock",
                               .subjects = {lock},
                               .message = lock + QString(160, 'm'),
                               .advice = QString(60, 'a'),
                               .evidence = {QString(120, 'e'), QString(120, 'e')},
                               .opened = start,
                               .lastSeen = start + 1min,
                               .resolved = start + 1min}};
        store.record(recording, {{}, unseen, {}, url, {}, start + batch}, {1, 0s})
            .and_then([&] { return store.prune(start + batch); })
            .map_error([](const Error& error) { qFatal("%s", error.message.c_str()); });
    }
}

} // namespace

void openMonth(ui::MainWindow& window, const ops::Home& home, const Url& url) {
    recordMonth(home, url);
    window.show();
    window.connector().open({.url = url});
    runUntil([&] { return window.findChild<ui::Workspace*>() != nullptr; });
    runFor(2s);
    StallMeter stalls;
    stalls.start();
    QElapsedTimer timer;
    timer.start();
    window.showPage(ui::PageId::Timeline);
    const auto* page = window.findChild<ui::TimelinePage*>();
    const auto timeUntilListed = [&](const char* button, const ui::LiveTable& table, int rows) {
        page->findChild<QAbstractButton*>(button)->click();
        runUntil([&] { return table.model()->rowCount() >= rows; });
        window.repaint();
        return timer.nsecsElapsed() / 1000;
    };
    const qint64 events = timeUntilListed("last30d", page->findChild<ui::EntryList*>()->table(), 4000);
    timer.start();
    const qint64 holdTimes = timeUntilListed("holdTimes", page->findChild<ui::HoldTimesList*>()->table(), 20);
    runFor(1s);
    std::cout << QDir(home.histories()).entryInfoList({"*.sqlite"}).at(0).size() << ' ' << events << ' '
              << holdTimes << ' ' << stalls.take() << '\n';
}

} // namespace herdlock::bench
