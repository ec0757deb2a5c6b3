#pragma once

#include "catalog/recipes/recipe_book.h"
#include "ui/common/live_model.h"

namespace herdlock::ui {

class RecipeModel : public LiveModel {
    Q_OBJECT

public:
    enum Field { NameField, PatternField, SourceField, TtlField, NoteField };

    struct Row {
        QString name{};
        std::optional<ops::Recipe> recipe{}; ///< Nothing for a broken file.
        QString pattern{};
        QString fault{};
        Pill note{};
    };

    explicit RecipeModel(QObject* parent);

    /// `filter` is part of a name or pattern, or else a key: then the rows say which recipe wins it.
    void setRecipes(const ops::Recipes& recipes, const QString& filter);
    [[nodiscard]] const Row& at(int row) const { return m_rows.at(static_cast<std::size_t>(row)); }
    [[nodiscard]] std::string nameAt(int row) const override { return at(row).name.toStdString(); }

protected:
    [[nodiscard]] Cell cellAt(int row, int column) const override;

private:
    std::vector<Row> m_rows;
};

} // namespace herdlock::ui
