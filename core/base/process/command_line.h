#pragma once

#include "base/process/process_group.h"

namespace herdlock::ops {

/// Splits a typed line into arguments by the shell's rules for quotes. Nothing is expanded.
Result<Arguments> splitCommand(const QString& line);
/// A line that splitCommand() reads back.
QString joinCommand(const Arguments& arguments);

} // namespace herdlock::ops
