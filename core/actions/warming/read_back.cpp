#include "actions/warming/read_back.h"

namespace herdlock::ops {

ReadBack ReadBack::of(const Session& session, const WarmPlan& plan, const std::stop_token& stop) {
    constexpr std::size_t batchSize = 1000;
    ReadBack back{.keys = plan.targets.size(), .unread = plan.targets.size(), .lastFor = plan.lastFor};
    bool isAnswered = true;
    for (std::span rest = plan.targets; !rest.empty() && isAnswered && !stop.stop_requested();) {
        const auto batch = rest.first(std::min(rest.size(), batchSize));
        rest = rest.subspan(batch.size());
        std::vector<std::string> names;
        std::ranges::transform(batch, std::back_inserter(names), &Target::key);
        auto found = session.inspector().facts(names, Detail::Expiry);
        // memcached counts in whole seconds.
        const Millis wanted = plan.lastFor.value_or(0ms) - session.clock()->since(plan.made) - 1s;
        isAnswered = std::ranges::any_of(
            found, [](const auto& each) { return each || each.error().code != ErrorCode::Unreachable; });
        for (auto& each : found) {
            // A name that the server cannot hold is surely not cached.
            back.unread -= each || each.error().code == ErrorCode::InvalidArgument ? 1U : 0U;
            if (const KeyFacts* facts = presentIn(each)) {
                ++back.cached;
                back.hiddenTtls += facts->hidesTtl ? 1U : 0U;
                back.lasting += !facts->hidesTtl && facts->ttl.value_or(wanted) >= wanted ? 1U : 0U;
                back.shortest =
                    facts->ttl ? std::min(back.shortest.value_or(*facts->ttl), *facts->ttl) : back.shortest;
            }
        }
    }
    return back;
}

QString ReadBack::text() const {
    if (unread == keys) {
        return QObject::tr("The keys could not be read back.");
    }
    QStringList sentences{QObject::tr("Cached now: %L1 of %2.").arg(cached).arg(displayKeyCount(keys))};
    if (lastFor && hiddenTtls == 0) {
        sentences += QObject::tr("Keys that will last for %1: %L2.").arg(displayText(*lastFor)).arg(lasting);
    }
    if (hiddenTtls > 0) {
        sentences += QObject::tr("The server does not report their TTLs.");
    } else if (shortest) {
        sentences += QObject::tr("The first expires in %1.").arg(displayText(*shortest));
    }
    if (unread > 0) {
        sentences += QObject::tr("Not read back: %L1.").arg(unread);
    }
    return sentences.join(' ');
}

} // namespace herdlock::ops
