#include "actions/warming/warm.h"

#include "actions/warming/plan_sampling.h"
#include "actions/warming/read_back.h"
#include "actions/warming/warm_forecast.h"

#include <sys/resource.h>

namespace herdlock::ops {

Planned<std::shared_ptr<const WarmPlan>> planWarm(Session& session, WarmRequest request,
                                                  const std::stop_token& stop) {
    session.recipes().reload();
    const SourceTrials trials = request.trials;
    return classifyKeys(session, std::move(request), stop).and_then([&](WarmPlan plan) {
        return prepare(plan, stop).and_then([&]() -> Planned<std::shared_ptr<const WarmPlan>> {
            applySamples(session, plan, sampleFamilies(session, plan, {}, stop), trials, stop);
            addForecast(session, plan, trials, stop);
            if (stop.stop_requested()) {
                return refusal(Outcome::Kind::Cancelled, QObject::tr("The plan was cancelled."));
            }
            return std::make_shared<const WarmPlan>(std::move(plan));
        });
    });
}

Outcome applyWarm(Session& session, WarmRun& run, const Approval& approval, const std::stop_token& cancel) {
    constexpr std::size_t keysNamed = 3;
    const WarmPlan& plan = *run.plan();
    QStringList first;
    for (const Target& target : std::span(plan.targets).first(std::min(plan.targets.size(), keysNamed))) {
        first += displayText(target.key.substr(0, 200));
    }
    QStringList detail{QObject::tr("From %1, starting with %2.").arg(plan.from, first.join(", ")),
                       plan.summary()};
    detail += plan.all ? QStringList(QObject::tr("Fresh keys too.")) : QStringList();
    if (plan.lastFor) {
        detail += QObject::tr("To last for %1.").arg(displayText(*plan.lastFor));
    }
    if (plan.overrides != Settings()) {
        detail += QObject::tr("Set for this run: %1.").arg(plan.overrides.text());
    }
    detail += plan.accounts();
    detail +=
        plan.ttls.isEmpty() ? QStringList() : QStringList(QObject::tr("TTL for %1").arg(plan.ttls.join(' ')));
    detail += run.pace().text();
    const std::string target = plan.targets.size() == 1 ? plan.targets.front().key
                                                        : displayKeyCount(plan.targets.size()).toStdString();
    return auditedWrite(session, {"warm", target, detail.join(' ')}, approval, [&](qint64) {
        Outcome outcome = run.perform(session, cancel);
        if (!cancel.stop_requested()) {
            const ReadBack back = ReadBack::of(session, plan, cancel);
            outcome.message += " " + back.text();
            if (outcome.succeeded() && back.fallsShort()) {
                outcome = {Outcome::Kind::Failed, outcome.message, true};
            }
        }
        return outcome;
    });
}

Result<unsigned> parseConcurrency(const QString& text) {
    // Qt's event loops abort the process when they run out of descriptors, which would leave locks behind.
    constexpr rlim_t filesForAKey = 7;
    constexpr rlim_t otherFiles = 128;
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    const unsigned number = text.toUInt();
    if (const rlim_t needed = otherFiles + filesForAKey * number;
        number <= Pace::mostAtOnce && needed > files.rlim_cur) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr(
                "%1 keys at once need more open files than this process may have. Raise that with: ulimit -n %2")
                .arg(number)
                .arg(needed));
    }
    if (number >= 1 && number <= Pace::mostAtOnce) {
        return number;
    }
    return failure(ErrorCode::InvalidArgument,
                   QObject::tr("The number of keys at once must be from 1 to %1.").arg(Pace::mostAtOnce));
}

Result<double> parseRate(const QString& text) {
    if (const double rate = text.toDouble(); rate >= 0.001 && rate <= 1e6) {
        return rate;
    }
    return failure(ErrorCode::InvalidArgument,
                   QObject::tr("The rate must be a number of keys a second, from 0.001 to 1000000."));
}

} // namespace herdlock::ops
