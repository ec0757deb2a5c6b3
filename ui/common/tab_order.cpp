#include "ui/common/tab_order.h"

#include <QLayout>
#include <QScrollArea>
#include <QSplitter>

namespace herdlock::ui {
namespace {

/// The widgets and layouts that lie directly in a widget or a layout.
QObjectList partsOf(QObject* whole) {
    QObjectList parts;
    if (const auto* splitter = qobject_cast<QSplitter*>(whole)) {
        for (int place = 0; place < splitter->count(); ++place) {
            parts += splitter->widget(place);
        }
        return parts;
    }
    const auto* widget = qobject_cast<QWidget*>(whole);
    const QLayout* layout = widget == nullptr ? qobject_cast<QLayout*>(whole) : widget->layout();
    if (layout == nullptr) {
        return widget == nullptr ? QObjectList() : widget->children();
    }
    for (int place = 0; place < layout->count(); ++place) {
        QLayoutItem* item = layout->itemAt(place);
        parts += item->widget() == nullptr ? static_cast<QObject*>(item->layout()) : item->widget();
    }
    return parts;
}

QWidgetList stopsIn(QWidget& root) {
    QWidgetList stops;
    for (QObjectList ahead = partsOf(&root); !ahead.isEmpty();) {
        QObject* part = ahead.takeFirst();
        auto* widget = qobject_cast<QWidget*>(part);
        if (widget != nullptr && (!widget->isVisible() || !widget->isEnabled() || widget->isWindow())) {
            continue;
        }
        if (widget != nullptr && (widget->focusPolicy() & Qt::TabFocus) != 0 &&
            widget->focusProxy() == nullptr) {
            stops += widget;
        }
        ahead = partsOf(part) + ahead;
    }
    return stops;
}

} // namespace

bool moveFocusWithin(QWidget& root, bool forward) {
    const QWidgetList stops = stopsIn(root);
    if (stops.isEmpty()) {
        return false;
    }
    const qsizetype at = stops.indexOf(root.window()->focusWidget());
    QWidget* next = forward ? stops.value(at + 1, stops.first()) : stops.value(at - 1, stops.last());
    next->setFocus(forward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    for (QWidget* around = next; around != nullptr; around = around->parentWidget()) {
        if (auto* scroller = qobject_cast<QScrollArea*>(around)) {
            scroller->ensureWidgetVisible(next);
        }
    }
    return true;
}

} // namespace herdlock::ui
