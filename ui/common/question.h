#pragma once

#include <QWidget>

#include <functional>

namespace herdlock::ui {

/// Asks without blocking, and calls `proceed` if the button named `verb` is pressed. Cancel is the default.
void askQuestion(QWidget* parent, const QString& question, const QString& verb, std::function<void()> proceed);

} // namespace herdlock::ui
