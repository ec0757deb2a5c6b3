#include "actions/audit/outcome.h"

#include <array>

namespace herdlock::ops {
namespace {

constexpr std::array outcomeNames{
    "released", "restored",        "regenerated", "invalidated", "warmed",      "exported",   "fresh",
    "busy",     "changed",         "gone",        "revived",     "needs-force", "not-a-lock", "no-safe-release",
    "not-kept", "format-mismatch", "ttl-unknown", "read-only",   "unconfirmed", "fenced",     "cancelled",
    "stopped",  "no-recipe",       "failed",      "invalid",     "unreachable"};
static_assert(outcomeNames.size() == static_cast<std::size_t>(Outcome::Kind::Unreachable) + 1);

Outcome::Kind kindOf(ErrorCode code) {
    switch (code) {
    case ErrorCode::InvalidArgument:
        return Outcome::Kind::Invalid;
    case ErrorCode::Unreachable:
    case ErrorCode::LoginRefused:
    case ErrorCode::CertificateRefused:
    case ErrorCode::SentinelRefused:
        return Outcome::Kind::Unreachable;
    case ErrorCode::ReadOnly:
        return Outcome::Kind::ReadOnly;
    case ErrorCode::WrongType:
        return Outcome::Kind::FormatMismatch;
    case ErrorCode::NotFound:
    case ErrorCode::WaitOver:
        return Outcome::Kind::Busy;
    case ErrorCode::Cancelled:
        return Outcome::Kind::Cancelled;
    default:
        return Outcome::Kind::Failed;
    }
}

} // namespace

Outcome Outcome::of(const Error& error) {
    return {.kind = kindOf(error.code), .message = shown(error), .cause = error};
}

std::optional<Outcome> Outcome::named(const QString& name) {
    const auto* found = std::ranges::find_if(outcomeNames, [&](const char* each) { return name == each; });
    return found == outcomeNames.end()
               ? std::nullopt
               : std::optional(Outcome{static_cast<Kind>(found - outcomeNames.begin()), {}});
}

QString Outcome::name() const {
    return outcomeNames.at(static_cast<std::size_t>(kind));
}

} // namespace herdlock::ops
