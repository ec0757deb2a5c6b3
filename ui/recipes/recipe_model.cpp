#include "ui/recipes/recipe_model.h"

namespace herdlock::ui {

RecipeModel::RecipeModel(QObject* parent)
    : LiveModel({{tr("Recipe"), 150},
                 {tr("Pattern")},
                 {tr("Source"), 136},
                 {tr("TTL"), 84, Qt::AlignRight},
                 {{}, 144}},
                parent) {}

void RecipeModel::setRecipes(const ops::Recipes& recipes, const QString& filter) {
    const std::string key = ops::parseKey(filter.trimmed());
    const ops::Recipe* winner = key.empty() ? nullptr : recipes.find(key);
    const auto isNamed = [&](const Row& row) {
        return (row.name + "\n" + row.pattern).contains(filter.trimmed(), Qt::CaseInsensitive);
    };
    std::vector<Row> rows;
    for (const ops::Recipes::Broken& file : recipes.broken) {
        const Row row{.name = file.name,
                      .pattern = file.pattern ? QString::fromStdString(file.pattern->text()) : QString(),
                      .fault = file.message,
                      .note = {tr("Broken"), Tone::Bad}};
        if (isNamed(row) || !file.pattern || file.pattern->match(key)) {
            rows.push_back(row);
        }
    }
    for (const ops::Recipe& recipe : recipes.all) {
        Row row{recipe.name, recipe, QString::fromStdString(recipe.pattern.text())};
        if (winner != nullptr && recipe.pattern.match(key)) {
            row.note = &recipe == winner ? Pill{tr("Used for this key"), Tone::Good} : Pill{tr("Not used")};
        } else if (!isNamed(row)) {
            continue;
        } else if (!recipe.keep.empty()) {
            row.note = {tr("Keeps warm"), Tone::Accent};
        }
        rows.push_back(std::move(row));
    }
    for (const ops::Recipe& recipe : recipes.elsewhere) {
        const Row row{.name = recipe.name,
                      .recipe = recipe,
                      .pattern = QString::fromStdString(recipe.pattern.text()),
                      .note = {tr("Other caches"), Tone::Muted}};
        if (isNamed(row) || recipe.pattern.match(key)) {
            rows.push_back(row);
        }
    }
    replaceRows(rows.size(), [&] { m_rows = std::move(rows); });
}

Cell RecipeModel::cellAt(int row, int column) const {
    const Row& shown = at(row);
    switch (column) {
    case NameField:
        return {shown.name};
    case PatternField:
        return {shown.pattern, Tone::Plain, Cell::Form::Name};
    case SourceField:
        return {shown.recipe ? shown.recipe->sourceTitle() : QString(), Tone::Muted};
    case TtlField:
        return {shown.recipe && shown.recipe->settings.ttl ? ops::displayTtl(shown.recipe->settings.ttl) : "–"};
    default:
        return {shown.note.text,
                shown.note.tone,
                shown.note.text.isEmpty() ? Cell::Form::Text : Cell::Form::Pill,
                {},
                shown.fault};
    }
}

} // namespace herdlock::ui
