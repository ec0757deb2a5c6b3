#pragma once

#include "base/text/display.h"

namespace herdlock::ops {

/// What a key is, which decides what a wrong release would cost.
enum class LockKind {
    Rebuild,  ///< One extra rebuild of a cached value.
    Job,      ///< Two workers at once.
    Possible, ///< Perhaps the application's data: only its name or the shape of its value suggests a lock.
    Data,     ///< Declared to be no lock. Only a convention has this kind.
};

/// As files, options and JSON spell it.
QString nameOf(LockKind kind);
QString titleOf(LockKind kind);
/// How long such a lock is held at most, as a rule, where its convention does not say.
constexpr Millis usualTimeOf(LockKind kind) {
    return kind == LockKind::Rebuild ? Millis(20s) : 5min;
}
/// Of the kinds that can be declared.
Result<LockKind> declaredKindNamed(const std::string& text);

} // namespace herdlock::ops
