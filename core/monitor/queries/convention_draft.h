#pragma once

#include "monitor/session/session.h"

namespace herdlock::ops {

/// A declaration as an operator types it. What is empty is left out of its file.
struct ConventionDraft {
    /// A first guess at the family of one key, for the operator to correct. If the key has a declaration that
    /// takes any value, it is that one. `lock` is null unless the key is listed as one.
    static ConventionDraft of(const LockNames& names, std::string_view key, const LockReport* lock);

    [[nodiscard]] TomlFields fields() const;
    [[nodiscard]] Result<Convention> read() const;

    QString name{};
    bool isSaved = false;
    std::optional<LockKind> kind{};
    std::string pattern{};
    std::string expect{};
    std::string guards{};
    std::string like{}; ///< A shipped convention whose values look the same.
    std::optional<std::string> value{};
    std::string type{}; ///< Of such values.
};

/// A name for a declaration, made of the words in its pattern.
QString freeNameFor(const QString& pattern, const ConventionList& taken);

/// A regular expression for values like this one, as narrow as one sample allows.
std::string shapeLike(std::string_view value);

/// What a convention would make of the keys that are cached now.
struct ConventionPreview {
    struct Match {
        std::string name;
        bool fits; ///< Or else only its name does.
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
