#include "ui/activity/activity_detail.h"

#include "diagnosis/health/stampede_findings.h"

namespace herdlock::ui {
namespace {

using Protection = ops::FamilyActivity::Protection;

QString countText(std::size_t count) {
    return QString("%L1").arg(count);
}

QString verdictOn(const ops::FamilyActivity& family) {
    switch (family.protection()) {
    case Protection::Locked:
        return ActivityDetail::tr("Most of the rebuilds that were seen held the key's lock.");
    case Protection::RefreshedEarly:
        return ActivityDetail::tr("Its keys were mostly written again while they were still there.");
    case Protection::Neither:
        return family.duplicateRebuilds > 0
                   ? ActivityDetail::tr(
                         "Its keys were rebuilt by several callers at once. Have the application lock them or refresh them early, or keep them warm with a recipe.")
                   : ActivityDetail::tr(
                         "Its keys were rebuilt only once they were missing, and no lock was seen. None was rebuilt twice, but a busy one would be.");
    case Protection::NotSeen:
        break;
    }
    return ActivityDetail::tr("No rebuild was seen, so it is not known how its keys are protected.");
}

} // namespace

Tone toneOf(Protection protection) {
    if (protection == Protection::NotSeen) {
        return Tone::Muted;
    }
    return protection == Protection::Neither ? Tone::Warning : Tone::Good;
}

ActivityDetail::ActivityDetail(QAction* keepWarm, QAction* showKey)
    : DetailPane(tr("Nothing selected"), tr("Select a row to see its recent traffic.")) {
    m_verdict->setObjectName("verdict");
    for (QWidget* part : std::initializer_list<QWidget*>{m_name, m_verdict, m_facts, m_heading, m_life}) {
        body().addWidget(part);
    }
    body().addStretch();
    footer().addWidget(buttonFor(keepWarm, "primary"));
    footer().addWidget(buttonFor(showKey));
}

void ActivityDetail::display(const ops::KeyActivity& key, const ops::Stampede* stampede, const Clock& clock) {
    setFilled(true);
    m_name->display(key.title);
    m_verdict->say(stampede != nullptr && stampede->isCritical() ? Tone::Bad : Tone::Warning,
                   stampede != nullptr ? ops::textOfStampede({*stampede, 0}).sentence : QString());
    m_facts->setFacts(
        {{tr("Writes"), countText(key.writes)},
         {tr("Misses"), key.misses ? countText(*key.misses) : tr("Not reported by Redis"),
          key.misses ? Tone::Plain : Tone::Muted},
         {tr("Duplicate rebuilds"), countText(key.duplicateRebuilds),
          key.duplicateRebuilds > 0 ? Tone::Bad : Tone::Plain},
         {tr("Was missing for"), key.rebuildTime ? ops::displayText(*key.rebuildTime) : QString()}});
    m_heading->show();
    m_life->show();
    m_life->display(key.marks, clock);
}

void ActivityDetail::display(const ops::FamilyActivity& family, const ops::ActivitySnapshot& activity) {
    setFilled(true);
    m_name->display(family.title);
    m_verdict->say(toneOf(family.protection()), verdictOn(family));
    m_facts->setFacts({{tr("Writes"), countText(family.writes)},
                       {tr("Misses"), activity.tellsMisses ? countText(family.misses) : QString()},
                       {tr("Rebuilt under a lock"), countText(family.locked)},
                       {tr("Refreshed early"), countText(family.early)},
                       {tr("Neither"), countText(family.unprotected)},
                       {tr("Duplicate rebuilds"), countText(family.duplicateRebuilds),
                        family.duplicateRebuilds > 0 ? Tone::Bad : Tone::Plain},
                       {tr("Heard for"), ops::displaySeconds(activity.heardFor)}});
    m_heading->hide();
    m_life->hide();
}

} // namespace herdlock::ui
