#pragma once

#include "ui/lab/canvas.h"

namespace herdlock::ui {

/// The least room in which one lane is legible.
inline constexpr QSize leastLaneSize(740, 122);

/// A card for each lane at `time`: the figures that `leads` names, the mechanism, and the load on the database.
void paintLanes(const Canvas& canvas, const QSizeF& size, const lab::Frame& frame, Millis time,
                const QStringList& leads);

} // namespace herdlock::ui
