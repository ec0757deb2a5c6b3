#pragma once

#include "base/text/display.h"

#include <functional>

namespace herdlock::ops {

/// Adds to the file. False once the disk has failed.
using Append = std::function<bool(QByteArrayView)>;

/// Atomic: after a failure, of `write` or of the disk, and after a kill, an earlier file is as it was.
/// A new file is its owner's alone.
Result<void> saveFile(const QString& path, const std::function<Result<void>(const Append&)>& write);
Result<void> saveFile(const QString& path, const QByteArray& content);

} // namespace herdlock::ops
