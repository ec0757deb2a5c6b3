#pragma once

#include "base/files/toml_file.h"

#include <QWidget>

namespace herdlock::ui {

/// One field of a recipe's file, as a widget.
class RecipeField : public QObject {
    Q_OBJECT

public:
    enum class Kind {
        Line,
        Code, ///< A line in fixed width.
        Number,
        Text,    ///< Several lines.
        List,    ///< One item a line.
        Command, ///< A list, typed as for a shell.
        Choice,
    };
    /// What the file says, and what the operator reads. The first is the default, which the file leaves out.
    /// "true" is that value, not a text.
    using Choices = std::vector<std::pair<QString, QString>>;

    RecipeField(Kind kind, const QString& hint, const Choices& choices, QObject* parent);

    [[nodiscard]] QWidget* widget() const { return m_widget; }
    void setValue(const ops::TomlValue& value);
    /// Untouched, it is exactly the value that was set, even one that the widget cannot show.
    [[nodiscard]] Result<ops::TomlValue> value() const;
    void setWrong(bool wrong);

signals:
    void edited();

private:
    [[nodiscard]] QString text() const;

    Kind m_kind;
    QWidget* m_widget = nullptr;
    ops::TomlValue m_given;
    QString m_givenText;
};

} // namespace herdlock::ui
