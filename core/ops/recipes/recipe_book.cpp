#include "ops/recipes/recipe_book.h"

#include "herdlock/guard/strategy.h"

#include <cmath>

namespace herdlock::ops {
namespace {

std::optional<std::uint32_t> readFlags(TomlReader& file) {
    const auto flags = file.number("flags");
    if (flags && (*flags < 0 || *flags > UINT32_MAX || std::trunc(*flags) != *flags)) {
        file.complain("flags", QObject::tr("flags must be a whole number from 0 to %1.").arg(UINT32_MAX));
        return std::nullopt;
    }
    return flags ? std::optional(static_cast<std::uint32_t>(*flags)) : std::nullopt;
}

Result<Recipe> readRecipe(const QString& name, KeyPattern pattern, TomlReader file) {
    file.require("pattern");
    file.require("command");
    Recipe recipe{.name = name,
                  .pattern = std::move(pattern),
                  .command = file.list("command").value_or(Arguments()),
                  .settings = {.ttl = file.duration("ttl"),
                               .lease = file.duration("lease"),
                               .refreshAt = file.duration("refresh_at"),
                               .timeout = file.duration("timeout"),
                               .jitterPercent = file.number("jitter"),
                               .encoding = file.parsed("encoding", encodingNamed),
                               .flags = readFlags(file)},
                  .expect = file.duration("expect")};
    if (const auto terms = Terms::from(recipe.settings.policy({}), {}); !terms) {
        file.complain("", shown(terms.error()));
    }
    return file.finish().map([&] { return recipe; });
}

Result<void> writeRecipe(const QString& path, const Recipe& recipe) {
    const auto duration = [](std::optional<Millis> value) {
        return value ? TomlValue(durationText(*value)) : TomlValue();
    };
    const Settings& settings = recipe.settings;
    return writeToml(
        path,
        {{"pattern", recipe.pattern.text()},
         {"command", recipe.command},
         {"ttl", duration(settings.ttl)},
         {"lease", duration(settings.lease)},
         {"refresh_at", duration(settings.refreshAt)},
         {"timeout", duration(settings.timeout)},
         {"expect", duration(recipe.expect)},
         {"jitter", settings.jitterPercent ? TomlValue(*settings.jitterPercent) : TomlValue()},
         {"encoding", settings.encoding ? TomlValue(std::string(nameOf(*settings.encoding))) : TomlValue()},
         {"flags", settings.flags ? TomlValue(std::int64_t{*settings.flags}) : TomlValue()}});
}

} // namespace

const Recipe* Recipes::find(std::string_view key) const {
    const Recipe* best = nullptr;
    for (const Recipe& recipe : all) {
        if ((best == nullptr || recipe.pattern.specificity() > best->pattern.specificity()) &&
            recipe.pattern.match(key)) {
            best = &recipe;
        }
    }
    return best;
}

std::optional<QString> Recipes::doubtAbout(std::string_view key) const {
    const Recipe* found = find(key);
    const std::size_t toBeat = found == nullptr ? 0 : found->pattern.specificity();
    const auto rival = std::ranges::find_if(broken, [&](const Broken& file) {
        return !file.pattern || (file.pattern->match(key) && file.pattern->specificity() >= toBeat);
    });
    return rival == broken.end() ? std::nullopt : std::optional(rival->message);
}

std::shared_ptr<const Recipes> RecipeBook::reload() {
    auto recipes = std::make_shared<Recipes>();
    for (const QString& name : m_folder.names()) {
        std::optional<KeyPattern> pattern;
        auto recipe = m_folder.pathOf(name).and_then(TomlReader::open).and_then([&](TomlReader file) {
            pattern = file.parsed("pattern", KeyPattern::parse);
            return readRecipe(name, pattern.value_or(KeyPattern()), std::move(file));
        });
        if (recipe) {
            recipes->all.push_back(std::move(*recipe));
        } else {
            recipes->broken.push_back({shown(recipe.error()), pattern});
        }
    }
    const std::scoped_lock lock(m_mutex);
    return m_current = std::move(recipes);
}

std::shared_ptr<const Recipes> RecipeBook::current() const {
    const std::scoped_lock lock(m_mutex);
    return m_current;
}

Result<void> RecipeBook::checkNew(const Recipe& recipe) const {
    const auto recipes = current();
    for (const Recipe& other : recipes->all) {
        if (other.name != recipe.name && other.pattern.text() == recipe.pattern.text()) {
            return failure(ErrorCode::InvalidArgument,
                           QObject::tr("The recipe '%1' already has this pattern.").arg(other.name));
        }
    }
    return m_folder.freePathOf(recipe.name).map([](const QString&) {});
}

Result<void> RecipeBook::add(const Recipe& recipe) {
    return checkNew(recipe)
        .and_then([&] { return m_folder.pathOf(recipe.name); })
        .and_then([&](const QString& path) { return writeRecipe(path, recipe); })
        .map([this] { reload(); });
}

} // namespace herdlock::ops
