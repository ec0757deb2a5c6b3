#include "ui/lab/drill_view.h"

namespace herdlock::ui {

DrillView::DrillView(std::shared_ptr<ops::lab::Drill> drill, ActivityList& activities, QThreadPool& pool)
    : m_drill(std::move(drill)),
      m_session(m_drill, m_drill->session().get()),
      m_monitor(m_session, pool),
      m_reviewer(pool),
      m_page(new LocksPage(m_session, m_monitor, activities, pool, this)) {
    QPushButton* leave = newButton(tr("Back to the lessons"), "leaveDrill");
    auto* top = new QHBoxLayout;
    top->setContentsMargins(20, 16, 20, 0);
    top->setSpacing(10);
    top->addWidget(m_briefing, 1);
    for (QPushButton* button : {m_giveUp, m_another, leave}) {
        top->addWidget(button);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(top);
    column->addWidget(m_page, 1);
    setFocusProxy(m_page);

    connect(leave, &QPushButton::clicked, this, &DrillView::left);
    connect(m_another, &QPushButton::clicked, this, &DrillView::anotherRequested);
    connect(m_giveUp, &QPushButton::clicked, this, [this] {
        m_givenUp = true;
        review();
    });
    connect(&activities, &ActivityList::finished, &m_monitor, &MonitorFeed::refresh);
    const auto explain = [&activities] {
        activities.notify(Tone::Muted, tr("The drill has only the Locks page. All that you need is on it."));
    };
    connect(m_page, &LocksPage::keyRequested, this, explain);
    connect(m_page, &LocksPage::recipeRequested, this, explain);
    m_ticker.callOnTimeout(this, &DrillView::review);
    m_ticker.start(500ms);
    showDebrief({});
}

DrillView::~DrillView() {
    // It refers to the monitor, which as a member would go before any child does.
    delete m_page;
}

void DrillView::review() {
    if (!m_reviewer.isBusy()) {
        m_reviewer.run([drill = m_drill](Job&) { return drill->review(); },
                       std::bind_front(&DrillView::showDebrief, this));
    }
}

void DrillView::showDebrief(const ops::lab::Debrief& debrief) {
    const bool over = debrief.repaired || m_givenUp;
    if (over) {
        m_briefing->say(debrief.repaired && debrief.harmed.isEmpty() ? Tone::Good : Tone::Warning,
                        debrief.text());
    } else {
        m_briefing->say(
            Tone::Bad,
            tr("You have been paged: a part of the shop hangs. One of these locks is to blame, and the others are healthy. Find it, and repair it.\nFailed requests so far: %L1")
                .arg(debrief.failedRequests));
    }
    m_giveUp->setHidden(over);
    m_another->setVisible(over);
}

} // namespace herdlock::ui
