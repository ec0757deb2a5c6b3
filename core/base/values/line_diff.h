#pragma once

#include <QStringList>

namespace herdlock::ops {

/// The lines that went, after "- ", and those that came, after "+ ", with two lines of context after "  ".
/// Empty if the texts are equal.
QStringList lineDiff(const QString& before, const QString& after);

} // namespace herdlock::ops
