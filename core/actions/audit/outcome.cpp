#include "actions/audit/outcome.h"

#include <array>

namespace herdlock::ops {
namespace {

using Kind = Outcome::Kind;

enum class Group { Succeeded, Refused, Failed };

struct OutcomeRow {
    Kind kind;
    const char* name;
    Group group;
};

constexpr auto outcomeRows = std::to_array<OutcomeRow>({
    {Kind::Released, "released", Group::Succeeded},
    {Kind::Restored, "restored", Group::Succeeded},
    {Kind::Regenerated, "regenerated", Group::Succeeded},
    {Kind::Invalidated, "invalidated", Group::Succeeded},
    {Kind::Warmed, "warmed", Group::Succeeded},
    {Kind::Exported, "exported", Group::Succeeded},
    {Kind::Fresh, "fresh", Group::Succeeded},
    {Kind::Busy, "busy", Group::Refused},
    {Kind::Changed, "changed", Group::Refused},
    {Kind::Gone, "gone", Group::Refused},
    {Kind::Revived, "revived", Group::Refused},
    {Kind::NeedsForce, "needs-force", Group::Refused},
    {Kind::NotALock, "not-a-lock", Group::Refused},
    {Kind::NoSafeRelease, "no-safe-release", Group::Refused},
    {Kind::NotKept, "not-kept", Group::Refused},
    {Kind::FormatMismatch, "format-mismatch", Group::Refused},
    {Kind::TtlUnknown, "ttl-unknown", Group::Refused},
    {Kind::ReadOnly, "read-only", Group::Refused},
    {Kind::Unconfirmed, "unconfirmed", Group::Refused},
    {Kind::Fenced, "fenced", Group::Refused},
    {Kind::Cancelled, "cancelled", Group::Failed},
    {Kind::Stopped, "stopped", Group::Failed},
    {Kind::NoRecipe, "no-recipe", Group::Failed},
    {Kind::Failed, "failed", Group::Failed},
    {Kind::Invalid, "invalid", Group::Failed},
    {Kind::Unreachable, "unreachable", Group::Failed},
});

const OutcomeRow& rowOf(Kind kind) {
    return outcomeRows.at(static_cast<std::size_t>(std::ranges::find(outcomeRows, kind, &OutcomeRow::kind) -
                                                   outcomeRows.begin()));
}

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
    return {.kind = kindOf(error.code), .message = displayText(error), .cause = error};
}

std::optional<Outcome> Outcome::named(const QString& name) {
    const auto* found =
        std::ranges::find_if(outcomeRows, [&](const OutcomeRow& row) { return name == row.name; });
    return found == outcomeRows.end() ? std::nullopt : std::optional(Outcome{found->kind, {}});
}

bool Outcome::succeeded() const {
    return rowOf(kind).group == Group::Succeeded;
}

bool Outcome::refused() const {
    return rowOf(kind).group == Group::Refused;
}

QString Outcome::name() const {
    return rowOf(kind).name;
}

} // namespace herdlock::ops
