#include "ops/recipes/lock_names.h"

namespace herdlock::ops {

LockNames::LockNames(const LockNaming& naming, std::shared_ptr<const Recipes> recipes)
    : m_usual(naming.forced.value_or(naming.usual)), m_recipes(std::move(recipes)) {
    for (const Recipe& recipe : m_recipes->all) {
        if (!naming.forced && recipe.lockName.value_or(m_usual) != m_usual) {
            m_exceptions.push_back(&recipe);
        }
    }
}

const LockName& LockNames::under(const Recipe* recipe) const {
    const auto found = std::ranges::find_if(
        m_exceptions, [&](const Recipe* each) { return recipe != nullptr && each->name == recipe->name; });
    if (found == m_exceptions.end()) {
        return m_usual;
    }
    const auto& own = (*found)->lockName;
    return own ? *own : m_usual;
}

std::optional<std::string> LockNames::keyOf(std::string_view lock) const {
    for (const Recipe* recipe : m_exceptions) {
        if (auto key = under(recipe).keyOf(lock); key && recipe->pattern.match(*key)) {
            return key;
        }
    }
    return m_usual.keyOf(lock);
}

std::string LockNames::glob() const {
    return m_exceptions.empty() ? m_usual.glob() : "*";
}

} // namespace herdlock::ops
