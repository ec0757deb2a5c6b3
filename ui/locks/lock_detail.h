#pragma once

#include "ui/common/badge.h"
#include "ui/common/detail_pane.h"
#include "ui/common/fact_list.h"
#include "ui/locks/lock_model.h"
#include "ui/locks/timeline.h"

namespace herdlock::ui {

/// One lock: its verdict and why, its facts, its timeline, and what can be done about it.
class LockDetail : public DetailPane {
    Q_OBJECT

public:
    LockDetail(QAction* repair, QAction* release, QAction* declare);

    /// Null shows the hint.
    void display(const LockModel::Row* row);

signals:
    void guardedKeyRequested();
    void sampleRequested();
    void recipeRequested(const QString& name);

private:
    void showFamily(const ops::LockReport& first);
    void showLock(const ops::LockReport& lock, bool gone);

    Label* m_name = Label::forName();
    Badge* m_verdict = new Badge;
    Badge* m_blocking = new Badge;
    Label* m_why = new Label;
    FactList* m_facts = new FactList;
    QFrame* m_timelineRule = newFrame("rule");
    Label* m_timelineTitle = new Label({}, "section");
    Timeline* m_timeline = new Timeline;
    QPushButton* m_repair;
    QPushButton* m_release;
    QPushButton* m_declare;
};

} // namespace herdlock::ui
