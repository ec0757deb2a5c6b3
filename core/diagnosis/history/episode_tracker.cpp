#include "diagnosis/history/episode_tracker.h"

#include "diagnosis/health/lock_findings.h"
#include "diagnosis/history/standing.h"

#include <QSet>

namespace herdlock::ops {
namespace {

bool makesEpisode(const Finding& finding, WallTime now) {
    // A sweep can run into an outage a moment before the look that finds the node down.
    const auto* error = std::get_if<Error>(&finding.facts);
    const bool mayBeOutage =
        error != nullptr && (error->code == ErrorCode::Unreachable || error->code == ErrorCode::LoginRefused) &&
        finding.code != Finding::Code::NodeRefuses && now - finding.since < 5s;
    return finding.severity != Finding::Severity::Notice && !mayBeOutage;
}

/// The same, as if it were only about these of its locks or keys.
std::vector<Finding> narrowed(const Finding& finding, const QStringList& subjects, const Look& look) {
    if (subjects == finding.subjects.mid(0, Episode::mostSubjects)) {
        return {finding};
    }
    const QSet<QString> wanted(subjects.begin(), subjects.end());
    std::vector<Finding> parts{finding};
    parts[0].subjects = subjects;
    if (std::holds_alternative<LockReport>(finding.facts)) {
        LockSnapshot some;
        std::ranges::copy_if(
            look.databases.at(finding.database.value_or(look.url.database)).locks->snapshot().locks,
            std::back_inserter(some.locks),
            [&](const LockReport& lock) { return wanted.contains(lock.title); });
        parts = findingsOfLocks(some);
    }
    for (Finding& part : parts) {
        part.database = finding.database;
    }
    return parts;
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

    for (const Episode& moment : Episode::momentsIn(look)) {
        if (moment.newsBeside(known())) {
            m_tracked.push_back({changes.emplace_back(moment), true});
        }
    }
    for (const Finding& finding : look.findings) {
        if (makesEpisode(finding, look.now)) {
            takeIn(finding, look, changes);
        }
    }
    return changes;
}

void EpisodeTracker::takeIn(const Finding& finding, const Look& look, std::vector<Episode>& changes) {
    const Episode outline = Episode::outlineOf(finding, look.now);
    const auto news = outline.newsBeside(known());
    if (!news) {
        return;
    }
    const auto storm =
        std::ranges::find_if(m_tracked, [&](const Tracked& each) { return each.episode.isJoinedBy(outline); });
    if (storm != m_tracked.end()) {
        storm->episode.join(*news);
        storm->episode.lacksSubjects |= outline.lacksSubjects;
        storm->episode.message = Episode::of(finding, look).message;
        return;
    }
    for (const Finding& part : narrowed(finding, *news, look)) {
        Episode& opened = changes.emplace_back(Episode::of(part, look));
        opened.lacksSubjects = outline.lacksSubjects;
        m_tracked.push_back({opened, true});
    }
}

std::vector<const Episode*> EpisodeTracker::known() const {
    std::vector<const Episode*> episodes;
    std::ranges::transform(m_tracked, std::back_inserter(episodes),
                           [](const Tracked& each) { return &each.episode; });
    return episodes;
}

std::vector<Episode> EpisodeTracker::current() const {
    std::vector<Episode> episodes;
    std::ranges::transform(m_tracked, std::back_inserter(episodes), &Tracked::episode);
    return episodes;
}

} // namespace herdlock::ops
