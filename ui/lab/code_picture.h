#pragma once

#include "ui/lab/canvas.h"

namespace herdlock::ui {

[[nodiscard]] QSize leastCodeSize(const lab::Setup& setup);

/// What each lane's clients do, side by side, with the lines that differ marked.
void paintCode(const Canvas& canvas, const QSizeF& size, const lab::Setup& setup);

} // namespace herdlock::ui
