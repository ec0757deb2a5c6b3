#pragma once

#include "ui/common/segments.h"

#include <QPlainTextEdit>
#include <QStackedWidget>

namespace herdlock::ui {

/// One thing in several forms of fixed-width text, with a button for each form.
class TextTabs : public QWidget {
    Q_OBJECT

public:
    struct Tab {
        enum class Style { Wrapped, Columns, Difference };

        QString title;
        const char* name;
        Style style = Style::Wrapped;
        QWidget* widget = nullptr; ///< Shown in place of a text.
    };

    TextTabs(const QString& heading, std::vector<Tab> tabs);

    /// One for each tab. A tab without text cannot be chosen.
    void setTexts(const QStringList& texts, const QString& hint = {});
    void setWidgetTab(int tab, const QString& title, bool hasContent);
    void choose(int tab);

private:
    class Painter;

    void showChosen();
    [[nodiscard]] Tab::Style chosenStyle() const {
        return m_tabs.at(static_cast<std::size_t>(m_buttons->chosen())).style;
    }

    std::vector<Tab> m_tabs;
    QStringList m_texts;
    QString m_shown;
    Segments* m_buttons = nullptr;
    QStackedWidget* m_stack = new QStackedWidget;
    QPlainTextEdit* m_view = new QPlainTextEdit;
};

} // namespace herdlock::ui
