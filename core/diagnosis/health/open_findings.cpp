#include "diagnosis/health/open_findings.h"

namespace herdlock::ops {

std::vector<Finding> OpenFindings::update(std::vector<Finding> found, WallTime now) {
    for (Finding& finding : found) {
        const auto before = std::ranges::find(m_open, finding.id, &Finding::id);
        finding.since = before == m_open.end() ? now : before->since;
    }
    for (Finding& earlier : m_open) {
        // Another of its kind says more, such as a refusal after a warning of it.
        const bool isReplaced = std::ranges::any_of(found, [&](const Finding& each) {
            return each.kind == earlier.kind && each.subjects == earlier.subjects &&
                   each.severity != Finding::Severity::Notice;
        });
        if (earlier.lingers() && !isReplaced &&
            std::chrono::abs(now - earlier.lastSeen.emplace(earlier.lastSeen.value_or(m_updated))) <
                lingersFor) {
            found.push_back(std::move(earlier));
        }
    }
    std::ranges::stable_sort(found, {}, &Finding::rank);
    m_updated = now;
    return m_open = std::move(found);
}

} // namespace herdlock::ops
