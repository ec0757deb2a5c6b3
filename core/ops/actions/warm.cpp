#include "ops/actions/warm.h"

namespace herdlock::ops {

Planned<std::shared_ptr<const WarmPlan>> planWarm(Session& session, WarmRequest request,
                                                  const std::stop_token& stop) {
    session.recipes().reload();
    return surveyKeys(session, std::move(request), stop).and_then([&](WarmPlan plan) {
        return prepare(plan, stop).map([&] { return std::make_shared<const WarmPlan>(std::move(plan)); });
    });
}

Outcome applyWarm(Session& session, WarmRun& run, const Approval& approval, const std::stop_token& cancel) {
    constexpr std::size_t keysNamed = 3;
    const WarmPlan& plan = *run.plan();
    QStringList first;
    for (const Target& target : std::span(plan.targets).first(std::min(plan.targets.size(), keysNamed))) {
        first += shown(target.key.substr(0, 200));
    }
    QStringList detail{QObject::tr("From %1, starting with %2.").arg(plan.from, first.join(", ")),
                       plan.summary()};
    detail += plan.all ? QStringList(QObject::tr("Fresh keys too.")) : QStringList();
    detail += plan.accounts();
    detail += run.pace().text();
    const std::string target =
        plan.targets.size() == 1 ? plan.targets.front().key : shownKeys(plan.targets.size()).toStdString();
    return auditedWrite(session, {"warm", target, detail.join(' ')}, approval,
                        [&] { return run.perform(session, cancel); });
}

Result<unsigned> parseConcurrency(const QString& text) {
    if (const unsigned number = text.toUInt(); number >= 1 && number <= Pace::mostAtOnce) {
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
