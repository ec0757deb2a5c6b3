#include "ui/locks/lock_detail.h"

#include "ui/actions/verdict_look.h"
#include "ui/recipes/recipe_fact.h"

namespace herdlock::ui {
namespace {

QString conventionText(const ops::LockIdentity& lock) {
    if (lock.convention == ops::Convention::unknown()) {
        return {};
    }
    return lock.isKnownByName && lock.kind != ops::LockKind::Possible
               ? lock.convention->title
               : LockDetail::tr("Looks like: %1").arg(lock.convention->title);
}

QString staleAfterText(const ops::LockIdentity& lock) {
    if (lock.token && lock.token->renews) {
        return {};
    }
    const auto limit = ops::limitOf(lock);
    if (!limit) {
        return LockDetail::tr("No time is declared");
    }
    return lock.declared ? LockDetail::tr("%1, as declared").arg(ops::displayText(*limit))
                         : ops::displayText(*limit);
}

} // namespace

LockDetail::LockDetail(QAction* repair, QAction* release, QAction* declare)
    : DetailPane({}, {}),
      m_repair(buttonFor(repair)),
      m_release(buttonFor(release)),
      m_declare(buttonFor(declare)) {
    auto* badges = new QHBoxLayout;
    badges->addWidget(m_verdict);
    badges->addWidget(m_blocking);
    badges->addStretch();
    body().addWidget(m_name);
    body().addLayout(badges);
    body().addSpacing(4);
    for (QWidget* part :
         std::initializer_list<QWidget*>{new Label(tr("Why"), "section"), m_why, newFrame("rule"), m_facts,
                                         m_timelineRule, m_timelineTitle, m_timeline}) {
        body().addWidget(part);
    }
    body().addStretch();
    auto* others = new QHBoxLayout;
    others->addWidget(m_release);
    others->addWidget(m_declare);
    footer().addWidget(m_repair);
    footer().addLayout(others);
    m_why->setObjectName("why");
}

void LockDetail::display(const LockModel::Row* row) {
    setFilled(row != nullptr);
    if (row == nullptr) {
        return;
    }
    const ops::LockReport& lock = *row->lock;
    m_verdict->setPill(row->gone ? Pill{tr("Gone")} : pillOf(lock));
    m_blocking->setPill(row->gone ? Pill() : blockingPill(lock));
    for (QWidget* part : std::initializer_list<QWidget*>{m_timelineRule, m_timelineTitle, m_timeline}) {
        part->setHidden(row->isFamily || lock.isOnlyPossible());
    }
    if (row->isFamily) {
        showFamily(lock);
    } else {
        showLock(lock, row->gone);
    }
    // Only a lock that may be released without force invites the click.
    const bool invites = lock.isProblem() && !needsForce(lock.verdict()) && !row->gone;
    const bool suitsRepair = lock.isRepairable() && !lock.identity().convention->hasOwnFormat;
    setLook(m_repair, invites && suitsRepair ? "primary" : "");
    setLook(m_release, invites && !suitsRepair ? "primary" : "");
    setLook(m_declare, lock.isOnlyPossible() ? "primary" : "");
}

void LockDetail::showFamily(const ops::LockReport& first) {
    const ops::LockFamily& family = *first.family;
    m_name->display(family.title);
    QStringList why{tr(
        "Only their names or the shape of their values suggest locks, so these keys may be the application's data. None is called stale until the family is declared.")};
    if (first.isProblem()) {
        why += tr("%1 has no expiry, and %2 is not cached, so it may be a stuck lock.")
                   .arg(first.title, first.identity().subject);
    }
    m_why->displayParagraphs(why);
    m_facts->setFacts(
        {{tr("Keys"), family.isEstimate ? tr("%1, from a sample").arg(family.countText()) : family.countText()},
         {.name = tr("Such as"), .value = first.title, .follow = [this] { emit sampleRequested(); }},
         {tr("Library"), conventionText(first.identity())}});
}

void LockDetail::showLock(const ops::LockReport& lock, bool gone) {
    const ops::LockIdentity& identity = lock.identity();
    m_name->display(lock.title);
    QStringList why =
        gone ? QStringList(tr("This key has gone, or is no longer listed as a lock.")) : lock.reasons();
    if (!gone && !lock.hasSafeRelease()) {
        why += tr("Herdlock cannot release it safely. %1").arg(identity.convention->insteadOfRelease);
    }
    m_why->displayParagraphs(why);
    const auto& takenAt = identity.takenAt;
    m_facts->setFacts(
        {{tr("Kind"), titleOf(identity.kind)},
         {.name = lock.isOnlyPossible() ? tr("May guard") : tr("Guards"),
          .value = lock.valueDatabase
                       ? tr("%1, in database %2").arg(identity.subject, QString::number(*lock.valueDatabase))
                       : identity.subject,
          .follow = identity.guards && !lock.valueDatabase ? [this] { emit guardedKeyRequested(); }
                                                           : std::function<void()>()},
         {gone ? tr("Was held by") : tr("Holder"), identity.holder.value_or("")},
         {tr("Waiters"),
          lock.evidence.waiters && !gone ? QString("%L1").arg(*lock.evidence.waiters) : QString()},
         {tr("Taken at"),
          takenAt ? tr("%1, by its holder's clock").arg(ops::displayTime(*takenAt, lock.evidence.now))
                  : QString()},
         {tr("Stale after"), staleAfterText(identity)},
         {tr("Declaration"), identity.listedUnder().isDeclaration ? identity.listedUnder().name : QString()},
         {tr("Library"), conventionText(identity)},
         {tr("Content"), identity.token
                             ? QString()
                             : ops::displayText(lock.head.value.bytes.substr(0, 80)).replace("\\x0a", " ")},
         {tr("Node"), lock.database == 0
                          ? lock.node
                          : tr("%1, database %2").arg(lock.node, QString::number(lock.database))},
         lock.isRepairable() ? recipeFact(identity.recipe, std::bind_front(&LockDetail::recipeRequested, this))
                             : Fact()});
    m_timeline->setLock(lock, gone);
    m_timelineTitle->display(
        (gone ? tr("The %1 before it went") : tr("Last %1")).arg(ops::displayText(m_timeline->span())));
}

} // namespace herdlock::ui
