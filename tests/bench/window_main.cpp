#include "tests/bench/window_bench.h"

#include <QApplication>
#include <QTemporaryDir>

int main(int argc, char** argv) {
    using namespace herdlock;
    const QApplication application(argc, argv);
    const QStringList words = QApplication::arguments();
    const QTemporaryDir home;
    QThreadPool pool;
    ui::MainWindow window(ops::Home::under(home.path()), pool);
    const Url url = Url::parse(words.value(2).toStdString()).value_or(Url());
    if (words.value(1) == "lab") {
        bench::runLab(window, words.value(2), words.contains("present"));
    } else if (words.value(1) == "keys") {
        bench::browseKeys(window, pool, url);
    } else if (words.value(1) == "fleet") {
        bench::monitorFleet(window, ops::Home::under(home.path()), words.value(2).toInt(), words.mid(3));
    } else if (words.value(1) == "history") {
        bench::openMonth(window, ops::Home::under(home.path()), url);
    } else if (words.value(1) == "load") {
        bench::showLoad(window, url, words.value(3).toInt(), words.value(4).toInt());
    } else if (words.value(1) == "value") {
        bench::openLongValue(window, url);
    } else if (words.value(1).endsWith("locks")) {
        // Undeclared, they would be possible locks, of which only a sample is listed.
        std::ignore =
            ops::ConventionBook(ops::Home::under(home.path()).conventions())
                .add("jobs", {{"kind", std::string("rebuild")}, {"pattern", std::string("lock:{key}")}});
        (words.value(1) == "new_locks" ? bench::awaitNewLocks : bench::browseLocks)(window, url);
    } else {
        bench::stayOpen(window, url, words.value(3).toInt());
    }
}
