#pragma once

#include "ui/lab/canvas.h"

namespace herdlock::ui {

/// A card for each lane, with the figures and charts that an engineer would ask for.
void paintAllFigures(const Canvas& canvas, const QSizeF& size, const lab::Frame& frame);

/// What the card shows, in words.
QString describeLane(const lab::LaneFrame& lane);

} // namespace herdlock::ui
