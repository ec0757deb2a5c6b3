#include "ui/locks/lock_detail.h"

#include "ui/locks/verdict_look.h"
#include "ui/recipes/recipe_fact.h"

namespace herdlock::ui {

LockDetail::LockDetail(QAction* repair, QAction* release, bool readOnly)
    : DetailPane(tr("No lock selected"), tr("Pick one to see who holds it, and whether it is stuck.")),
      m_repair(buttonFor(repair)) {
    auto* badges = new QHBoxLayout;
    badges->addWidget(m_verdict);
    badges->addWidget(m_blocking);
    badges->addStretch();
    body().addWidget(m_name);
    body().addLayout(badges);
    body().addSpacing(4);
    for (QWidget* part :
         std::initializer_list<QWidget*>{new Label(tr("Why"), "section"), m_why, newFrame("rule"), m_facts,
                                         newFrame("rule"), m_timelineTitle, m_timeline}) {
        body().addWidget(part);
    }
    body().addStretch();
    if (readOnly) {
        footer().addWidget(new Label(tr("This connection is read-only."), "small"));
    }
    footer().addWidget(m_repair);
    footer().addWidget(buttonFor(release));
    m_why->setObjectName("why");
}

void LockDetail::display(const LockModel::Row* row) {
    setFilled(row != nullptr);
    if (row == nullptr) {
        return;
    }
    const ops::LockReport& lock = *row->lock;
    const ops::LockIdentity& identity = lock.identity();
    m_name->display(ops::shown(lock.name));
    m_verdict->setPill(row->gone ? Pill{tr("Gone")} : pillOf(lock.verdict()));
    m_blocking->setPill(row->gone ? Pill() : blockingPill(lock));
    m_why->displayParagraphs(row->gone ? QStringList(tr("This lock has been released, or has expired."))
                                       : lock.judgement.reasons);
    m_facts->setFacts({{.name = tr("Guards"),
                        .value = ops::shown(identity.guards.value_or("")),
                        .follow = [this] { emit guardedKeyRequested(); }},
                       {tr("Holder"), identity.holder.value_or("")},
                       {tr("Convention"), titleOf(identity.convention)},
                       {tr("Lock value"), identity.token ? QString() : ops::shown(lock.value.substr(0, 80))},
                       {tr("Node"), lock.node},
                       recipeFact(lock.recipe, std::bind_front(&LockDetail::recipeRequested, this))});
    m_timeline->setLock(lock);
    m_timelineTitle->display(tr("Last %1").arg(ops::shown(m_timeline->span())));
    // Only a lock that may be released without force invites the click.
    setLook(m_repair, lock.isProblem() && !needsForce(lock.verdict()) && !row->gone ? "primary" : "");
}

} // namespace herdlock::ui
