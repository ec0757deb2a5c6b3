#pragma once

#include "herdlock/store/value.h"

#include <QString>

#include <optional>

namespace herdlock::ops {

/// Names the format of a value that its reader will decode, judging by its flags and first bytes.
/// Plain bytes written over such a value would reach the application as garbage.
std::optional<QString> wrappedFormat(const Value& head);

} // namespace herdlock::ops
