#pragma once

#include "tests/support/test_cache.h"
#include "ui/shell/main_window.h"

namespace herdlock::test {

/// Works the real window as an operator does: with the mouse and the keyboard, on what is showing.
/// Whatever it is asked for, it waits for; if that never comes, the run ends and says what was showing.
class WindowDriver {
public:
    WindowDriver();

    [[nodiscard]] ops::Home home() const { return ops::Home::under(m_directory.path()); }
    ui::MainWindow& window() { return m_window; }

    /// In the open dialog, or else in the window.
    template <class Widget>
    Widget* showing(const QString& name = {}) {
        const auto all = front()->findChildren<Widget*>(name);
        const auto found = std::ranges::find_if(all, &QWidget::isVisible);
        return found == all.end() ? nullptr : *found;
    }

    template <class Widget>
    Widget& find(const QString& name = {}) {
        await([&] { return showing<Widget>(name) != nullptr; }, name);
        return *showing<Widget>(name);
    }

    void await(const std::function<bool()>& condition, const QString& what);
    void awaitText(const QString& part);
    void awaitDialog();
    /// All that the labels in front say.
    QString text();

    void click(const QString& button);
    /// The menu entry with this text.
    void trigger(const QString& entry);
    void type(const QString& field, const QString& text);
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    /// Through the welcome page and the connection dialog. Each of `boxes` is ticked. Ends on the Locks page.
    void connectTo(const TestCache& cache, const QString& name = {}, const QStringList& boxes = {});

    /// Through the page's Export menu and the file dialog. Gives what the file then holds.
    QByteArray exportAs(const QString& suffix);
    /// The same, for a file dialog that is opening.
    QByteArray saveAs(const QString& suffix);

    ui::LiveTable& table() { return find<ui::LiveTable>(); }
    /// Each row's cells, joined by bars.
    QStringList rows();
    /// Gives the first row that matches.
    int awaitRow(const QString& pattern);
    void pickRow(const QString& pattern);

private:
    QWidget* front();
    /// Every view that a test comes to must have a name for each control, and room for each text.
    void checkView();

    QTemporaryDir m_directory;
    QThreadPool m_pool;
    ui::MainWindow m_window{home(), m_pool};
};

} // namespace herdlock::test
