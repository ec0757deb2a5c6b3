#include "monitor/queries/live_matches.h"

#include "monitor/queries/key_scan.h"

namespace herdlock::ops {

LiveMatches LiveMatches::of(const Session& session, const KeyPattern& pattern, std::size_t limit,
                            const std::stop_token& stop) {
    LiveMatches found;
    const LockNames names = session.lockNames();
    const auto take = [&](std::string_view key, const KeyFacts&) {
        if (pattern.match(key) && !names.keyOf(key)) {
            found.keys.emplace_back(key);
        }
        return found.keys.size() < limit;
    };
    const auto summary = session.inspector().scan(pattern.glob(), Detail::Name, take, stop);
    found.problem = stop.stop_requested() ? std::nullopt : gapIn(summary);
    found.whole = summary && !summary->endedEarly && !found.problem && !stop.stop_requested();
    std::ranges::sort(found.keys);
    found.keys.erase(std::ranges::unique(found.keys).begin(), found.keys.end());
    return found;
}

} // namespace herdlock::ops
