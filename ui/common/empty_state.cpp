#include "ui/common/empty_state.h"

#include <QVBoxLayout>

namespace herdlock::ui {

EmptyState::EmptyState(const QString& title, const QString& advice) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(28, 0, 28, 0);
    column->addStretch();
    for (Label* label : {m_title, m_advice}) {
        label->setAlignment(Qt::AlignCenter);
        column->addWidget(label);
    }
    column->addStretch();
    explain(title, advice);
}

void EmptyState::explain(const QString& title, const QString& advice) {
    m_title->display(title);
    m_advice->display(advice);
}

} // namespace herdlock::ui
