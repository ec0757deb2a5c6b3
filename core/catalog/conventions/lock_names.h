#pragma once

#include "catalog/conventions/convention_book.h"
#include "catalog/recipes/recipe_book.h"

namespace herdlock::ops {

struct LockNaming {
    LockName usual{};
    std::optional<LockName> forced{}; ///< Wins over the recipes too.
    /// Declared for this run: known locks, and those of the connection's name, are held for no longer.
    std::optional<Millis> expect{};
};

/// How the application locks a key.
struct Locking {
    LockName name{};
    std::shared_ptr<const Convention> convention = Convention::unknown();
};

/// How locks are named: as a key's recipe says, or else as the connection does; and as other libraries do.
class LockNames {
public:
    LockNames(const LockNaming& naming, std::shared_ptr<const Recipes> recipes,
              std::shared_ptr<const Conventions> conventions);

    [[nodiscard]] const Recipes& recipes() const { return *m_recipes; }
    [[nodiscard]] const Conventions& conventions() const { return *m_conventions; }
    [[nodiscard]] std::optional<Millis> expect() const { return m_expect; }
    /// What is wrong with each recipe and convention that was left out.
    [[nodiscard]] QStringList brokenFiles() const;

    /// For a key of this recipe, which may be null.
    [[nodiscard]] const LockName& under(const Recipe* recipe) const;
    [[nodiscard]] const LockName& of(std::string_view key) const { return under(m_recipes->find(key)); }
    /// Fails if the recipe names a convention that there is not.
    [[nodiscard]] Result<Locking> lockingUnder(const Recipe* recipe) const;
    /// Nothing unless the connection or a recipe names locks so.
    [[nodiscard]] std::optional<std::string> keyOf(std::string_view lock) const;
    /// Whether somebody has said that this key's lock is named as keyOf() reads it.
    [[nodiscard]] bool isDeclared(std::string_view key) const;

    /// Nothing if the name is not of this convention here.
    [[nodiscard]] std::optional<NameParts> partsOf(const Convention& convention, std::string_view lock) const;
    /// The first whose pattern fits, whatever the value. Null if there is none.
    [[nodiscard]] const Convention* firstNaming(std::string_view name) const;
    /// The declaration by which this key is data, whatever its value. Null if there is none.
    [[nodiscard]] const Convention* declaredData(std::string_view name) const;
    enum class Role { MayBeLock, DeclaredData, Other };
    [[nodiscard]] Role roleOf(std::string_view name) const;
    /// Whether the connection, a recipe or a convention names locks so.
    [[nodiscard]] bool mayBeLock(std::string_view name) const { return roleOf(name) == Role::MayBeLock; }
    /// Every name that a lock on this key could have, its usual one first.
    [[nodiscard]] std::vector<std::string> locksOf(std::string_view key) const;
    /// Together they match every name that may be a lock's.
    [[nodiscard]] std::vector<std::string> globs() const;

private:
    [[nodiscard]] bool isSuperseded(const Convention& convention) const;

    LockName m_usual;
    bool m_forced;
    std::optional<Millis> m_expect;
    std::shared_ptr<const Recipes> m_recipes;
    std::shared_ptr<const Conventions> m_conventions;
    std::vector<std::pair<const Recipe*, LockName>> m_exceptions;
};

} // namespace herdlock::ops
