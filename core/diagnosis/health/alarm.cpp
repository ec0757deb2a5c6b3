#include "diagnosis/health/alarm.h"

namespace herdlock::ops {

std::vector<Finding> Alarm::newsAmong(const std::vector<Finding>& findings, Instant now) {
    std::vector<Finding> news;
    for (const Finding& finding : findings) {
        if (finding.severity != Finding::Severity::Critical) {
            continue;
        }
        bool isNew = false;
        for (const QString& subject : finding.subjects) {
            isNew |= m_lastCritical.insert_or_assign({finding.kind, finding.database, subject}, now).second;
        }
        if (isNew) {
            news.push_back(finding);
        }
    }
    std::erase_if(m_lastCritical, [&](const auto& entry) { return now - entry.second > 10min; });
    return news;
}

} // namespace herdlock::ops
