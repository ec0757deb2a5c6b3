#include "training/grading/scenario.h"

namespace herdlock::ops::lab {

QString nameOf(Scenario scenario) {
    switch (scenario) {
    case Scenario::Cold:
        return "cold";
    case Scenario::Expiry:
        return "expiry";
    case Scenario::SlowOrigin:
        return "slow-origin";
    case Scenario::KilledHolder:
        return "killed-holder";
    case Scenario::PausedHolder:
        return "paused-holder";
    case Scenario::OriginError:
        return "origin-error";
    case Scenario::CacheDown:
        break;
    }
    return "cache-down";
}

QString descriptionOf(Scenario scenario) {
    switch (scenario) {
    case Scenario::Cold:
        return QObject::tr(
            "All copies ask for a key that is not cached. One may call the origin, and all must print the value.");
    case Scenario::Expiry:
        return QObject::tr(
            "All copies ask for a key that has just expired. One must call the origin, and all must print a value.");
    case Scenario::SlowOrigin:
        return QObject::tr(
            "The origin takes 8 s, which is longer than a short lease. Still only one copy may call it.");
    case Scenario::KilledHolder:
        return QObject::tr(
            "The copy that calls the origin is killed. The others must get a value within 45 s.");
    case Scenario::PausedHolder:
        return QObject::tr(
            "The copy that calls the origin is frozen until another has stored a newer value. It must not overwrite that.");
    case Scenario::OriginError:
        return QObject::tr(
            "The origin answers with an error once. That must not be cached, and a later call must succeed within 10 s.");
    case Scenario::CacheDown:
        break;
    }
    return QObject::tr("The cache is down. Every copy must end within 45 s, with a value or an error.");
}

int lessonOn(Scenario scenario) {
    switch (scenario) {
    case Scenario::Cold:
    case Scenario::Expiry:
        return 2;
    case Scenario::SlowOrigin:
        return 6;
    case Scenario::KilledHolder:
        return 7;
    case Scenario::PausedHolder:
        return 9;
    case Scenario::OriginError:
        return 10;
    case Scenario::CacheDown:
        break;
    }
    return 11;
}

Result<std::vector<Scenario>> scenariosNamed(const QString& names) {
    std::vector<Scenario> scenarios;
    for (const QString& name : names.split(',')) {
        const auto* found = std::ranges::find(allScenarios, name.trimmed().toLower().replace('_', '-'),
                                              [](Scenario each) { return nameOf(each); });
        if (found == allScenarios.end()) {
            return failure(
                ErrorCode::InvalidArgument,
                QObject::tr(
                    "'%1' is not a scenario: use cold, expiry, slow-origin, killed-holder, paused-holder, origin-error or cache-down.")
                    .arg(displayText(name.toStdString())));
        }
        if (std::ranges::count(scenarios, *found) == 0) {
            scenarios.push_back(*found);
        }
    }
    return scenarios;
}

} // namespace herdlock::ops::lab
