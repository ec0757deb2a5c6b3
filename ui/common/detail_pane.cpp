#include "ui/common/detail_pane.h"

#include <QAction>
#include <QScrollArea>

namespace herdlock::ui {

DetailPane::DetailPane(const QString& emptyTitle, const QString& emptyAdvice) {
    setProperty("look", "card");
    setMinimumWidth(330);

    QFrame* content = newFrame("clear");
    content->setLayout(m_body);
    m_body->setContentsMargins(20, 16, 20, 4);
    m_body->setSpacing(10);
    auto* scroller = new QScrollArea;
    scroller->setWidget(content);
    scroller->setWidgetResizable(true);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->viewport()->setAutoFillBackground(false);
    scroller->setFocusPolicy(Qt::NoFocus);

    auto* filled = new QWidget;
    auto* column = new QVBoxLayout(filled);
    column->setContentsMargins(0, 2, 0, 0);
    column->addWidget(scroller, 1);
    column->addLayout(m_footer);
    m_footer->setContentsMargins(20, 0, 20, 16);
    m_footer->setSpacing(8);

    m_stack->addWidget(new EmptyState(emptyTitle, emptyAdvice));
    m_stack->addWidget(filled);
}

QPushButton* DetailPane::buttonFor(QAction* action, const char* look) {
    QPushButton* button = newButton({}, qPrintable(action->objectName()), look);
    const auto mirror = [action, button] {
        button->setText(action->text());
        button->setEnabled(action->isEnabled());
        button->setHidden(!action->isVisible());
    };
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    connect(action, &QAction::changed, button, mirror);
    button->setText(action->text());
    button->setEnabled(action->isEnabled());
    return button;
}

} // namespace herdlock::ui
