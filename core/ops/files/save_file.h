#pragma once

#include "ops/display.h"

#include <QIODevice>

#include <functional>

namespace herdlock::ops {

/// Atomic: after a failure, of `write` or of the disk, and after a kill, an earlier file is as it was.
Result<void> saveFile(const QString& path, const std::function<Result<void>(QIODevice&)>& write);
Result<void> saveFile(const QString& path, const QByteArray& content);

} // namespace herdlock::ops
