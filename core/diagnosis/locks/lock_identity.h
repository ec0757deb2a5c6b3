#pragma once

#include "catalog/conventions/lock_names.h"
#include "herdlock/guard/lock_token.h"

namespace herdlock::ops {

/// Where only a word in its name suggests a lock, a key with a longer value is taken for data.
inline constexpr std::size_t shortLockValue = 256;

/// The operator's word on how long a live holder may keep a lock.
struct DeclaredTime {
    enum class Source { Option, Recipe, Convention };

    Millis longest{};
    Source source = Source::Option;
    QString name{}; ///< Of the recipe or the convention.
};

/// What a lock's name and value tell by themselves, with what the operator has declared of such names.
struct LockIdentity {
    /// What stays the same for as long as the value does.
    enum class Value {
        Constant, ///< Nothing: every holder writes it.
        Holder,   ///< Its holder, who may take the lock again and again.
        Taking,
    };

    /// The declaration if there is one, or else the library's.
    [[nodiscard]] const Convention& listedUnder() const { return declaration ? *declaration : *convention; }

    /// Explains the value, and says how the lock is released.
    std::shared_ptr<const Convention> convention = Convention::unknown();
    /// One that takes any value. Null if there is none.
    std::shared_ptr<const Convention> declaration{};
    LockKind kind = LockKind::Possible;
    std::optional<DeclaredTime> declared{};
    Millis usual{}; ///< How long such a lock is held at most, as a rule. A declared time takes its place.
    std::optional<QString> brokenFile{}; ///< A recipe or convention that may be the one for it.

    std::optional<std::string> guards{};
    /// For people, and masked: the guarded key, or words such as "the whole cache users".
    QString subject{};
    std::optional<QString> recipe{}; ///< Of the guarded key.
    bool hasConnectionsName = false; ///< The connection or a recipe names locks so.
    bool isKnownByName = false;      ///< Its convention's pattern fits, and not only its shape.
    bool looksLikeData = false;

    std::optional<LockToken> token{};
    std::optional<QString> holder{};
    std::optional<WallTime> takenAt{}; ///< On the holder's clock.
    Value valueTells = Value::Constant;
    bool hasToken = false; ///< Or something like one, which no other holder would write.
    QString digest{};      ///< Of the token, or else of the value.
    /// Changes with every write. A Redis key without expiry has none.
    std::optional<QString> stamp{};
    /// For people and scripts, to name this taking of the lock.
    std::optional<QString> instance{};
};

/// Nothing if the key is no lock, or is declared to be data.
std::optional<LockIdentity> recognise(const LockNames& names, std::string_view name, const Head& head,
                                      ServerKind server, WallTime now);

/// Whether a key with a free name is small enough to be worth reading, to see if it is a lock.
bool mayBeFreeNamedLock(std::string_view name, const KeyFacts& facts);

} // namespace herdlock::ops
