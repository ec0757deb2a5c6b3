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
    LockDetail(QAction* repair, QAction* release, bool readOnly);

    /// Null shows the hint.
    void display(const LockModel::Row* row);

signals:
    void guardedKeyRequested();
    void recipeRequested(const QString& name);

private:
    Label* m_name = Label::forName();
    Badge* m_verdict = new Badge;
    Badge* m_blocking = new Badge;
    Label* m_why = new Label;
    FactList* m_facts = new FactList;
    Label* m_timelineTitle = new Label({}, "section");
    Timeline* m_timeline = new Timeline;
    QPushButton* m_repair;
    QPushButton* m_release;
};

} // namespace herdlock::ui
