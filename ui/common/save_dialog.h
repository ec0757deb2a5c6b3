#pragma once

#include <QWidget>

#include <functional>

namespace herdlock::ui {

/// Asks without blocking where to save a file, which is offered as `fileName` and keeps its suffix.
void askWhereToSave(QWidget* parent, const QString& fileName, std::function<void(const QString& path)> save);

} // namespace herdlock::ui
