#include "actions/regenerate/ttl_choice.h"

namespace herdlock::ops {

TtlChoice TtlChoice::of(const Settings& settings, const std::optional<KeyFacts>& cached,
                        const FamilySample* family) {
    if (settings.ttl) {
        return {Basis::Named, settings.ttl};
    }
    if (cached && !cached->ttl) {
        return {Basis::NoExpiry};
    }
    if (!cached && family != nullptr && family->ttl.neverExpires) {
        return {Basis::Family};
    }
    // A value that is due as soon as it is stored would be rebuilt without end.
    const bool isUsual = family != nullptr && family->ttl.length > settings.refreshAt.value_or(0ms);
    const Millis usual = isUsual ? family->ttl.length.value_or(0ms) : Policy().ttl;
    const Millis left = cached ? cached->ttl.value_or(0ms) : 0ms;
    const Basis ofUsual = isUsual ? Basis::Family : Basis::Default;
    return {left > usual ? Basis::TimeLeft : ofUsual, std::max(left, usual), left,
            settings.spreadsCliff && family != nullptr && family->ttl.isCliff};
}

Ttl TtlChoice::draw(const ResolvedPolicy& resolved, double chance) const {
    if (!ttl) {
        return std::nullopt;
    }
    ResolvedPolicy fitted = resolved;
    fitted.policy.ttl = *ttl;
    fitted.refreshAt =
        resolved.policy.refreshAt || basis == Basis::Named ? resolved.refreshAt : defaultRefreshAt(*ttl);
    const Millis shortest = fitted.valueTtl(1);
    if (shortest >= least) {
        return fitted.valueTtl(chance);
    }
    const Millis room = mayBeLengthened ? *ttl - shortest : *ttl - least;
    return least + std::chrono::floor<Millis>(room * (1 - chance));
}

QString TtlChoice::length() const {
    return ttl ? displayText(*ttl) : QObject::tr("no expiry");
}

QString TtlChoice::reason() const {
    switch (basis) {
    case Basis::Named:
        return QObject::tr("as set");
    case Basis::NoExpiry:
        return QObject::tr("as before");
    case Basis::TimeLeft:
        return QObject::tr("the time that was left");
    case Basis::Family:
        return QObject::tr("the usual TTL of similar keys");
    case Basis::Default:
        break;
    }
    return QObject::tr("the default, since no other TTL is set or seen");
}

QString TtlChoice::basisName() const {
    constexpr std::array names{"named", "no-expiry", "time-left", "family", "default"};
    return names.at(static_cast<std::size_t>(basis));
}

} // namespace herdlock::ops
