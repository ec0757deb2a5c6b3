#pragma once

#include <QWidget>

namespace herdlock::ui {

/// Gives the focus to the next or previous control of `root`, in the order of its layouts. Qt's own order is
/// that of creation, and skips whatever lies between a page and its focus proxy.
bool moveFocusWithin(QWidget& root, bool forward);

} // namespace herdlock::ui
