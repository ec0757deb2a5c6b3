#pragma once

#include "training/lab/lesson.h"

namespace herdlock::ui {

/// One HTML page that needs no other file: the lesson, the charts, the figures and the settings. `lesson` may
/// be null.
QByteArray labReportOf(const ops::lab::Frame& frame, const ops::lab::Lesson* lesson);

} // namespace herdlock::ui
