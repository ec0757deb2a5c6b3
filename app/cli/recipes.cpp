#include "actions/regenerate/trial.h"
#include "app/cli/interruption.h"
#include "app/cli/verb.h"
#include "base/keychain/keychain.h"
#include "catalog/recipes/recipe_file.h"
#include "catalog/sources/secrets.h"

#include <QFileInfo>
#include <QJsonArray>

namespace herdlock::cli {
namespace {

QJsonObject objectOf(const ops::Recipe& recipe) {
    const ops::Settings& settings = recipe.settings;
    QJsonArray keep;
    std::ranges::transform(recipe.keep, std::back_inserter(keep), QString::fromStdString);
    return {{"name", recipe.name},
            {"pattern", QString::fromStdString(recipe.pattern.text())},
            {"source", kindOf(recipe.source)},
            {"place", placeOf(recipe.source)},
            {"trigger", recipe.isTrigger()},
            {"encoding",
             settings.encoding ? QJsonValue(ops::displayText(nameOf(*settings.encoding))) : QJsonValue()},
            {"ttl_ms", jsonOf(settings.policy({}).ttl)},
            {"caches", QJsonArray::fromStringList(recipe.caches)},
            {"keep", keep},
            {"every_ms", jsonOf(recipe.every)}};
}

struct RecipesVerb {
    ExitCode list() {
        const auto recipes = book.reload();
        if (recipes->all.empty() && recipes->broken.empty() && !context.json) {
            tell(QObject::tr("No recipe is saved. They are TOML files in %1.").arg(context.home.recipes()));
        }
        return print(*recipes);
    }

    [[nodiscard]] ExitCode check() const {
        ops::Recipes recipes;
        for (const std::string& file : files) {
            const QString path = QString::fromStdString(file);
            const QString title = QFileInfo(path).completeBaseName();
            auto recipe = ops::TomlReader::open(path).and_then(
                [&](ops::TomlReader fields) { return readRecipe(title, fields); });
            if (recipe) {
                recipes.all.push_back(std::move(*recipe));
            } else {
                recipes.broken.push_back({title, ops::displayText(recipe.error()), {}});
            }
        }
        return print(recipes);
    }

    /// The winner first.
    ExitCode match() {
        const auto cache =
            context.namesCache()
                ? context.namedProfile().map([](const ops::Profile& named) { return std::optional(named); })
                : std::optional<ops::Profile>();
        if (!cache) {
            return report(cache.error());
        }
        const auto recipes = ops::RecipeBook(context.home.recipes(), *cache).reload();
        ops::Recipes matching;
        std::ranges::copy_if(recipes->all, std::back_inserter(matching.all),
                             [this](const ops::Recipe& each) { return each.pattern.match(key).has_value(); });
        std::ranges::sort(matching.all, ops::winsOver);
        const auto winner = recipeOf(*recipes, key);
        std::ignore = print(matching);
        if (!winner || *winner == nullptr) {
            return report(winner ? noRecipe(*recipes) : winner.error());
        }
        if (matching.all.size() > 1) {
            tell(QObject::tr("The recipe '%1' is used.").arg((*winner)->name));
        }
        return ExitCode::Done;
    }

    ExitCode tryIt(ops::Session& session) const {
        const auto recipes = session.recipes().reload();
        const auto recipe = recipeOf(*recipes, key);
        const auto trial = recipe.and_then([&](const ops::Recipe* found) {
            return found == nullptr ? tl::unexpected(noRecipe(*recipes))
                                    : tryRecipe(session, *found, key, Interruption().token());
        });
        if (!trial) {
            return report(trial.error());
        }
        const ops::Preview& output = trial->output;
        if (context.json) {
            printJson({{"key", ops::displayText(key)},
                       {"recipe", (*recipe)->name},
                       {"took_ms", jsonOf(trial->took)},
                       {"length", static_cast<qint64>(trial->size)},
                       {"format", output.format},
                       {"preview", output.text},
                       {"comparison", trial->comparisonName()},
                       {"difference", QJsonArray::fromStringList(trial->difference)}});
        } else {
            printLine(output.as(output.best));
            if (!trial->difference.isEmpty()) {
                printLine("\n" + QObject::tr("--- cached\n+++ new\n") + trial->difference.join('\n'));
            }
        }
        if (const auto& warning = trial->warning) {
            warn(*warning);
        }
        tell(QObject::tr("'%1' gave %2 in %3. %4 Nothing was stored.")
                 .arg((*recipe)->name, ops::displaySize(trial->size), ops::displayText(trial->took),
                      trial->summary));
        return ExitCode::Done;
    }

