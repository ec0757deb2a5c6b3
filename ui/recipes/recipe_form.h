#pragma once

#include "catalog/conventions/lock_names.h"
#include "ui/common/form.h"
#include "ui/recipes/recipe_field.h"

#include <QLineEdit>

namespace herdlock::ui {

/// A recipe's fields. They are checked by the code that reads its file, so the two never disagree.
class RecipeForm : public Form {
    Q_OBJECT

public:
    struct Mistake {
        QString message;
        QWidget* field; ///< May be null.
    };

    RecipeForm(const ops::Recipe& recipe, const ops::LockNames& names);

    [[nodiscard]] tl::expected<ops::Recipe, Mistake> read() const;
    [[nodiscard]] QString name() const { return m_name->text().trimmed(); }
    /// Known before the rest is complete.
    [[nodiscard]] std::optional<ops::KeyPattern> pattern() const;
    [[nodiscard]] QStringList caches() const;
    [[nodiscard]] bool isTrigger() const;
    /// Null takes the mark away.
    void mark(const QWidget* wrong);
    /// By its name in the file.
    void focusField(std::string_view name);

signals:
    void edited();

private:
    /// In the order of their box.
    enum SourceKind : unsigned { Command, Http, Sql, CommandTrigger, HttpTrigger };
    using Kinds = std::vector<SourceKind>;

    struct Entry {
        std::string name;
        QString label;
        RecipeField* field;
        Kinds onlyFor; ///< Empty for a field of every kind.
    };

    void add(const char* name, const QString& label, RecipeField::Kind kind, const QString& hint,
             const Kinds& onlyFor = {});
    void add(const char* name, const QString& label, const RecipeField::Choices& choices, const Kinds& onlyFor);
    void add(const Entry& entry);
    void addHeading(const QString& title);
    void addSourceFields();
    void addValueFields(const ops::LockNames& names);
    [[nodiscard]] bool applies(const Entry& entry) const;
    void showRelevantRows();

    QLineEdit* m_name = new QLineEdit;
    QComboBox* m_source = newChoiceBox();
    std::vector<Entry> m_entries;
};

} // namespace herdlock::ui
