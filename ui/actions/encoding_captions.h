#pragma once

#include <QObject>

#include <vector>

namespace herdlock::ui {

/// What a recipe's file says, and what the operator reads: first for none, then in the order of ops::Encoding.
inline std::vector<std::pair<QString, QString>> encodingCaptions() {
    return {{"", QObject::tr("Automatic: the same format as the cached values")},
            {"raw", QObject::tr("raw: the bytes as they come")},
            {"json", QObject::tr("json: checked to be JSON")},
            {"php", QObject::tr("php: JSON, stored as PHP serializes it")}};
}

} // namespace herdlock::ui
