#include "tests/ui/view_check.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QTest>

namespace herdlock::test {
namespace {

QString describe(const QWidget& widget) {
    return QString("%1 '%2' in %3")
        .arg(widget.metaObject()->className(), widget.objectName(),
             widget.parentWidget()->metaObject()->className());
}

bool hasName(QWidget& control) {
    const QAccessibleInterface* spoken = QAccessible::queryAccessibleInterface(&control);
    // On Linux, Qt gives a combo box's choice as its name, and its label as a relation.
    if (qobject_cast<QComboBox*>(&control) != nullptr) {
        return !control.accessibleName().isEmpty() || !spoken->relations(QAccessible::Label).isEmpty();
    }
    return !spoken->text(QAccessible::Name).trimmed().isEmpty();
}

} // namespace

QStringList unnamedControlsIn(const QWidget& view) {
    QStringList unnamed;
    for (QWidget* widget : view.findChildren<QWidget*>()) {
        const bool isControl = (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr;
        if (isControl && widget->isVisible() && widget->window() == &view &&
            qobject_cast<const QFileDialog*>(&view) == nullptr && !hasName(*widget)) {
            unnamed += describe(*widget);
        }
    }
    return unnamed;
}

QStringList clippedTextsIn(QWidget& view) {
    QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    QStringList clipped;
    for (const QWidget* widget : view.findChildren<QWidget*>()) {
        if (const auto* field = qobject_cast<const QLineEdit*>(widget);
            field != nullptr && field->isVisible() &&
            field->fontMetrics().horizontalAdvance(field->placeholderText()) > field->width() - 20) {
            clipped += describe(*widget) + ": " + field->placeholderText();
        }
        const auto* label = qobject_cast<const QLabel*>(widget);
        if (!widget->isVisible() || (label == nullptr && !widget->inherits("QAbstractButton"))) {
            continue;
        }
        const bool wraps = label != nullptr && label->wordWrap();
        const QSize needed =
            wraps ? QSize(0, label->heightForWidth(label->width())) : widget->minimumSizeHint();
        const QString text = widget->property("text").toString();
        if (!text.isEmpty() && (needed.width() > widget->width() || needed.height() > widget->height())) {
            clipped += describe(*widget) + ": " + text.left(60);
        }
    }
    return clipped;
}

void keepPictureOf(QWidget& view) {
    static int taken = 0;
    if (const QString folder = qEnvironmentVariable("HERDLOCK_VIEWS"); !folder.isEmpty()) {
        QTest::qWait(100);
        view.grab().save(QString("%1/%2-%3-%4.png")
                             .arg(folder, QString(view.metaObject()->className()).section("::", -1),
                                  QTest::currentTestFunction())
                             .arg(++taken, 3, 10, QChar('0')));
    }
}

} // namespace herdlock::test
