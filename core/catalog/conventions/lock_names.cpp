#include "catalog/conventions/lock_names.h"

namespace herdlock::ops {

namespace {

bool hasUsualName(const Convention& convention) {
    return convention.pattern && convention.pattern->text() == "lock:{key}";
}

} // namespace

LockNames::LockNames(const LockNaming& naming, std::shared_ptr<const Recipes> recipes,
                     std::shared_ptr<const Conventions> conventions)
    : m_usual(naming.forced.value_or(naming.usual)),
      m_forced(naming.forced.has_value()),
      m_expect(naming.expect),
      m_recipes(std::move(recipes)),
      m_conventions(std::move(conventions)) {
    for (const Recipe& recipe : m_recipes->all) {
        const auto convention = conventionNamed(m_conventions->all, recipe.convention);
        const auto own = recipe.lockName || !convention ? recipe.lockName : convention->lockName();
        if (!m_forced && own && own != m_usual) {
            m_exceptions.emplace_back(&recipe, *own);
        }
    }
}

QStringList LockNames::brokenFiles() const {
    QStringList messages;
    std::ranges::transform(m_conventions->broken, std::back_inserter(messages), &Conventions::Broken::message);
    std::ranges::transform(m_recipes->broken, std::back_inserter(messages), &Recipes::Broken::message);
    return messages;
}

const LockName& LockNames::under(const Recipe* recipe) const {
    const auto found = std::ranges::find_if(
        m_exceptions, [&](const auto& each) { return recipe != nullptr && each.first->name == recipe->name; });
    return found == m_exceptions.end() ? m_usual : found->second;
}

Result<Locking> LockNames::lockingUnder(const Recipe* recipe) const {
    Locking locking{under(recipe)};
    if (recipe == nullptr || recipe->convention.isEmpty()) {
        const auto& all = m_conventions->all;
        // Many libraries use the usual name, so that one tells nothing.
        const auto found = std::ranges::find_if(all, [&](const auto& each) {
            return locking.name != LockName() && !each->takesAnyValue() && each->lockName() == locking.name;
        });
        locking.convention = found == all.end() ? locking.convention : *found;
        return locking;
    }
    const auto named = conventionNamed(m_conventions->all, recipe->convention);
    if (!named) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("The recipe '%1' names the convention '%2', and there is none of that name.")
                           .arg(recipe->name, recipe->convention));
    }
    if (named->pattern && !named->lockName() && !recipe->lockName && !m_forced) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr(
                "The convention '%1' does not name a lock after the whole key, so the recipe '%2' needs a lock_key.")
                .arg(named->name, recipe->name));
    }
    locking.convention = named;
    return locking;
}

std::optional<std::string> LockNames::keyOf(std::string_view lock) const {
    for (const auto& [recipe, name] : m_exceptions) {
        if (auto key = name.keyOf(lock); key && recipe->pattern.match(*key)) {
            return key;
        }
    }
    return m_usual.keyOf(lock);
}

bool LockNames::isDeclared(std::string_view key) const {
    return m_usual != LockName() || m_recipes->find(key) != nullptr;
}

// A connection that names its locks otherwise has said that lock:{key} is not one of them.
bool LockNames::isSuperseded(const Convention& convention) const {
    return m_usual != LockName() && hasUsualName(convention) && !convention.isDeclaration;
}

std::optional<NameParts> LockNames::partsOf(const Convention& convention, std::string_view lock) const {
    auto parts = convention.partsOf(lock);
    return parts && isSuperseded(convention) ? std::nullopt : parts;
}

const Convention* LockNames::firstNaming(std::string_view name) const {
    const auto& all = m_conventions->all;
    const auto found =
        std::ranges::find_if(all, [&](const auto& each) { return partsOf(*each, name).has_value(); });
    return found == all.end() ? nullptr : found->get();
}

const Convention* LockNames::declaredData(std::string_view name) const {
    const Convention* first = firstNaming(name);
    return first != nullptr && first->isDataWhateverItHolds() ? first : nullptr;
}

LockNames::Role LockNames::roleOf(std::string_view name) const {
    if (const Convention* first = firstNaming(name)) {
        return first->isDataWhateverItHolds() ? Role::DeclaredData : Role::MayBeLock;
    }
    return keyOf(name) ? Role::MayBeLock : Role::Other;
}

std::vector<std::string> LockNames::locksOf(std::string_view key) const {
    std::vector locks{of(key).lockOf(key)};
    // The application's own prefix is not known, so each of the key's first parts is tried as one.
    constexpr int mostPrefixes = 3;
    std::size_t start = 0;
    for (int tried = 0; tried <= mostPrefixes && (tried == 0 || start != 0);
         ++tried, start = key.find(':', start) + 1) {
        for (const auto& convention : m_conventions->all) {
            const bool fits =
                start == 0 ? !isSuperseded(*convention)
                           : convention->prefix != Convention::Prefix::None && !hasUsualName(*convention);
            if (const auto rest = fits ? convention->lockOf(key.substr(start)) : std::nullopt) {
                if (std::string lock = std::string(key.substr(0, start)) + *rest;
                    std::ranges::count(locks, lock) == 0) {
                    locks.push_back(std::move(lock));
                }
            }
        }
    }
    return locks;
}

std::vector<std::string> LockNames::globs() const {
    std::vector globs{m_usual.glob()};
    std::ranges::transform(m_exceptions, std::back_inserter(globs),
                           [](const auto& each) { return each.second.glob(); });
    for (const auto& convention : m_conventions->all) {
        if (const auto glob = convention->glob(); glob && convention->kind != LockKind::Data) {
            globs.push_back(*glob);
        }
    }
    // A server matches each glob against every write, so fewer and wider ones cost it less.
    for (const std::string word : {"lock", "LOCK"}) {
        std::ranges::replace_if(
            globs, [&](const std::string& glob) { return glob.find(word) != std::string::npos; },
            "*" + word + "*");
    }
    std::ranges::sort(globs);
    globs.erase(std::ranges::unique(globs).begin(), globs.end());
    return globs;
}

} // namespace herdlock::ops
