#pragma once

#include "ui/common/empty_state.h"
#include "ui/common/label.h"

#include <QStackedLayout>
#include <QVBoxLayout>

namespace herdlock::ui {

/// The card beside a table: a body that scrolls above buttons that stay put, or a hint while nothing is picked.
class DetailPane : public QFrame {
    Q_OBJECT

public:
    DetailPane(const QString& emptyTitle, const QString& emptyAdvice);

    /// Changes what it says while nothing is picked.
    void explain(const QString& title, const QString& advice) { m_empty->explain(title, advice); }
    /// Says above the buttons why some of them are disabled. Empty says nothing.
    void setObstacle(const QString& why);

protected:
    QVBoxLayout& body() { return *m_body; }
    QVBoxLayout& footer() { return *m_footer; }
    void setFilled(bool filled) { m_stack->setCurrentIndex(filled ? 1 : 0); }

private:
    EmptyState* m_empty;
    Label* m_obstacle = new Label({}, "small");
    QStackedLayout* m_stack = new QStackedLayout(this);
    QVBoxLayout* m_body = new QVBoxLayout;
    QVBoxLayout* m_footer = new QVBoxLayout;
};

} // namespace herdlock::ui
