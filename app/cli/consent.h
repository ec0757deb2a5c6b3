#pragma once

#include "app/cli/verb.h"

namespace herdlock::cli {

/// How the operator goes ahead with a write: by flags, or by answering on a terminal.
struct Consent {
    void addTo(CLI::App& verb);

    /// With a `question`, asks it unless --yes was given. On production, also names the `origins` that values
    /// will come from, and has the profile's name typed.
    [[nodiscard]] ops::Planned<ops::Approval> obtain(const ops::Profile& profile,
                                                     const std::optional<QString>& question,
                                                     const QStringList& origins = {}) const;

    bool yes = false;
    std::string reason;
    std::optional<std::string> confirm;
};

/// Reports the outcome of a write: as a message, and with --json also as an object that names the target.
ExitCode conclude(const Context& context, const QString& field, std::string_view target,
                  const ops::Outcome& outcome);

} // namespace herdlock::cli
