#include "monitor/reports/fleet_report.h"

#include <future>

namespace herdlock::ops {

QJsonObject CacheReport::json() const {
    QJsonObject object = health ? health->json() : QJsonObject{{"status", status()}, {"message", headline()}};
    object.insert("cache", name);
    return object;
}

int urgencyOf(std::optional<Finding::Severity> severity) {
    return static_cast<int>(severity.value_or(Finding::Severity::Notice));
}

std::vector<CacheReport> observeAll(const std::vector<NamedSession>& caches,
                                    const CacheMonitor::Observation& observation) {
    const auto observe = [&](const std::shared_ptr<Session>& session) {
        auto snapshot = CacheMonitor(*session).observe(observation);
        return HealthReport(std::move(snapshot), session->clock()->now());
    };
    std::vector<std::future<CacheReport>> running;
    running.reserve(caches.size());
    for (const NamedSession& cache : caches) {
        running.push_back(std::async(std::launch::async,
                                     [&] { return CacheReport{cache.first, cache.second.map(observe)}; }));
    }
    std::vector<CacheReport> reports;
    std::ranges::transform(running, std::back_inserter(reports), &std::future<CacheReport>::get);
    std::ranges::stable_sort(reports, {},
                             [](const CacheReport& report) { return urgencyOf(report.severity()); });
    return reports;
}

} // namespace herdlock::ops
