#pragma once

#include "actions/audit/outcome.h"
#include "ui/common/colours.h"

namespace herdlock::ui {

/// "needs-force" as "Needs force".
inline QString inWords(QString name) {
    return name.replace('-', ' ').replace(0, 1, name.left(1).toUpper());
}

inline Tone toneOf(const ops::Outcome& outcome) {
    if (outcome.succeeded()) {
        return Tone::Good;
    }
    return outcome.refused() || outcome.partlyDone || outcome.kind == ops::Outcome::Kind::Cancelled
               ? Tone::Warning
               : Tone::Bad;
}

} // namespace herdlock::ui
