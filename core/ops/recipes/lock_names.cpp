#include "ops/recipes/lock_names.h"

#include <locale>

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

// One sweep for all the names: each of its first bytes may be that of any of them, as in [lm][ou][ct]*.
std::string LockNames::glob() const {
    if (m_exceptions.empty()) {
        return m_usual.glob();
    }
    const auto startOf = [](const LockName& name) {
        return name.pattern().substr(0, name.pattern().find("{key}"));
    };
    std::vector starts{startOf(m_usual)};
    for (const Recipe* recipe : m_exceptions) {
        starts.push_back(startOf(under(recipe)) + recipe->pattern.start());
    }
    std::string glob;
    for (std::size_t at = 0; at < std::ranges::min(starts, {}, &std::string::size).size(); ++at) {
        std::string choices;
        std::ranges::transform(starts, std::back_inserter(choices),
                               [at](const std::string& start) { return start[at]; });
        const bool plain = std::ranges::all_of(
            choices, [](char byte) { return byte == '_' || std::isalnum(byte, std::locale::classic()); });
        glob += plain ? "[" + choices + "]" : "?";
    }
    return glob + "*";
}

} // namespace herdlock::ops
