#pragma once

#include "actions/regenerate/builder.h"

namespace herdlock::ops {

/// Where the application keeps one key and its lock. A database that is not given is the connection's.
struct LockSite {
    /// `seen` is a lock on the key that the operator has picked, and so shows how the application names it.
    static LockSite of(Session& session, const Builder& builder, const std::string& key,
                       const LockReport* seen);

    /// What Herdlock locks and writes there.
    [[nodiscard]] Planned<Subject> subjectOf(Session& session, const Builder& builder,
                                             const std::string& key) const;

    std::string lock{};
    std::optional<std::uint32_t> lockDatabase{};
    std::optional<std::uint32_t> valueDatabase{};
};

} // namespace herdlock::ops
