#include "diagnosis/history/episode_tracker.h"

#include "diagnosis/history/standing.h"

namespace herdlock::ops {
namespace {

bool makesEpisode(const Finding& finding, WallTime now) {
    // A sweep can run into an outage a moment before the look that finds the node down.
    const auto* error = std::get_if<Error>(&finding.facts);
    const bool mayBeOutage =
        error != nullptr && error->code == ErrorCode::Unreachable && now - finding.since < 5s;
    return finding.severity != Finding::Severity::Notice && !mayBeOutage;
}

} // namespace

EpisodeTracker::EpisodeTracker(const std::vector<Episode>& earlier) {
    std::ranges::transform(earlier, std::back_inserter(m_tracked),
                           [](const Episode& episode) { return Tracked{episode, false}; });
}

std::vector<Episode> EpisodeTracker::update(const Look& look) {
    std::vector<Episode> changes;
    for (auto& [episode, isOwn] : m_tracked) {
        if (episode.basis != Episode::Basis::Moment) {
            const Standing standing = standingOf(episode, look, isOwn);
            isOwn |= standing == Standing::Reported;
            applyStanding(episode, standing, look.now);
            if (episode.resolved) {
                changes.push_back(episode);
            }
        }
    }
    std::erase_if(m_tracked, [&](const Tracked& each) {
        return each.episode.basis == Episode::Basis::Moment
                   ? look.now - each.episode.opened > NodeChange::sameWithin
                   : each.episode.resolved.has_value();
    });

    const auto open = [&](const Episode& episode) {
        m_tracked.push_back({changes.emplace_back(episode), true});
    };
    for (const Episode& moment : Episode::momentsIn(look)) {
        if (isNews(moment)) {
            open(moment);
        }
    }
    for (const Finding& finding : look.findings) {
        if (makesEpisode(finding, look.now) && isNews(Episode::outlineOf(finding, look.now))) {
            open(Episode::of(finding, look));
        }
    }
    return changes;
}

bool EpisodeTracker::isNews(const Episode& episode) const {
    return std::ranges::none_of(m_tracked, [&](const Tracked& each) { return each.episode.covers(episode); });
}

std::vector<Episode> EpisodeTracker::current() const {
    std::vector<Episode> episodes;
    std::ranges::transform(m_tracked, std::back_inserter(episodes), &Tracked::episode);
    return episodes;
}

} // namespace herdlock::ops
