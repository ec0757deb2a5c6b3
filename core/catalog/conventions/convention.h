#pragma once

#include "catalog/conventions/lock_kind.h"
#include "catalog/keys/key_pattern.h"
#include "herdlock/guard/lock_name.h"
#include "herdlock/store/inspector.h"
#include "herdlock/store/url.h"

#include <QRegularExpression>

namespace herdlock::ops {

/// A lock's name, taken apart by a convention's pattern.
struct NameParts {
    std::string prefix{}; ///< The application's own, before the whole name.
    Captures captures{};
};

/// No lock's value is longer. A key with more is data, whatever its name.
inline constexpr std::size_t longestLockValue = 1024;

/// How one library names, fills and releases its locks, or what an operator has declared of a family of keys.
struct Convention {
    /// What may stand before the pattern.
    enum class Prefix { None, EndingInColon, Any };
    /// Where a library keeps its locks apart from its values.
    struct Databases {
        bool operator==(const Databases&) const = default;

        std::uint32_t locks;
        std::uint32_t values;
    };

    /// For a key that only its name makes a lock.
    static const std::shared_ptr<const Convention>& unknown();

    /// It says what a family of keys is, and leaves it to another convention to explain their values.
    [[nodiscard]] bool takesAnyValue() const { return !value; }
    [[nodiscard]] bool isDataWhateverItHolds() const { return kind == LockKind::Data && takesAnyValue(); }
    /// Nothing if the name is not of this convention, or its names are free.
    [[nodiscard]] std::optional<NameParts> partsOf(std::string_view lock) const;
    /// Its groups, if the type and the value are this convention's.
    [[nodiscard]] std::optional<Placeholders> read(const Head& head, ServerKind server) const;
    /// Matches every name of its pattern.
    [[nodiscard]] std::optional<std::string> glob() const;
    [[nodiscard]] std::optional<std::string> keyOf(const NameParts& parts) const;
    /// The inverse of keyOf(), for an application without a prefix.
    [[nodiscard]] std::optional<std::string> lockOf(std::string_view key) const;
    /// For a connection whose prefix ends in the first `length` bytes of its names.
    [[nodiscard]] Convention withoutStart(std::size_t length) const;
    /// Its pattern as the library takes it, if that is the whole key with something around it.
    [[nodiscard]] std::optional<LockName> lockName() const;
    /// `urlPrefix` is the connection's, which a channel's name spells out.
    [[nodiscard]] std::optional<WakeUp> wakeUpOf(std::string_view lock, std::string_view urlPrefix) const;

    QString name{};
    QString title{};
    LockKind kind = LockKind::Possible;
    bool isDeclaration = false; ///< An operator has named its kind.
    std::optional<KeyPattern> pattern{};
    Prefix prefix = Prefix::None;
    std::optional<QRegularExpression> nameCheck{};
    KeyType type = KeyType::String;
    std::optional<QRegularExpression> value{};
    std::optional<QRegularExpression> memcachedValue{};
    std::optional<KeyPattern> guards{};
    std::string covers{}; ///< In words, where it guards no one key.
    std::string holder = "{holder}";
    std::optional<Millis> expect{};       ///< The operator's word on how long a live holder may keep it.
    std::optional<Millis> usual{};        ///< Only a rule of thumb, so it makes nothing stale.
    std::optional<Millis> ignoredAfter{}; ///< By the library itself, so it needs no expiry.
    bool neverDeleted = false;
    bool regenerates = true;
    bool hasOwnFormat = false; ///< The library cannot read a plain value.
    std::optional<Databases> databases{};
    std::optional<WakeUp> wakeUp{}; ///< Its name has placeholders.
    std::vector<std::string> mask{};
    QString caution{};
    QString insteadOfRelease{}; ///< If no release is safe, what to do in the application.
    bool enabled = true;
};

} // namespace herdlock::ops
