#pragma once

#include "herdlock/guard/lock_name.h"
#include "herdlock/guard/policy.h"
#include "ops/process/process_group.h"
#include "ops/recipes/key_pattern.h"
#include "ops/values/encoding.h"

namespace herdlock::ops {

/// How a value is generated and stored. What is left unset falls to the recipe, then to Policy's defaults.
struct Settings {
    [[nodiscard]] Settings over(const Settings& fallback) const;
    [[nodiscard]] Policy policy(const LockName& lockName) const;
    /// Somebody has said what the application expects to read.
    [[nodiscard]] bool namesFormat() const { return encoding || flags; }

    std::optional<Millis> ttl{};
    std::optional<Millis> lease{};
    std::optional<Millis> refreshAt{};
    std::optional<Millis> timeout{};
    std::optional<double> jitterPercent{};
    std::optional<Encoding> encoding{};
    std::optional<std::uint32_t> flags{};
};

/// How a family of keys is rebuilt.
struct Recipe {
    [[nodiscard]] Millis refreshWindow() const;

    QString name{};
    KeyPattern pattern{};
    Arguments command{};
    Settings settings{};
    std::optional<Millis> expect{}; ///< How long a generation should take, for verdicts.
};

} // namespace herdlock::ops
