#pragma once

#include <QString>

namespace herdlock::ui {

/// Shows a notification, if the desktop has a service for them. Does not wait for it.
void notifyDesktop(const QString& title, const QString& text);

} // namespace herdlock::ui
