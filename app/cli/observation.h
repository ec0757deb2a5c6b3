#pragma once

#include "app/cli/verb.h"

namespace herdlock::cli {

/// How long locks are watched before they are judged.
struct Observation {
    void addTo(CLI::App& verb, Context& context);

    /// Calls `look` now and then until the time is up, or it returns false.
    void run(ops::Session& session, const std::function<bool()>& look) const;

    std::optional<Millis> duration;
    bool deep = false;
};

QJsonObject jsonOf(const ops::LockReport& lock);

} // namespace herdlock::cli
