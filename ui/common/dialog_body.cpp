#include "ui/common/dialog_body.h"

#include "ui/common/form.h"

#include <QEvent>
#include <QScreen>
#include <QScrollBar>

namespace herdlock::ui {

DialogBody::DialogBody(QLayout* content, QDialog* dialog) : QScrollArea(dialog) {
    content->setContentsMargins({});
    fillScroller(*this, content);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    dialog->installEventFilter(this);
    const auto showFocus = [this, dialog] {
        if (QWidget* focused = dialog->focusWidget(); isAncestorOf(focused)) {
            ensureWidgetVisible(focused);
        }
    };
    // Queued, because the fields have not been laid out yet.
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, showFocus, Qt::QueuedConnection);
}

bool DialogBody::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::LayoutRequest || (event->type() == QEvent::Show && watched == window())) {
        fit();
    }
    return QScrollArea::eventFilter(watched, event);
}

void DialogBody::fit() {
    // The frame's size is not known before the dialog is shown.
    constexpr QMargins frame(0, 40, 0, 8);
    const QRect room = screen()->availableGeometry() - frame;
    QWidget* dialog = window();
    setMinimumWidth(widget()->minimumSizeHint().width());
    dialog->layout()->activate();
    const int wanted = std::max(widget()->heightForWidth(width()), widget()->minimumSizeHint().height());
    setFixedHeight(std::min(wanted, room.height() - (dialog->height() - height())));
    dialog->layout()->activate();
    if (const int below = dialog->geometry().bottom() - room.bottom(); below > 0) {
        dialog->move(dialog->x(), dialog->y() - below);
    }
}

} // namespace herdlock::ui
