#pragma once

#include "ui/lab/canvas.h"

namespace herdlock::ui {

/// A moment of one lane.
struct Moment {
    const lab::Frame& frame;
    const lab::LaneFrame& lane;
    Millis time;
};

/// The clients, the cache and the database, and the requests on their way between them. At the end of a run,
/// each client shows the worst that has happened to it.
void paintMechanism(const Canvas& canvas, const QRectF& area, const Moment& moment);

} // namespace herdlock::ui
