#include "ui/common/text_tabs.h"

#include "ui/common/label.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace herdlock::ui {

/// Colours the lines of a difference.
class TextTabs::Painter : public QSyntaxHighlighter {
public:
    explicit Painter(const TextTabs& tabs) : QSyntaxHighlighter(tabs.m_view->document()), m_owner(tabs) {}

protected:
    void highlightBlock(const QString& line) override {
        if (m_owner.chosenStyle() == Tab::Style::Difference && (line.startsWith('+') || line.startsWith('-'))) {
            setFormat(0, static_cast<int>(line.size()),
                      Colours::of(m_owner.palette()).ink(line.startsWith('+') ? Tone::Good : Tone::Bad));
        }
    }

private:
    const TextTabs& m_owner;
};

TextTabs::TextTabs(const QString& heading, std::vector<Tab> tabs) : m_tabs(std::move(tabs)) {
    std::vector<Segments::Choice> choices;
    std::ranges::transform(m_tabs, std::back_inserter(choices),
                           [](const Tab& tab) { return Segments::Choice{tab.title, tab.name}; });
    m_buttons = new Segments(choices);
    auto* row = new QHBoxLayout;
    row->addWidget(new Label(heading, "section"), 1);
    row->addWidget(m_buttons);
    QFont font = fixedFont();
    font.setPointSizeF(font.pointSizeF() * 0.9);
    font.setStyleStrategy(QFont::PreferNoShaping);
    m_view->setFont(font);
    m_view->setObjectName("preview");
    m_view->setAccessibleName(heading);
    m_view->setReadOnly(true);
    m_view->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_stack->setMinimumHeight(110);
    m_stack->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_stack->addWidget(m_view);
    for (const Tab& tab : m_tabs) {
        if (tab.widget != nullptr) {
            m_stack->addWidget(tab.widget);
        }
    }

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(row);
    column->addWidget(m_stack, 1);
    connect(m_buttons, &Segments::changed, this, &TextTabs::showChosen);
    choose(0);
    (new Painter(*this))->setParent(this);
}

void TextTabs::setTexts(const QStringList& texts, const QString& hint) {
    m_texts = texts;
    m_view->setPlaceholderText(hint);
    showChosen();
}

void TextTabs::setWidgetTab(int tab, const QString& title, bool hasContent) {
    m_buttons->button(tab).setText(title);
    m_buttons->button(tab).setEnabled(hasContent);
    showChosen();
}

void TextTabs::choose(int tab) {
    m_buttons->choose(tab);
    showChosen();
}

void TextTabs::showChosen() {
    for (int tab = 0; tab < std::ssize(m_tabs); ++tab) {
        if (m_tabs[static_cast<std::size_t>(tab)].widget == nullptr) {
            m_buttons->button(tab).setEnabled(!m_texts.value(tab).isEmpty());
        }
    }
    QWidget* widget = m_tabs.at(static_cast<std::size_t>(m_buttons->chosen())).widget;
    const bool hasContent = m_buttons->button(m_buttons->chosen()).isEnabledTo(this);
    m_stack->setCurrentWidget(widget != nullptr && hasContent ? widget : m_view);
    // Setting the same text again would lose the place in it.
    const QString text = m_texts.value(m_buttons->chosen());
    if (std::exchange(m_shown, text) == text) {
        return;
    }
    // Emptied first, or the old text would be laid out again for the new way of wrapping.
    m_view->clear();
    m_view->setLineWrapMode(chosenStyle() == Tab::Style::Columns ? QPlainTextEdit::NoWrap
                                                                 : QPlainTextEdit::WidgetWidth);
    // Looking for the end of a word that never ends takes Qt quadratic time.
    static const QRegularExpression longWord(R"((?<!\S)\S{200})");
    m_view->setWordWrapMode(text.contains(longWord) ? QTextOption::WrapAnywhere
                                                    : QTextOption::WrapAtWordBoundaryOrAnywhere);
    m_view->setPlainText(text);
}

} // namespace herdlock::ui
