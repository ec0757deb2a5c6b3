#pragma once

#include "training/grading/grade.h"

#include <functional>
#include <stop_token>

namespace herdlock::ops::lab {

/// Plays the scenarios, each on a private server, and tells `onGrade` of each in their order. When it returns,
/// no process is left.
Result<void> gradeClient(const GradingSetup& setup, const std::function<void(const Grade&)>& onGrade,
                         const std::stop_token& stop);

Result<int> parseClients(const QString& text);

} // namespace herdlock::ops::lab
