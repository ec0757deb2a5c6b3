#pragma once

#include "ops/files/toml_file.h"
#include "ops/recipes/recipe.h"

#include <mutex>

namespace herdlock::ops {

/// The saved recipes at one moment.
struct Recipes {
    struct Broken {
        QString message;
        std::optional<KeyPattern> pattern; ///< If that much could be read.
    };

    /// The most specific one, and of equals the first by name. Null if none matches.
    [[nodiscard]] const Recipe* find(std::string_view key) const;
    /// What is wrong with a file that may have been meant for this key, rather than the recipe found.
    [[nodiscard]] std::optional<QString> doubtAbout(std::string_view key) const;

    std::vector<Recipe> all;
    std::vector<Broken> broken;
};

/// Saved recipes, one file each. Thread-safe.
class RecipeBook {
public:
    explicit RecipeBook(const QString& directory) : m_folder(directory) {}

    /// Reads the files again, for people edit them by hand.
    std::shared_ptr<const Recipes> reload();
    /// As of the last reload. Does no I/O.
    [[nodiscard]] std::shared_ptr<const Recipes> current() const;
    /// Fails if the name or the pattern is taken.
    [[nodiscard]] Result<void> checkNew(const Recipe& recipe) const;
    Result<void> add(const Recipe& recipe);

private:
    TomlFolder m_folder;
    mutable std::mutex m_mutex;
    std::shared_ptr<const Recipes> m_current = std::make_shared<Recipes>();
};

} // namespace herdlock::ops
