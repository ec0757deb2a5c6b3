#pragma once

#include "ops/recipes/recipe_book.h"

namespace herdlock::ops {

struct LockNaming {
    LockName usual{};
    std::optional<LockName> forced{}; ///< Wins over the recipes too.
};

/// How each key's lock is named: as its recipe says, or else as the connection does.
class LockNames {
public:
    LockNames(const LockNaming& naming, std::shared_ptr<const Recipes> recipes);

    [[nodiscard]] const Recipes& recipes() const { return *m_recipes; }
    /// For a key of this recipe, which may be null.
    [[nodiscard]] const LockName& under(const Recipe* recipe) const;
    [[nodiscard]] const LockName& of(std::string_view key) const { return under(m_recipes->find(key)); }
    /// Nothing if this is not the name of a lock.
    [[nodiscard]] std::optional<std::string> keyOf(std::string_view lock) const;
    /// Matches every lock's name, and perhaps more.
    [[nodiscard]] std::string glob() const;

private:
    LockName m_usual;
    std::shared_ptr<const Recipes> m_recipes;
    std::vector<const Recipe*> m_exceptions;
};

} // namespace herdlock::ops
