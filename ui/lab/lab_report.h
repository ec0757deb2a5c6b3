#pragma once

#include "training/lab/lesson.h"

namespace herdlock::ui {

/// One HTML page that needs no other file: the lesson, the charts, the figures and the settings.
QByteArray labReportOf(const ops::lab::Frame& frame, const std::optional<ops::lab::Lesson>& lesson);

} // namespace herdlock::ui
