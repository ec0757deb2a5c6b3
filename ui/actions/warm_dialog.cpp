#include "ui/actions/warm_dialog.h"

#include "actions/warming/warm_forecast.h"
#include "herdlock/store/either_stop.h"

namespace herdlock::ui {

WarmDialog::WarmDialog(std::shared_ptr<ops::Session> session, const std::shared_ptr<const ops::WarmPlan>& plan,
                       const ops::Pace& pace, QWidget* parent)
    : ActionDialog(std::move(session), tr("Warm"), ops::displayKeyCount(plan->toRebuild()).toStdString(),
                   parent),
      m_run(std::make_shared<ops::WarmRun>(plan, pace, this->session()->clock())) {
    constexpr qsizetype sourcesNamed = 5;
    QStringList sources = plan->accounts();
    if (sources.size() > sourcesNamed && !this->session()->profile().nameToConfirm()) {
        sources = sources.first(sourcesNamed) << tr("And %L1 more.").arg(sources.size() - sourcesNamed);
    }
    describe({{tr("From"), plan->from},
              {tr("Plan"), plan->summary() + " " +
                               (plan->all ? tr("Fresh keys are rebuilt too.") : tr("Fresh keys are skipped."))},
              {tr("Sources"), sources.join('\n')},
              {tr("TTL"), plan->ttls.join('\n')},
              {tr("To last for"), plan->lastFor ? ops::displayText(*plan->lastFor) : QString()},
              {tr("Warning"), plan->warnings.join('\n'), Tone::Bad},
              {tr("Time"), estimateText(*plan, pace)},
              {tr("Not checked"), this->session()->masks().in(plan->doubts.join('\n')), Tone::Warning},
              {tr("Overriding"), plan->overrides.text(), Tone::Warning},
              {tr("Load"), pace.text()}});
    describe(tr(
        "Each key is rebuilt under its lock, and its old value stays until the new one is ready. A key that someone else is rebuilding is skipped. The run backs off when the origin is overloaded, and stops if it keeps failing."));
    finishForm();
}

void WarmDialog::submit() {
    const auto outcome = std::make_shared<std::promise<ops::Outcome>>();
    const WarmTicket ticket{m_run, {}, outcome->get_future()};
    emit started(ticket);
    start({tr("Warming on %1:").arg(session()->profile().title()),
           [session = session(), ticket, outcome, approval = approval()](const std::stop_token& cancel) {
               outcome->set_value(applyWarm(*session, *ticket.run, approval,
                                            EitherStop(cancel, ticket.cancel.get_token()).token()));
               // The window may be on another connection by now.
               ops::Outcome told = ticket.outcome.get();
               told.message.prepend(session->profile().title() + ": ");
               return told;
           },
           [run = m_run] {
               const ops::WarmProgress progress = run->progress();
               return Operation::Progress{progress.pace(), progress.share()};
           }});
}

} // namespace herdlock::ui
