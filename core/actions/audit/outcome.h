#pragma once

#include "base/text/display.h"

namespace herdlock::ops {

/// How an operator action ended, or why it never began.
struct Outcome {
    enum class Kind {
        Released,
        Restored,
        Regenerated,
        Invalidated,
        Warmed,
        Exported,
        Fresh, ///< So it was left as it is.
        // Refused: nothing is wrong with the request, but now is not the moment.
        Busy,
        Changed,
        Gone,
        Revived,
        NeedsForce,
        NotALock,
        NoSafeRelease,
        NotKept, ///< So the release cannot be undone.
        FormatMismatch,
        TtlUnknown, ///< So a new value could expire sooner than the cached one.
        ReadOnly,
        Unconfirmed,
        Fenced,
        // Failed.
        Cancelled,
        Stopped, ///< Not tried, because its origin kept failing.
        NoRecipe,
        Failed,
        Invalid,
        Unreachable,
    };

    static Outcome of(const Error& error);
    /// The inverse of name(), without a message.
    static std::optional<Outcome> named(const QString& name);

    [[nodiscard]] bool succeeded() const;
    [[nodiscard]] bool refused() const;
    /// For the audit log and the command line's JSON: "released", "needs-force" and so on.
    [[nodiscard]] QString name() const;

    Kind kind;
    /// The first line is audited. Later ones may quote a command's output, which can hold secrets.
    QString message;
    bool partlyDone = false;        ///< Of work on many keys that failed for some.
    std::optional<Error> cause{};   ///< If it is no more than that error.
    std::vector<qint64> undoable{}; ///< The audit ids of its releases that can be undone.
};

/// A plan, or the reason why there is none.
template <class Plan>
using Planned = tl::expected<Plan, Outcome>;

inline tl::unexpected<Outcome> refusal(Outcome::Kind kind, const QString& message) {
    return tl::unexpected(Outcome{kind, message});
}

} // namespace herdlock::ops
