#include "ops/conventions/lock_identity.h"

#include <QCryptographicHash>

namespace herdlock::ops {
namespace {

QString digestOf(std::string_view bytes) {
    return QCryptographicHash::hash(shown(bytes).toUtf8(), QCryptographicHash::Sha256).toHex().left(12);
}

struct Fit {
    std::shared_ptr<const Convention> convention = Convention::unknown();
    std::optional<NameParts> parts{};
    Blanks groups{};
};

/// A short word could be a holder's name as well as a token, and would then pass from one taking to the next.
bool isKnownByValue(const Convention& convention, const Head& head) {
    constexpr std::size_t shortestToken = 24;
    if (convention.pattern) {
        return convention.neverDeleted && convention.lockName() == LockName();
    }
    return head.facts.type != KeyType::String || head.value.bytes.size() >= shortestToken;
}

/// A convention whose name and value both fit comes first. Failing that, a name that is known to be a lock's
/// takes the first that fits by value, as does a collection, whose shapes are unmistakable.
std::optional<Fit> bestFit(const LockNames& names, std::string_view name, const Head& head, ServerKind server) {
    const bool isString = head.facts.type == KeyType::String;
    const bool isNamed = isString && names.keyOf(name);
    std::optional<Fit> byValue;
    for (const auto& convention : names.conventions().all) {
        auto parts = names.partsOf(*convention, name);
        const bool mayFit = parts || (!byValue && (isNamed || !isString) && isKnownByValue(*convention, head));
        if (auto groups = mayFit ? convention->read(head, server) : std::nullopt) {
            if (parts) {
                return Fit{convention, std::move(parts), std::move(*groups)};
            }
            byValue = {convention, std::nullopt, std::move(*groups)};
        }
    }
    return byValue || !isNamed ? byValue : Fit();
}

/// Herdlock's own token is a lock under any name, and guards what that name's library would.
Fit fitOfToken(const LockNames& names, std::string_view name) {
    Fit best;
    for (const auto& convention : names.conventions().all) {
        // The shortest prefix, or every name with "lock:" in it would be taken for a classic one.
        if (auto parts = names.partsOf(*convention, name);
            parts && convention->guards && (!best.parts || parts->prefix.size() < best.parts->prefix.size())) {
            best = {convention, std::move(parts)};
        }
    }
    return best;
}

std::optional<std::string> guardedKey(const LockNames& names, std::string_view name, const Fit& fit) {
    auto named = names.keyOf(name);
    if (!fit.parts || (named && names.isDeclared(*named))) {
        return named;
    }
    return fit.convention->keyOf(*fit.parts);
}

std::optional<std::string> tokenIn(const Head& head, const Fit& fit) {
    static const QRegularExpression randomToken(R"(\A[0-9a-fA-F-]{32,64}\z)");
    if (const auto token = fit.groups.find("token"); token != fit.groups.end()) {
        return token->second;
    }
    const bool looksRandom =
        fit.convention == Convention::unknown() && randomToken.match(shown(head.value.bytes)).hasMatch();
    return looksRandom ? std::optional(head.value.bytes) : std::nullopt;
}

std::optional<QString> stampOf(const Head& head) {
    const std::uint64_t stamp = head.facts.type == KeyType::String ? head.stamp.value_or(0) : 0;
    return stamp == 0 ? std::nullopt
                      : std::optional(digestOf(head.value.bytes).left(4) + "-" + QString::number(stamp));
}

} // namespace

std::optional<LockIdentity> recognise(const LockNames& names, std::string_view name, const Head& head,
                                      ServerKind server) {
    if (!head.whole) {
        return std::nullopt;
    }
    const auto token = head.facts.type == KeyType::String ? LockToken::parse(head.value.bytes) : std::nullopt;
    const auto fit = token ? fitOfToken(names, name) : bestFit(names, name, head, server);
    if (!fit) {
        return std::nullopt;
    }
    LockIdentity lock{.convention = fit->convention, .guards = guardedKey(names, name, *fit), .token = token};
    lock.subject = names.conventions().masks.shown(
        lock.guards.value_or(fit->parts ? fillIn(fit->convention->covers, fit->parts->captures) : ""));
    if (token) {
        // Its value is still where the application keeps it.
        Convention own = *conventionNamed(Conventions::shipped(), "herdlock");
        own.databases = fit->convention->databases;
        lock.convention = std::make_shared<const Convention>(std::move(own));
        lock.holder = QString::fromStdString(token->holder());
        lock.instance = shown(token->id);
        return lock;
    }
    if (checkBlanks(lock.convention->holder, fit->groups)) {
        lock.holder = shown(fillIn(lock.convention->holder, fit->groups));
    }
    const auto own = tokenIn(head, *fit);
    lock.instanceIsToken = own.has_value();
    lock.instance = own ? digestOf(*own) : stampOf(head);
    lock.mayBeData = fit->parts && !fit->parts->prefix.empty() && !fit->groups.contains("token") &&
                     lock.convention->lockName() == LockName() && !names.keyOf(name) &&
                     names.recipes().find(lock.guards.value_or("")) == nullptr;
    return lock;
}

bool mayBeFreeNamedLock(const KeyFacts& facts) {
    return (facts.type == KeyType::Hash || facts.type == KeyType::SortedSet) &&
           facts.size.value_or(0) <= longestLockValue;
}

} // namespace herdlock::ops
