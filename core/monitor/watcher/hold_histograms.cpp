#include "monitor/watcher/hold_histograms.h"

namespace herdlock::ops {

void HoldHistograms::add(const FinishedLock& lock) {
    const bool hasOwn =
        !lock.pattern.isEmpty() && (m_byFamily.size() < mostFamilies || m_byFamily.contains(lock.pattern));
    Histogram& histogram = m_byFamily[hasOwn ? lock.pattern : "other"];
    for (std::size_t bound = 0; bound < bounds.size(); ++bound) {
        histogram.atMost.at(bound) += lock.held <= bounds.at(bound) ? 1 : 0;
    }
    ++histogram.count;
    histogram.sum += lock.held;
}

void HoldHistograms::addTo(Metrics& metrics) const {
    const auto metric = metrics.add("lock_hold_seconds",
                                    "For how long the locks that ended were seen to be held.", "histogram");
    for (const auto& [family, histogram] : m_byFamily) {
        for (std::size_t bound = 0; bound < bounds.size(); ++bound) {
            const QString seconds = QString::number(std::chrono::duration<double>(bounds.at(bound)).count());
            metric.set(histogram.atMost.at(bound), {{"family", family}, {"le", seconds}}, "_bucket");
        }
        metric.set(histogram.count, {{"family", family}, {"le", "+Inf"}}, "_bucket");
        metric.set(histogram.sum.count(), {{"family", family}}, "_sum");
        metric.set(histogram.count, {{"family", family}}, "_count");
    }
}

} // namespace herdlock::ops
