#pragma once

#include "diagnosis/health/finding.h"
#include "ui/common/badge.h"

namespace herdlock::ui {

inline Pill pillOf(ops::Finding::Severity severity) {
    switch (severity) {
    case ops::Finding::Severity::Critical:
        return {QObject::tr("Critical"), Tone::Bad};
    case ops::Finding::Severity::Warning:
        return {QObject::tr("Warning"), Tone::Warning};
    case ops::Finding::Severity::Unknown:
        return {QObject::tr("Unknown"), Tone::Accent};
    case ops::Finding::Severity::Notice:
        break;
    }
    return {QObject::tr("Notice"), Tone::Muted};
}

} // namespace herdlock::ui
