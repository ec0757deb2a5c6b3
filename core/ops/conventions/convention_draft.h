#pragma once

#include "ops/session.h"

namespace herdlock::ops {

/// A first guess at the convention of one key, for the operator to correct.
struct ConventionDraft {
    static ConventionDraft of(std::string_view key, const Head& head, ServerKind server);

    [[nodiscard]] TomlFields fields() const;
    [[nodiscard]] Result<Convention> read() const;

    QString name{};
    std::string pattern{};
    std::string guards{};
    std::string like{};  ///< A shipped convention whose values look the same.
    std::string value{}; ///< Without one.
    std::string type{};
    std::string expect{};
};

/// What a convention would make of the keys that are cached now.
struct ConventionPreview {
    struct Match {
        std::string name;
        bool isLock; ///< Or else only its name fits.
        std::optional<std::string> guards;
    };

    /// Ends at 200 names, or when `stop` fires, with those found so far.
    static ConventionPreview of(const Session& session, const Convention& convention,
                                const std::stop_token& stop);

    std::vector<Match> matches{};
    bool whole = false;
    std::optional<Error> problem{};
};

} // namespace herdlock::ops
