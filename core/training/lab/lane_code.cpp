#include "training/lab/lane_code.h"

namespace herdlock::ops::lab {
namespace {

QStringList linesUnderLock(const QString& condition, const QStringList& otherwise) {
    return QStringList{"value, left = cache.get(key)", condition,
                       "  if lock.take(lease, renew=True):", "    value = database.query()",
                       "    lock.store_if_mine(value, ttl)"} +
           otherwise;
}

QStringList linesOf(Defence defence) {
    const QString ifMissing = "if value is None:";
    const QStringList wait{"  elif value is None:", "    value = wait_for(key)"};
    switch (defence) {
    case Defence::None:
        return {"value, left = cache.get(key)", ifMissing, "  value = database.query()",
                "  cache.set(key, value, ttl)"};
    case Defence::Wait:
        return linesUnderLock(ifMissing, wait);
    case Defence::Status:
        return linesUnderLock(ifMissing, {wait.front(), "    value = NOT_THERE_YET"});
    case Defence::Early:
        return linesUnderLock("if value is None or left < window:", wait);
    case Defence::XFetch:
        return linesUnderLock("if value is None or left < dice():", wait);
    case Defence::Updater:
        return {"value, left = cache.get(key)",      "",
                "# On another host, on a schedule:", "  if lock.take(lease, renew=True):",
                "    value = database.query()",      "    lock.store_if_mine(value, ttl)"};
    case Defence::Classic:
        break;
    }
    return QStringList{"value, left = cache.get(key)", ifMissing,
                       "  if cache.setnx(lock, 1):",   "    cache.expire(lock, lease)",
                       "    value = database.query()", "    cache.set(key, value, ttl)",
                       "    cache.delete(lock)"} +
           wait;
}

QStringList linesOf(const LaneSpec& lane) {
    return (lane.jitter ? QStringList("ttl *= random(0.5, 1)") : QStringList()) + linesOf(lane.defence);
}

} // namespace

std::vector<CodeLine> codeOf(const LaneSpec& lane, const Setup& setup) {
    const std::vector<LaneSpec> others = setup.lanes.size() > 1 ? setup.lanes : std::vector{LaneSpec()};
    std::vector<CodeLine> code;
    for (const QString& line : linesOf(lane)) {
        const auto lacksIt = [&](const LaneSpec& other) {
            return std::ranges::count(linesOf(other), line.trimmed(),
                                      [](const QString& each) { return each.trimmed(); }) == 0;
        };
        code.push_back({line, !line.isEmpty() && std::ranges::any_of(others, lacksIt)});
    }
    return code;
}

} // namespace herdlock::ops::lab
