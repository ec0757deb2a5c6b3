#pragma once

#include "ui/common/fact_list.h"

#include <optional>

namespace herdlock::ui {

/// A key's recipe, as a link that calls `open` with its name.
inline Fact recipeFact(const std::optional<QString>& name, const std::function<void(const QString&)>& open) {
    return name ? Fact{QObject::tr("Recipe"), *name, Tone::Plain, std::bind_front(open, *name)}
                : Fact{QObject::tr("Recipe"), QObject::tr("none"), Tone::Muted};
}

} // namespace herdlock::ui
