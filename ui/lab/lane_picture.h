#pragma once

#include "training/lab/frame.h"
#include "ui/common/colours.h"

#include <QPainter>

namespace herdlock::ui {

namespace lab = ops::lab;

/// The least room in which one lane is legible.
inline constexpr QSize leastLaneSize(700, 128);

/// A card for each lane, with its figures, its charts on axes that all share, and its clients.
void paintLanes(QPainter& painter, const QSizeF& size, const lab::Frame& frame, const Colours& colours);

/// What the card shows, in words.
QString describeLane(const lab::LaneFrame& lane);

} // namespace herdlock::ui
