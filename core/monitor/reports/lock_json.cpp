#include "monitor/reports/lock_json.h"

#include "base/text/json_values.h"
#include "diagnosis/locks/reason_text.h"

#include <QJsonArray>

namespace herdlock::ops {

QJsonObject jsonOf(const LockReport& lock, const Masks& masks, ServerKind server) {
    const LockIdentity& identity = lock.identity();
    QJsonArray codes;
    std::ranges::transform(lock.judgement.reasons, std::back_inserter(codes),
                           [](Reason reason) { return nameOf(reason); });
    const auto& takenAt = identity.takenAt;
    return {{"lock", lock.title},
            {"kind", nameOf(identity.kind)},
            {"guards", identity.guards ? QJsonValue(masks.displayText(*identity.guards)) : QJsonValue()},
            {"convention", identity.listedUnder().name},
            {"holder", jsonOf(identity.holder)},
            {"taken_at", takenAt ? dateTimeOf(*takenAt).toUTC().toString(Qt::ISODateWithMs) : QJsonValue()},
            {"ttl_ms", jsonOf(lock.evidence.ttl)},
            {"ttl_known", !lock.evidence.hidesTtl},
            {"age_ms", jsonOf(Ttl(lock.evidence.age()))},
            {"verdict", nameOf(lock.verdict())},
            {"blocking", lock.judgement.blocking},
            {"waiters", jsonOf(std::optional<std::uint64_t>(lock.evidence.waiters))},
            {"reasons", QJsonArray::fromStringList(lock.reasons())},
            {"reason_codes", codes},
            {"instance", jsonOf(identity.instance)},
            {"node", lock.node},
            {"database", server == ServerKind::Redis ? QJsonValue(qint64{lock.database}) : QJsonValue()},
            {"family", lock.family ? lock.family->title : QJsonValue()},
            {"family_size", lock.family ? static_cast<qint64>(lock.family->locks) : QJsonValue()}};
}

} // namespace herdlock::ops
