#include "tests/bench/window_bench.h"

#include <iostream>

namespace herdlock::bench {

void awaitNewLocks(ui::MainWindow& window, const Url& url) {
    window.showPage(ui::PageId::Locks);
    window.show();
    window.connector().open({.url = url});
    runUntil([&] { return window.findChild<ui::Page*>("locks") != nullptr; });
    const auto application = Backend::open(url);
    const auto& model = *qobject_cast<QTableView*>(window.findChild<ui::Page*>("locks")->focusProxy())->model();
    runFor(1s);
    for (int number = 0; application && number < 20; ++number) {
        const std::string lock = "lock:report:" + std::to_string(number);
        QElapsedTimer waited;
        waited.start();
        std::ignore = application->store->set(lock, {std::string("1"), 600s});
        runUntil([&] { return model.rowCount() > number; });
        std::cout << waited.nsecsElapsed() / 1000 << ' ';
        // Out of step with the polls.
        runFor(1s + number * 137ms);
    }
    std::cout << '\n';
}

} // namespace herdlock::bench
