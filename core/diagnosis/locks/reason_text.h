#pragma once

#include "diagnosis/locks/verdict.h"

namespace herdlock::ops {

/// For JSON: "no-expiry" and so on.
QString nameOf(Reason reason);
/// In a sentence or two, with the figures of the evidence from which it was drawn.
QString textOf(Reason reason, const Evidence& evidence);

/// Where a lock's limit comes from: "the recipe 'hot' allows 3 s".
QString limitText(const LockIdentity& lock);

} // namespace herdlock::ops
