#include "ui/locks/lock_detail.h"

#include "ui/actions/verdict_look.h"
#include "ui/recipes/recipe_fact.h"

namespace herdlock::ui {

LockDetail::LockDetail(QAction* repair, QAction* release, bool readOnly)
    : DetailPane({}, {}), m_repair(buttonFor(repair)), m_release(buttonFor(release)) {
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
    footer().addWidget(m_release);
    m_why->setObjectName("why");
}

void LockDetail::display(const LockModel::Row* row) {
    setFilled(row != nullptr);
    if (row == nullptr) {
        return;
    }
    const ops::LockReport& lock = *row->lock;
    const ops::LockIdentity& identity = lock.identity();
    m_name->display(lock.title);
    m_verdict->setPill(row->gone ? Pill{tr("Gone")} : pillOf(lock.verdict()));
    m_blocking->setPill(row->gone ? Pill() : blockingPill(lock));
    m_why->displayParagraphs(row->gone ? QStringList(tr("This lock has been released, or has expired."))
                                       : lock.judgement.reasons);
    m_facts->setFacts(
        {{.name = tr("Guards"),
          .value = lock.valueDatabase
                       ? tr("%1, in database %2").arg(identity.subject, QString::number(*lock.valueDatabase))
                       : identity.subject,
          .follow = identity.guards && !lock.valueDatabase ? [this] { emit guardedKeyRequested(); }
                                                           : std::function<void()>()},
         {row->gone ? tr("Was held by") : tr("Holder"), identity.holder.value_or("")},
         {tr("Convention"), identity.convention->title},
         {tr("Lock value"),
          identity.token ? QString() : ops::shown(lock.value.substr(0, 80)).replace("\\x0a", " ")},
         {tr("Expected"),
          identity.token ? QString() : tr("done within %1").arg(ops::shown(lock.evidence.expected))},
         {tr("Node"), lock.node},
         lock.isRepairable() ? recipeFact(lock.recipe, std::bind_front(&LockDetail::recipeRequested, this))
                             : Fact()});
    m_timeline->setLock(lock, row->gone);
    m_timelineTitle->display(
        (row->gone ? tr("The %1 before it went") : tr("Last %1")).arg(ops::shown(m_timeline->span())));
    // Only a lock that may be released without force invites the click.
    const bool invites = lock.isProblem() && !needsForce(lock.verdict()) && !row->gone;
    const bool suitsRepair = lock.isRepairable() && !identity.convention->hasOwnFormat;
    setLook(m_repair, invites && suitsRepair ? "primary" : "");
    setLook(m_release, invites && !suitsRepair ? "primary" : "");
}

} // namespace herdlock::ui
