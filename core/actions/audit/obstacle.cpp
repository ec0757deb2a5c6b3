#include "actions/audit/obstacle.h"

namespace herdlock::ops {

QString obstacleTo(Operation operation, const Profile& profile, const CacheSnapshot& snapshot) {
    using enum Finding::Code;
    const auto has = [&](Finding::Code code) {
        return std::ranges::count(snapshot.findings, code, &Finding::code) > 0;
    };
    if (profile.readOnly) {
        return QObject::tr("This connection is read-only, so nothing can be changed.");
    }
    if (has(CacheDown)) {
        return QObject::tr("Nothing can be changed while the cache is down.");
    }
    if (has(Replica)) {
        return QObject::tr("This server is a replica. To change anything, connect to its primary.");
    }
    if (operation != Operation::Release && (has(KeysMisplaced) || has(UnknownHashing))) {
        return QObject::tr(
            "Only a release is possible, because this pool's keys are not on the nodes that the URL predicts.");
    }
    // Among several nodes, the key may be on one that works.
    const auto& nodes = snapshot.history->nodes();
    if (nodes.size() != 1) {
        return {};
    }
    if (has(BusyScript) || has(NoConnectionLeft)) {
        return QObject::tr("Nothing can be changed while the server refuses Herdlock's requests.");
    }
    const auto stop = nodes.front().stats ? nodes.front().stats->writeStop : std::nullopt;
    if (stop && stop->cause != WriteStop::Cause::OutOfMemory) {
        return QObject::tr("Nothing can be changed while the server refuses writes.");
    }
    if (stop && operation == Operation::Rebuild) {
        return QObject::tr("No value can be stored while the server is out of memory.");
    }
    return {};
}

} // namespace herdlock::ops
