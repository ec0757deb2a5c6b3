#pragma once

#include "monitor/queries/family_sample.h"

namespace herdlock::ops {

/// How long a rebuilt value is kept, and why. Unless a TTL is named, no key loses any of the time that it has.
struct TtlChoice {
    enum class Basis { Named, NoExpiry, TimeLeft, Family, Default };

    /// `family` may be null. `cached` does not hide its TTL, unless one is named.
    static TtlChoice of(const Settings& settings, const std::optional<KeyFacts>& cached,
                        const FamilySample* family);

    /// With jitter, for a `chance` from 0 to 1.
    [[nodiscard]] Ttl draw(const ResolvedPolicy& resolved, double chance) const;
    /// "10 min", "no expiry"
    [[nodiscard]] QString length() const;
    /// "as is usual in the family"
    [[nodiscard]] QString reason() const;
    /// For the command line's JSON: "named", "no-expiry", "time-left", "family" or "default".
    [[nodiscard]] QString basisName() const;

    Basis basis = Basis::Default;
    Ttl ttl{};
    Millis least{};               ///< Jitter takes it no lower.
    bool mayBeLengthened = false; ///< The keys of a cliff can only be spread to later times.
};

/// Whether a key with this much `left` would not last for `lastFor`, and would lose no time by being rebuilt.
inline bool endsWithin(Ttl left, std::optional<Millis> lastFor, const Settings& settings) {
    return left && lastFor && *left < *lastFor && *left <= settings.ttl.value_or(*left);
}

} // namespace herdlock::ops
