#pragma once

#include "ops/files/toml_folder.h"
#include "ops/recipes/recipe.h"

#include <mutex>

namespace herdlock::ops {

/// The saved recipes at one moment.
struct Recipes {
    struct Broken {
        bool operator==(const Broken&) const = default;

        QString name;
        QString message;
        std::optional<KeyPattern> pattern; ///< If that much could be read.
    };

    /// The most specific one, and of equals the first by name. Null if none matches.
    [[nodiscard]] const Recipe* find(std::string_view key) const;
    [[nodiscard]] const Recipe* named(const QString& name) const;
    /// What is wrong with a file that may have been meant for this key, rather than the recipe found.
    [[nodiscard]] std::optional<QString> doubtAbout(std::string_view key) const;
    /// A sentence for each other recipe that shares keys with this one, on which of the two wins.
    [[nodiscard]] QStringList rivalriesOf(const Recipe& recipe) const;
    bool operator==(const Recipes&) const = default;

    std::vector<Recipe> all;
    std::vector<Broken> broken;
};

/// For the keys that both match.
bool winsOver(const Recipe& one, const Recipe& other);

/// Saved recipes, one file each. Thread-safe.
class RecipeBook {
public:
    explicit RecipeBook(const QString& directory) : m_folder(directory) {}

    /// Reads the files again, for people edit them by hand.
    std::shared_ptr<const Recipes> reload();
    /// As of the last reload. Does no I/O.
    [[nodiscard]] std::shared_ptr<const Recipes> current() const;
    [[nodiscard]] const QString& directory() const { return m_folder.directory(); }
    [[nodiscard]] Result<QString> pathOf(const QString& name) const { return m_folder.pathOf(name); }

    /// Fails if the name or the pattern is taken.
    [[nodiscard]] Result<void> checkNew(const Recipe& recipe) const;
    Result<void> add(const Recipe& recipe);
    /// Changes only the fields that differ. Fails if the file no longer says what `before` does.
    Result<void> replace(const Recipe& before, const Recipe& after);
    Result<void> remove(const QString& name);

private:
    [[nodiscard]] Result<void> checkPatternIsFree(const KeyPattern& pattern, const QString& owner) const;

    TomlFolder m_folder;
    std::mutex m_reloading; ///< So that an older reading never replaces a newer one.
    mutable std::mutex m_mutex;
    std::shared_ptr<const Recipes> m_current = std::make_shared<Recipes>();
};

} // namespace herdlock::ops
