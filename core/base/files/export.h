#pragma once

#include "base/text/display.h"

#include <QJsonArray>

#include <functional>
#include <stop_token>

namespace herdlock::ops {

/// Rows to be written to a file.
struct Export {
    QStringList columns{};
    QString keyColumn{}; ///< Its cells are keys as they are typed, and stay so.
    std::size_t rows = 0;
    std::function<QJsonArray(std::size_t row)> cells{};
};

/// As JSON Lines if the name ends in .jsonl, and otherwise as CSV that a spreadsheet reads as text, never as
/// formulas. Atomic: a failure or `stop` leaves an earlier file as it was.
Result<void> writeExport(const QString& path, const Export& table, const std::stop_token& stop);

} // namespace herdlock::ops
