#include "ui/common/detail_pane.h"

#include "ui/common/form.h"

namespace herdlock::ui {

DetailPane::DetailPane(const QString& emptyTitle, const QString& emptyAdvice)
    : m_empty(new EmptyState(emptyTitle, emptyAdvice)) {
    setProperty("look", "card");
    setMinimumWidth(330);

    m_body->setContentsMargins(20, 16, 20, 4);
    m_body->setSpacing(10);

    auto* filled = new QWidget;
    auto* column = new QVBoxLayout(filled);
    column->setContentsMargins(0, 2, 0, 0);
    column->addWidget(scrolling(m_body), 1);
    column->addLayout(m_footer);
    m_footer->setContentsMargins(20, 0, 20, 16);
    m_footer->setSpacing(8);
    m_footer->addWidget(m_obstacle);
    m_obstacle->hide();

    m_stack->addWidget(m_empty);
    m_stack->addWidget(filled);
}

void DetailPane::setObstacle(const QString& why) {
    m_obstacle->display(why);
    m_obstacle->setHidden(why.isEmpty());
}

} // namespace herdlock::ui
