#pragma once

#include "base/files/toml_folder.h"
#include "catalog/profiles/profile.h"

namespace herdlock::ops {

/// Saved profiles, one file each. A broken file never hides the others, and is never overwritten.
class ProfileStore {
public:
    struct Listed {
        QString name;
        Result<Profile> profile;
    };

    explicit ProfileStore(const QString& directory) : m_folder(directory) {}

    [[nodiscard]] std::vector<Listed> list() const;
    [[nodiscard]] Result<Profile> load(const QString& name) const;
    /// The names and URLs of those that are marked as production, also from files that are otherwise broken.
    [[nodiscard]] std::vector<Profile> production() const;
    /// Fails if the name is taken.
    [[nodiscard]] Result<void> add(const Profile& profile) const;
    /// Changes only the fields that differ. Fails if the file no longer says what `before` does.
    [[nodiscard]] Result<void> replace(const Profile& before, const Profile& after) const;
    [[nodiscard]] Result<void> remove(const QString& name) const;

private:
    [[nodiscard]] Result<QString> existingPathOf(const QString& name) const;

    TomlFolder m_folder;
};

} // namespace herdlock::ops
