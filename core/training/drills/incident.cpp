#include "training/drills/incident.h"

namespace herdlock::ops::lab {

QString titleOf(IncidentKind kind) {
    switch (kind) {
    case IncidentKind::DeadHolder:
        return QObject::tr("A dead holder");
    case IncidentKind::SlowHolder:
        return QObject::tr("A slow but live holder");
    case IncidentKind::LockOut:
        return QObject::tr("A lock-out that looks like a lock");
    case IncidentKind::Stampede:
        return QObject::tr("An unprotected stampede");
    case IncidentKind::ExpiryCliff:
        return QObject::tr("An expiry cliff");
    case IncidentKind::FullCache:
        break;
    }
    return QObject::tr("A full cache");
}

void Incident::end() {
    // All are told before any is waited for.
    std::ranges::for_each(m_threads, &std::jthread::request_stop);
    m_threads.clear();
}

Result<void> Incident::addRecipe(const std::string& pattern, Millis ttl, std::chrono::seconds work,
                                 std::optional<Millis> expect) const {
    return KeyPattern::parse(pattern).and_then([&](const KeyPattern& parsed) {
        return m_site.trainee.recipes().add({.name = displayText(pattern).section(':', 0, 0),
                                             .pattern = parsed,
                                             .source = CommandSource{{"sh", "-c",
                                                                      "sleep " + std::to_string(work.count()) +
                                                                          "; printf " + rebuiltByTrainee}},
                                             .settings = {.ttl = ttl},
                                             .expect = expect});
    });
}

} // namespace herdlock::ops::lab
