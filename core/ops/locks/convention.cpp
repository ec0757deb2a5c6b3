#include "ops/locks/convention.h"

#include "ops/display.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace herdlock::ops {
namespace {

QString digestOf(const QString& text) {
    return QCryptographicHash::hash(text.toUtf8(), QCryptographicHash::Sha256).toHex().left(12);
}

/// Symfony and Redisson let the application name the lock, but their shapes are unmistakable.
std::optional<LockIdentity> recogniseCollection(const Head& head) {
    static const QRegularExpression redisson(R"(\A([0-9a-f-]{36}:\d+) = \d+\n\z)");
    // The scores are expiry times, which move with each renewal.
    static const QRegularExpression score(R"( = \S+\n)");
    QString members = QString::fromStdString(head.value.bytes);
    if (const auto match = redisson.match(members); head.facts.type == KeyType::Hash && match.hasMatch()) {
        // One thread has the same field each time it takes the lock, so the field is no instance.
        return LockIdentity{.convention = Convention::Redisson, .holder = match.captured(1)};
    }
    if (head.facts.type == KeyType::SortedSet && head.length == 2 && members.contains("__write__ = ")) {
        return LockIdentity{.convention = Convention::Symfony,
                            .instance = digestOf(members.remove(score).remove("__write__"))};
    }
    return std::nullopt;
}

} // namespace

QString nameOf(Convention convention) {
    constexpr std::array names{"herdlock", "classic", "symfony", "redisson", "unknown"};
    return names.at(static_cast<std::size_t>(convention));
}

QString titleOf(Convention convention) {
    const std::array<QString, 5> titles{"Herdlock", QObject::tr("Classic recipe"), "Symfony Lock", "Redisson",
                                        QObject::tr("Unknown")};
    return titles.at(static_cast<std::size_t>(convention));
}

std::optional<LockIdentity> recognise(const Head& head, std::optional<std::string> guards) {
    if (!head.whole) {
        return std::nullopt;
    }
    if (head.facts.type != KeyType::String) {
        return recogniseCollection(head);
    }
    const std::string& bytes = head.value.bytes;
    LockIdentity lock{.guards = std::move(guards), .token = LockToken::parse(bytes)};
    if (lock.token) {
        lock.convention = Convention::Herdlock;
        lock.holder = QString::fromStdString(lock.token->holder());
        lock.instance = shown(lock.token->id);
        return lock;
    }
    if (!lock.guards) {
        return std::nullopt;
    }
    static const QRegularExpression randomToken(R"(\A[0-9a-fA-F-]{32,64}\z)");
    const QString value = shown(bytes);
    lock.convention = bytes == "1" || bytes == "locked" ? Convention::Classic : Convention::Unknown;
    if (randomToken.match(value).hasMatch()) {
        lock.instance = digestOf(value);
    } else if (head.stamp.value_or(0) != 0) {
        lock.instance = digestOf(value).left(4) + "-" + QString::number(head.stamp.value_or(0));
    }
    return lock;
}

bool mayBeFreeNamedLock(const KeyFacts& facts) {
    return (facts.type == KeyType::Hash || facts.type == KeyType::SortedSet) &&
           facts.size.value_or(0) <= longestLockValue;
}

} // namespace herdlock::ops
