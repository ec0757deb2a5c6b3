#include "tests/ui/window_driver.h"

#include "tests/ui/view_check.h"

#include <QApplication>
#include <QLineEdit>
#include <QMenu>
#include <QRegularExpression>

namespace herdlock::test {

WindowDriver::WindowDriver() {
    m_window.showWelcome();
    m_window.resize(1280, 720);
    m_window.show();
}

QWidget* WindowDriver::front() {
    QWidget* dialog = QApplication::activeModalWidget();
    return dialog != nullptr ? dialog : &m_window;
}

void WindowDriver::await(const std::function<bool()>& condition, const QString& what) {
    if (!QTest::qWaitFor(condition, 60'000)) {
        qFatal("Waited in vain for: %s\nShowing:\n%s\n%s", qPrintable(what), qPrintable(text()),
               qPrintable(rows().mid(0, 20).join('\n')));
    }
}

void WindowDriver::checkView() {
    keepPictureOf(*front());
    QCOMPARE(unnamedControlsIn(*front()).join('\n'), "");
    // A layout settles over several turns of the event loop.
    QTRY_COMPARE_WITH_TIMEOUT(clippedTextsIn(*front()).join('\n'), "", 30'000);
}

void WindowDriver::awaitText(const QString& part) {
    await([&] { return text().contains(part); }, part);
    checkView();
}

void WindowDriver::awaitDialog() {
    await([&] { return front() != &m_window; }, "a dialog");
}

QString WindowDriver::text() {
    QStringList said;
    for (const QLabel* label : front()->findChildren<QLabel*>()) {
        if (label->isVisible()) {
            said += label->text().remove(QChar(0x200b)).replace(QChar::Nbsp, ' ');
        }
    }
    return said.join('\n');
}

void WindowDriver::click(const QString& button) {
    checkView();
    await(
        [&] {
            return showing<QAbstractButton>(button) != nullptr && showing<QAbstractButton>(button)->isEnabled();
        },
        button);
    auto* target = showing<QAbstractButton>(button);
    QTest::mouseClick(target, Qt::LeftButton, {}, {8, target->height() / 2});
}

void WindowDriver::trigger(const QString& entry) {
    const auto actions = m_window.findChildren<QAction*>();
    const auto found = std::ranges::find(actions, entry, &QAction::text);
    if (found == actions.end()) {
        qFatal("No menu has the entry %s", qPrintable(entry));
    }
    (*found)->trigger();
}

void WindowDriver::type(const QString& field, const QString& text) {
    auto& edit = find<QWidget>(field);
    edit.setFocus();
    QTest::keyClick(&edit, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(&edit, Qt::Key_Delete);
    QTest::keyClicks(&edit, text);
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    front()->activateWindow();
    await([&] { return front()->isActiveWindow(); }, "the focus");
    QTest::keyClick(front()->focusWidget(), key, modifiers);
}

void WindowDriver::connectTo(const TestCache& cache, const QString& name, const QStringList& boxes) {
    click("connect");
    type("url", cache.address());
    type("name", name);
    for (const QString& box : boxes) {
        click(box);
    }
    click("connect");
    find<ui::Page>("overview");
    press(Qt::Key_2, Qt::ControlModifier);
    find<ui::Page>("locks");
}

QByteArray WindowDriver::exportAs(const QString& suffix) {
    find<QPushButton>("export").menu()->findChild<QAction*>(suffix)->trigger();
    return saveAs(suffix);
}

QByteArray WindowDriver::saveAs(const QString& suffix) {
    const QTemporaryDir folder;
    const QString path = folder.filePath("out." + suffix);
    awaitDialog();
    find<QLineEdit>("fileNameEdit").setText(path);
    QTest::keyClick(&find<QLineEdit>("fileNameEdit"), Qt::Key_Return);
    awaitText("Saved " + path);
    return readFile(path);
}

QStringList WindowDriver::rows() {
    QStringList lines;
    const auto* shown = showing<ui::LiveTable>();
    for (int row = 0; shown != nullptr && row < shown->model()->rowCount(); ++row) {
        QStringList cells;
        for (int column = 0; column < shown->model()->columnCount(); ++column) {
            cells += shown->model()->index(row, column).data().toString();
        }
        lines += cells.join('|');
    }
    return lines;
}

int WindowDriver::awaitRow(const QString& pattern) {
    const QRegularExpression wanted(pattern + ".*");
    const auto isListed = [&] { return rows().indexOf(wanted) >= 0; };
    await(isListed, pattern);
    checkView();
    await(isListed, pattern);
    return static_cast<int>(rows().indexOf(wanted));
}

void WindowDriver::pickRow(const QString& pattern) {
    const int row = awaitRow(pattern);
    ui::LiveTable& shown = table();
    const QModelIndex cell = shown.model()->index(row, 0);
    shown.scrollTo(cell);
    QTest::mouseClick(shown.viewport(), Qt::LeftButton, {}, shown.visualRect(cell).center());
}

} // namespace herdlock::test
