#include "ui/shell/drill_view.h"

#include "ui/lab/debrief_dialog.h"

namespace herdlock::ui {

DrillView::DrillView(std::shared_ptr<ops::lab::Drill> drill, ActivityList& activities, QSettings& settings,
                     QThreadPool& pool)
    : m_drill(std::move(drill)),
      m_reviewer(pool),
      // The session shares in the drill, so that its server outlasts a repair.
      m_workspace(new Workspace(
          std::make_shared<MonitorFeed>(std::shared_ptr<ops::Session>(m_drill, m_drill->session().get()), pool),
          activities, m_warmRuns, settings, pool)) {
    m_workspace->setPreselects(false);
    QPushButton* leave = newButton(tr("Leave the drill"), "leaveDrill");
    QFrame* header = newFrame("header");
    header->setMinimumHeight(52);
    auto* row = new QHBoxLayout(header);
    row->setContentsMargins(20, 6, 20, 6);
    row->setSpacing(12);
    row->addWidget(new Badge({tr("DRILL"), Tone::Accent, false}), 0, Qt::AlignVCenter);
    row->addWidget(new Label(m_drill->symptom(), "value"), 1);
    row->addWidget(m_done);
    row->addWidget(leave);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(header);
    column->addWidget(m_workspace, 1);

    m_done->setToolTip(tr("When you have repaired it, or have decided that nothing should be done"));
    connect(leave, &QPushButton::clicked, this, &DrillView::left);
    connect(m_done, &QPushButton::clicked, this, &DrillView::debrief);
}

DrillView::~DrillView() {
    // It refers to the warm runs, which as a member would go before any child does.
    delete m_workspace;
}

void DrillView::debrief() {
    m_reviewer.run([drill = m_drill, first = m_debrief](Job&) { return first ? *first : drill->review(); },
                   [this](const ops::lab::Debrief& review) {
                       m_debrief = review;
                       m_done->setText(tr("Debrief"));
                       auto* dialog = new DebriefDialog(review, this);
                       connect(dialog, &QDialog::accepted, this, &DrillView::anotherRequested);
                       dialog->open();
                   });
}

} // namespace herdlock::ui
