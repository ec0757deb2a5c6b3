#pragma once

#include "ops/files/toml_file.h"
#include "ops/recipes/recipe.h"

#include <mutex>

namespace herdlock::ops {

/// The saved recipes at one moment.
struct Recipes {
    /// The most specific one, and of equals the first by name. Null if none matches.
    [[nodiscard]] const Recipe* find(std::string_view key) const;

    std::vector<Recipe> all;
    QStringList broken; ///< One message for each file that could not be read.
};

/// Saved recipes, one file each. Thread-safe.
class RecipeBook {
public:
    explicit RecipeBook(const QString& directory) : m_folder(directory) {}

    /// Reads the files again, for people edit them by hand.
    std::shared_ptr<const Recipes> reload();
    /// As of the last reload. Does no I/O.
    [[nodiscard]] std::shared_ptr<const Recipes> current() const;
    /// Fails if the name is taken.
    Result<void> add(const Recipe& recipe);

private:
    TomlFolder m_folder;
    mutable std::mutex m_mutex;
    std::shared_ptr<const Recipes> m_current = std::make_shared<Recipes>();
};

} // namespace herdlock::ops
