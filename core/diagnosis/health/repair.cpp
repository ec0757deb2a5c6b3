#include "diagnosis/health/repair.h"

namespace herdlock::ops {

Repair repairFor(const Finding& finding, bool canRebuild) {
    const auto* first = std::get_if<LockReport>(&finding.facts);
    if (first == nullptr) {
        return Repair::None;
    }
    if (first->isProblem() && !limitOf(first->identity()) && finding.severity == Finding::Severity::Warning) {
        return Repair::Declare;
    }
    if (finding.kind != Finding::Kind::StaleLock || !first->hasSafeRelease()) {
        return Repair::None;
    }
    if (finding.names.size() > 1) {
        return Repair::ReleaseAll;
    }
    // Without a recipe the repair needs a command, which is only worth it where a release frees nobody.
    const bool needsValue =
        first->isRepairable() && first->judgement.blocking && first->identity().convention->neverDeleted;
    return canRebuild && (first->hasRepair() || needsValue) ? Repair::ReleaseAndRegenerate : Repair::Release;
}

} // namespace herdlock::ops
