#pragma once

#include "base/files/toml_folder.h"
#include "base/text/masks.h"
#include "catalog/conventions/convention_file.h"

#include <mutex>
#include <set>

namespace herdlock::ops {

/// The conventions in force at one moment.
struct Conventions {
    /// A file that was left out.
    struct Broken {
        /// Whether it may have been meant for this lock, which is otherwise of `convention`.
        [[nodiscard]] bool mayCover(std::string_view lock, const Convention& convention) const;

        QString name;
        QString message;
        std::optional<KeyPattern> pattern; ///< If that much could be read.
    };

    /// Those that come with Herdlock.
    static const ConventionList& shipped();

    ConventionList all{}; ///< In the order in which they are tried: the operator's first.
    std::vector<Broken> broken{};
    Masks masks{};
};

/// The shipped conventions and the operator's, one file each. Thread-safe.
class ConventionBook {
public:
    /// Reads the files, because no name may be shown before its mask is known.
    explicit ConventionBook(const QString& directory, std::string urlPrefix = {});

    /// Reads the files again, for people edit them by hand.
    std::shared_ptr<const Conventions> reload();
    /// As of the last reload. Does no I/O.
    [[nodiscard]] std::shared_ptr<const Conventions> current() const;
    [[nodiscard]] const QString& directory() const { return m_folder.directory(); }

    /// Fails if the name or the family is taken, or the fields make no convention.
    Result<void> add(const QString& name, const TomlFields& fields);
    /// Sets these fields in one of the operator's, and leaves its others.
    Result<void> change(const QString& name, const TomlFields& fields);
    Result<void> remove(const QString& name);

private:
    Result<void> check(const QString& name, const TomlFields& fields);

    TomlFolder m_folder;
    std::string m_urlPrefix;
    std::set<std::string> m_maskPrefixes; ///< Never fewer, so that a slip in a file uncovers nothing.
    std::mutex m_reloading;               ///< So that an older reading never replaces a newer one.
    mutable std::mutex m_mutex;
    std::shared_ptr<const Conventions> m_current;
};

} // namespace herdlock::ops
