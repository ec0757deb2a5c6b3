#include "catalog/recipes/recipe_book.h"

#include "catalog/recipes/recipe_file.h"
#include "herdlock/store/text.h"

namespace herdlock::ops {

bool winsOver(const Recipe& one, const Recipe& other) {
    const auto rankOf = [](const Recipe& recipe) {
        return std::pair(recipe.pattern.specificity(), !recipe.caches.isEmpty());
    };
    return rankOf(one) != rankOf(other) ? rankOf(one) > rankOf(other)
                                        : (one.name + ".toml").toLower() < (other.name + ".toml").toLower();
}

const Recipe* Recipes::find(std::string_view key) const {
    const Recipe* best = nullptr;
    for (const Recipe& recipe : all) {
        if (recipe.pattern.match(key) && (best == nullptr || winsOver(recipe, *best))) {
            best = &recipe;
        }
    }
    return best;
}

const Recipe* Recipes::named(const QString& name) const {
    const auto found = std::ranges::find(all, name, &Recipe::name);
    return found == all.end() ? nullptr : &*found;
}

std::optional<QString> Recipes::nearMiss(std::string_view key) const {
    for (const Recipe& recipe : elsewhere) {
        if (recipe.pattern.match(key)) {
            return QObject::tr("The recipe '%1' is only for %2. To use it here, add \"%3\" to its caches.")
                .arg(recipe.name, recipe.caches.join(", "), cache);
        }
    }
    for (const Recipe& recipe : all) {
        if (const auto why = recipe.pattern.nearMiss(key)) {
            return QObject::tr("In the recipe '%1', %2").arg(recipe.name, *why);
        }
    }
    return std::nullopt;
}

QString Recipes::whyNoneFor(std::string_view key) const {
    const auto why = nearMiss(key);
    return QObject::tr("No recipe matches %1.").arg(displayText(key)) + (why ? " " + *why : QString());
}

std::optional<QString> Recipes::doubtAbout(std::string_view key) const {
    const auto rival = std::ranges::find_if(broken, [&](const Broken& file) {
        const Recipe* found = find(key);
        return !file.pattern ||
               (file.pattern->match(key) &&
                (found == nullptr || file.pattern->specificity() >= found->pattern.specificity()));
    });
    return rival == broken.end() ? std::nullopt : std::optional(rival->message);
}

QStringList Recipes::rivalriesOf(const Recipe& recipe) const {
    QStringList sentences;
    for (const Recipe& other : all) {
        const bool isRival = other.name != recipe.name && recipe.sharesCacheWith(other);
        if (const auto key = isRival ? recipe.pattern.overlap(other.pattern) : std::nullopt) {
            const bool wins = winsOver(recipe, other);
            const QString ofEquals = recipe.caches.isEmpty() == other.caches.isEmpty()
                                         ? QObject::tr("as specific, and first by name")
                                         : QObject::tr("as specific, and limited to its caches");
            const QString why = recipe.pattern.specificity() == other.pattern.specificity()
                                    ? ofEquals
                                    : QObject::tr("more specific");
            sentences +=
                (wins ? QObject::tr("'%1' also matches keys such as %2. This recipe is used, because it is %3.")
                      : QObject::tr("'%1' is used for keys such as %2, because it is %3."))
                    .arg(other.name, displayText(*key), why);
        }
    }
    return sentences;
}

std::shared_ptr<const Recipes> RecipeBook::reload() {
    const std::scoped_lock reloading(m_reloading);
    auto recipes = std::make_shared<Recipes>();
    recipes->cache = m_cache ? m_cache->title() : QString();
    for (const QString& name : m_folder.names()) {
        const auto path = m_folder.pathOf(name);
        auto recipe = m_folder.open(name).and_then([&](TomlReader file) { return readRecipe(name, file); });
        if (recipe) {
            (!m_cache || recipe->isFor(*m_cache) ? recipes->all : recipes->elsewhere)
                .push_back(std::move(*recipe));
        } else {
            // With its pattern known, a broken file casts no doubt on other keys.
            const auto pattern = KeyPattern::parse(
                trimmed(TomlReader::salvage(path.value_or(""), "pattern").text("pattern").value_or("")));
            recipes->broken.push_back(
                {name, displayText(recipe.error()), pattern ? std::optional(*pattern) : std::nullopt});
        }
    }
    const std::scoped_lock lock(m_mutex);
    return m_current = std::move(recipes);
}

std::shared_ptr<const Recipes> RecipeBook::current() const {
    const std::scoped_lock lock(m_mutex);
    return m_current;
}

Result<void> RecipeBook::checkPatternIsFree(const Recipe& recipe, const QString& savedName) const {
    const auto recipes = current();
    for (const auto* saved : {&recipes->all, &recipes->elsewhere}) {
        for (const Recipe& other : *saved) {
            // One for some caches may stand beside one for all, and wins there.
            if (other.name != savedName && other.pattern == recipe.pattern &&
                other.caches.isEmpty() == recipe.caches.isEmpty() && recipe.sharesCacheWith(other)) {
                return failure(ErrorCode::InvalidArgument,
                               QObject::tr("The recipe '%1' already has this pattern.").arg(other.name));
            }
        }
    }
    return {};
}

Result<void> RecipeBook::checkNew(const Recipe& recipe) const {
    return checkPatternIsFree(recipe, recipe.name)
        .and_then([&] { return m_folder.freePathOf(recipe.name); })
        .map([](const QString&) {});
}

Result<void> RecipeBook::add(const Recipe& recipe) {
    return checkPatternIsFree(recipe, recipe.name)
        .and_then([&] { return m_folder.add({recipe.name, fieldsOf(recipe)}); })
        .map([this] { reload(); });
}

Result<void> RecipeBook::replace(const Recipe& before, const Recipe& after) {
    reload();
    const auto read = [&](TomlReader& file) {
        return readRecipe(before.name, file).map([](const Recipe& saved) { return fieldsOf(saved); });
    };
    const auto done =
        (after.pattern == before.pattern && after.caches == before.caches
             ? Result<void>()
             : checkPatternIsFree(after, before.name))
            .and_then([&] {
                return m_folder.replace({before.name, fieldsOf(before)}, {after.name, fieldsOf(after)}, read);
            });
    reload();
    return done;
}

Result<void> RecipeBook::remove(const QString& name) {
    return m_folder.remove(name).map([this] { reload(); });
}

} // namespace herdlock::ops
