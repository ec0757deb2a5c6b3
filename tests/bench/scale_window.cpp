#include "tests/bench/window_bench.h"
#include "ui/keys/keys_page.h"

#include <QApplication>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QRandomGenerator>
#include <QScrollBar>

#include <iostream>

namespace herdlock::bench {
namespace {

qint64 microsecondsOf(const std::function<void()>& work) {
    QElapsedTimer timer;
    timer.start();
    work();
    return timer.nsecsElapsed() / 1000;
}

/// One list page of a window that is on screen, and an operator who cannot keep still.
class Visit {
public:
    Visit(ui::MainWindow& window, ui::PageId page) : m_window(window) {
        window.showPage(page);
        window.show();
        runFor(1s);
        m_scroller.callOnTimeout([this] {
            QScrollBar* bar = table().verticalScrollBar();
            bar->setValue(m_random.bounded(bar->maximum() + 1));
        });
        stalls.start();
    }

    void connectTo(const Url& url, const char* page) {
        m_window.connector().open({.url = url});
        runUntil([&] { return (m_page = m_window.findChild<ui::Page*>(page)) != nullptr; });
        QObject::connect(table().model(), &QAbstractItemModel::layoutChanged, [this] { ++m_changes; });
        runUntil([this] { return m_page->isVisible(); });
        runFor(3ms);
        opening = stalls.take();
        runUntil([this] { return rows() > 0; });
    }

    [[nodiscard]] ui::Page& page() const { return *m_page; }
    [[nodiscard]] ui::LiveTable& table() const { return *static_cast<ui::LiveTable*>(m_page->focusProxy()); }
    [[nodiscard]] int rows() const { return table().model()->rowCount(); }

    void startScrolling() { m_scroller.start(30ms); }
    void stopScrolling() { m_scroller.stop(); }

    /// Returns when the rows have changed.
    void cause(const std::function<void()>& change) {
        const int before = m_changes;
        change();
        runUntil([&] { return m_changes > before; });
    }

    /// A letter every 150 ms, and then takes it all back.
    void type(const QString& text) {
        auto* filter = m_page->findChild<QLineEdit*>("filter");
        for (qsizetype length = 1; length < text.size(); ++length) {
            filter->setText(text.left(length));
            runFor(150ms);
        }
        cause([&] { filter->setText(text); });
        cause([&] { filter->clear(); });
        runFor(500ms);
    }

    StallMeter stalls;
    qint64 opening = 0; ///< The stall in which the page is built and first drawn.

private:
    ui::MainWindow& m_window;
    ui::Page* m_page = nullptr;
    QTimer m_scroller;
    QRandomGenerator m_random;
    int m_changes = 0;
};

} // namespace

void browseKeys(ui::MainWindow& window, QThreadPool& pool, const Url& url) {
    Visit visit(window, ui::PageId::Keys);
    const qint64 first = microsecondsOf([&] { visit.connectTo(url, "keys"); });
    visit.startScrolling();
    const qint64 loaded = first + microsecondsOf([&] {
                              runUntil([&] {
                                  return !visit.page().status().startsWith("Scanning") &&
                                         !visit.page().status().contains("sorting");
                              });
                          });
    const qint64 loading = visit.stalls.take();
    const qint64 settled = residentBytes("VmRSS");
    const int listed = visit.rows();
    const bool isCapped = std::ranges::any_of(visit.page().findChildren<QLabel*>(), [](const QLabel* label) {
        return label->isVisible() && label->text().contains("It stops at");
    });

    visit.table().selectRow(listed / 2);
    runFor(3s);
    const qint64 scrolling = visit.stalls.take();
    const qint64 sorted = microsecondsOf([&] {
        visit.cause(
            [&] { visit.table().sortByColumn(static_cast<int>(ops::KeyColumn::Ttl), Qt::AscendingOrder); });
    });
    runFor(500ms);
    const qint64 sorting = visit.stalls.take();
    visit.type("product:12");
    const qint64 filtering = visit.stalls.take();
    visit.cause([&] { visit.page().refresh(); });
    runFor(500ms);
    const qint64 reloading = visit.stalls.take();

    visit.stopScrolling();
    visit.page().refresh();
    runFor(300ms);
    const qint64 leaving = microsecondsOf([&] {
        window.showWelcome();
        pool.waitForDone();
    });
    for (const qint64 figure : {qint64{listed}, first, loaded, sorted, std::max(loading, reloading), scrolling,
                                sorting, filtering, settled, residentBytes("VmHWM"), leaving, visit.opening}) {
        std::cout << figure << ' ';
    }
    std::cout << (isCapped ? 1 : 0) << '\n';
}

void openLongValue(ui::MainWindow& window, const Url& url) {
    Visit visit(window, ui::PageId::Keys);
    visit.connectTo(url, "keys");
    runFor(500ms);
    visit.stalls.take();
    qobject_cast<ui::KeysPage*>(&visit.page())->reveal("long");
    auto* tabs = visit.page().findChild<ui::TextTabs*>();
    runUntil([&] { return !tabs->findChild<QPlainTextEdit*>()->document()->isEmpty(); });
    for (const int tab : {2, 0}) {
        tabs->choose(tab);
        runFor(1500ms);
    }
    std::cout << visit.stalls.take() << '\n';
}

void browseLocks(ui::MainWindow& window, const Url& url) {
    Visit visit(window, ui::PageId::Locks);
    visit.connectTo(url, "locks");
    visit.startScrolling();
    const int locks = visit.rows();
    for (int column = 0; column < visit.table().model()->columnCount(); ++column) {
        visit.table().sortByColumn(column, Qt::DescendingOrder);
        visit.cause([&] { visit.page().refresh(); });
        runFor(300ms);
    }
    visit.type("job:12");
    window.showPage(ui::PageId::Overview);
    visit.cause([&] { visit.page().refresh(); });
    runFor(2s);
    std::cout << locks << ' ' << visit.stalls.take() << '\n';
}

void stayOpen(ui::MainWindow& window, const Url& url, int minutes) {
    window.showPage(ui::PageId::Keys);
    window.show();
    window.connector().open({.url = url});
    for (int minute = 0; minute < minutes; ++minute) {
        runFor(1min);
        std::cout << residentBytes("VmRSS") << ' ';
    }
    std::cout << '\n';
}

} // namespace herdlock::bench