    ExitCode remove() {
        if (const auto removed = book.remove(QString::fromStdString(name)); !removed) {
            return report(removed.error());
        }
        tell(QObject::tr("Removed the recipe '%1'.").arg(ops::displayText(name)));
        return ExitCode::Done;
    }

    [[nodiscard]] ExitCode storeSecret() const {
        const QString title = QString::fromStdString(name);
        Result<void> stored = ops::checkSecretName(title);
        if (!stored) {
            return report(stored.error());
        }
        const std::string secret =
            canAsk() ? askSecret(QObject::tr("Secret %1: ").arg(title)) : ask({}).toStdString();
        await([&](QObject* loop, const std::function<void()>& done) {
            const QString entry = ops::keychain::entryOfSecret(title);
            if (secret.empty()) {
                ops::keychain::forget(entry, loop, done);
            } else {
                ops::keychain::write(entry, secret, loop, [&, done](const Result<void>& written) {
                    stored = written;
                    done();
                });
            }
        });
        if (!stored) {
            return report(stored.error());
        }
        tell((secret.empty() ? QObject::tr("The keychain has no secret '%1' now.")
                             : QObject::tr("Stored. In a recipe, write {keychain:%1}."))
                 .arg(title));
        return ExitCode::Done;
    }

    [[nodiscard]] ops::Outcome noRecipe(const ops::Recipes& recipes) const {
        return {ops::Outcome::Kind::NoRecipe, recipes.whyNoneFor(key)};
    }

    [[nodiscard]] ExitCode print(const ops::Recipes& recipes) const {
        std::vector<QStringList> rows{{"NAME", "PATTERN", "SOURCE", "TTL", "KEEPS WARM", "CACHES"}};
        for (const ops::Recipe& recipe : recipes.all) {
            if (context.json) {
                printJson(objectOf(recipe));
            } else {
                rows.push_back({recipe.name, ops::displayText(recipe.pattern.text()), recipe.sourceTitle(),
                                recipe.settings.ttl ? ops::displayText(*recipe.settings.ttl) : "-",
                                recipe.keep.empty() ? "-" : recipe.rhythm(),
                                recipe.caches.isEmpty() ? QObject::tr("all") : recipe.caches.join(", ")});
            }
        }
        if (rows.size() > 1) {
            printTable(rows);
        }
        for (const ops::Recipes::Broken& file : recipes.broken) {
            report({ops::Outcome::Kind::Invalid, file.message});
        }
        return recipes.broken.empty() ? ExitCode::Done : ExitCode::Usage;
    }

    const Context& context;
    ops::RecipeBook book{context.home.recipes()};
    std::string key{};
    std::string name{};
    std::vector<std::string> files{};
};

} // namespace

Run defineRecipes(CLI::App& verb, Context& context) {
    auto self = std::make_shared<RecipesVerb>(context);
    verb.require_subcommand(0, 1);
    const auto add = [&](const char* name, const char* summary) { return verb.add_subcommand(name, summary); };
    add("list", "List them, and say what is wrong with any (the default)");
    add("check", "Check these recipe files, in any folder")->add_option("FILE", self->files)->required();
    addKey(*add("match", "List the recipes that match a key, starting with the one that is used"), "KEY",
           self->key, "");
    addKey(*add("try", "Run a key's recipe and compare with the cache, storing nothing"), "KEY", self->key, "");
    add("remove", "Delete a recipe's file")->add_option("NAME", self->name)->required();
    add("secret", "Store what is typed or piped as {keychain:NAME}; an empty line removes it")
        ->add_option("NAME", self->name)
        ->required();
    return [self, &verb] {
        const std::map<std::string, Run> runs{
            {"check", [&] { return self->check(); }},
            {"match", [&] { return self->match(); }},
            {"try",
             [&] {
                 return self->context.withSession([&](ops::Session& session) { return self->tryIt(session); });
             }},
            {"remove", [&] { return self->remove(); }},
            {"secret", [&] { return self->storeSecret(); }}};
        const auto chosen =
            std::ranges::find_if(runs, [&](const auto& run) { return verb.got_subcommand(run.first); });
        return chosen == runs.end() ? self->list() : chosen->second();
    };
}

} // namespace herdlock::cli
