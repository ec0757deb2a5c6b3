#include "ui/recipes/recipe_field.h"

#include "base/process/command_line.h"
#include "ui/common/form.h"
#include "ui/common/theme.h"

#include <QLineEdit>
#include <QStyle>

namespace herdlock::ui {
namespace {

QString textOfValue(const ops::TomlValue& value, RecipeField::Kind kind) {
    if (const auto* items = std::get_if<std::vector<std::string>>(&value)) {
        QStringList lines;
        std::ranges::transform(*items, std::back_inserter(lines), QString::fromStdString);
        return kind == RecipeField::Kind::Command ? ops::joinCommand(*items) : lines.join('\n');
    }
    if (const auto* number = std::get_if<double>(&value)) {
        return QString::number(*number, 'g', 15);
    }
    if (value == ops::TomlValue(true)) {
        return "true";
    }
    const auto* text = std::get_if<std::string>(&value);
    return text == nullptr ? QString() : QString::fromStdString(*text);
}

bool isOneLine(RecipeField::Kind kind) {
    using enum RecipeField::Kind;
    return kind == Line || kind == Code || kind == Number;
}

} // namespace

RecipeField::RecipeField(Kind kind, const QString& hint, const Choices& choices, QObject* parent)
    : QObject(parent), m_kind(kind) {
    if (kind == Kind::Choice) {
        QComboBox* box = newChoiceBox();
        for (const auto& [name, title] : choices) {
            box->addItem(title, name);
        }
        connect(box, &QComboBox::currentIndexChanged, this, &RecipeField::edited);
        m_widget = box;
    } else if (isOneLine(kind)) {
        auto* line = new QLineEdit;
        line->setPlaceholderText(hint);
        if (kind == Kind::Code) {
            line->setFont(fixedFont());
        }
        connect(line, &QLineEdit::textChanged, this, &RecipeField::edited);
        m_widget = line;
    } else {
        QPlainTextEdit* box = newTextBox(kind == Kind::Text ? 4 : 2, hint);
        connect(box, &QPlainTextEdit::textChanged, this, &RecipeField::edited);
        m_widget = box;
    }
}

QString RecipeField::text() const {
    if (const auto* box = qobject_cast<QComboBox*>(m_widget)) {
        return box->currentData().toString();
    }
    return m_widget->property(isOneLine(m_kind) ? "text" : "plainText").toString();
}

void RecipeField::setValue(const ops::TomlValue& value) {
    const QString shown = textOfValue(value, m_kind);
    if (auto* box = qobject_cast<QComboBox*>(m_widget)) {
        box->setCurrentIndex(std::max(box->findData(shown), 0));
    } else if (auto* line = qobject_cast<QLineEdit*>(m_widget)) {
        line->setText(shown);
        line->setCursorPosition(0);
    } else {
        m_widget->setProperty("plainText", shown);
    }
    m_given = value;
    m_givenText = text();
}

Result<ops::TomlValue> RecipeField::value() const {
    const QString typed = text().trimmed();
    if (text() == m_givenText || typed.isEmpty()) {
        return text() == m_givenText ? m_given : ops::TomlValue();
    }
    if (m_kind == Kind::Command) {
        return ops::splitCommand(typed).map(
            [](ops::Arguments arguments) { return ops::TomlValue(std::move(arguments)); });
    }
    if (m_kind == Kind::List) {
        std::vector<std::string> items;
        for (const QString& line : typed.split('\n')) {
            if (!line.trimmed().isEmpty()) {
                items.push_back(line.trimmed().toStdString());
            }
        }
        return items;
    }
    if (m_kind == Kind::Number) {
        bool valid = false;
        const double number = QString(typed).remove('%').toDouble(&valid);
        return valid ? Result<ops::TomlValue>(number)
                     : ops::failure(ErrorCode::InvalidArgument, tr("'%1' is not a number.").arg(typed));
    }
    return m_kind == Kind::Choice && typed == "true" ? ops::TomlValue(true)
                                                     : ops::TomlValue(typed.toStdString());
}

void RecipeField::setWrong(bool wrong) {
    if (m_widget->property("wrong").toBool() != wrong) {
        m_widget->setProperty("wrong", wrong);
        m_widget->style()->polish(m_widget);
        m_widget->update();
    }
}

} // namespace herdlock::ui
