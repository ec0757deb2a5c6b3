#pragma once

#include "base/files/toml_folder.h"
#include "catalog/recipes/recipe.h"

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

    /// The most specific one, then one that is limited to its caches, then the first by name. Null if none
    /// matches.
    [[nodiscard]] const Recipe* find(std::string_view key) const;
    [[nodiscard]] const Recipe* named(const QString& name) const;
    /// For a key without a recipe: what keeps one from it that nearly matches.
    [[nodiscard]] std::optional<QString> nearMiss(std::string_view key) const;
    /// That no recipe matches the key, and the near miss if there is one.
    [[nodiscard]] QString whyNoneFor(std::string_view key) const;
    /// What is wrong with a file that may have been meant for this key, rather than the recipe found.
    [[nodiscard]] std::optional<QString> doubtAbout(std::string_view key) const;
    /// A sentence for each other recipe that shares keys with this one, on which of the two wins.
    [[nodiscard]] QStringList rivalriesOf(const Recipe& recipe) const;
    bool operator==(const Recipes&) const = default;

    std::vector<Recipe> all;       ///< That may run on the book's cache.
    std::vector<Recipe> elsewhere; ///< Limited to other caches.
    std::vector<Broken> broken;
    QString cache; ///< As a recipe would name it.
};

/// For the keys that both match.
bool winsOver(const Recipe& one, const Recipe& other);

/// Saved recipes, one file each. Thread-safe.
class RecipeBook {
public:
    /// Without a `cache`, no recipe counts as one for elsewhere.
    explicit RecipeBook(const QString& directory, std::optional<Profile> cache = std::nullopt)
        : m_folder(directory), m_cache(std::move(cache)) {}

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
    [[nodiscard]] Result<void> checkPatternIsFree(const Recipe& recipe, const QString& savedName) const;

    TomlFolder m_folder;
    std::optional<Profile> m_cache;
    std::mutex m_reloading; ///< So that an older reading never replaces a newer one.
    mutable std::mutex m_mutex;
    std::shared_ptr<const Recipes> m_current = std::make_shared<Recipes>();
};

} // namespace herdlock::ops
