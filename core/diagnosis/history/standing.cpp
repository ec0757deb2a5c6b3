#include "diagnosis/history/standing.h"

#include "diagnosis/health/open_findings.h"

#include <QSet>

namespace herdlock::ops {
namespace {

bool confirms(const Finding& finding, const Episode& episode) {
    if (finding.severity == Finding::Severity::Notice || topicOf(finding) != episode.topic) {
        return false;
    }
    if (!episode.isAboutKeys() || (episode.lacksSubjects && finding.subjects.size() > Episode::mostSubjects)) {
        return true;
    }
    const QSet<QString> own(episode.subjects.begin(), episode.subjects.end());
    return std::ranges::any_of(finding.subjects, [&](const QString& subject) { return own.contains(subject); });
}

bool isFullySwept(const DatabaseSnapshot& database) {
    const auto& sweep = database.sweep;
    return sweep && sweep->summary && sweep->summary->gaps.empty() && !sweep->summary->endedEarly &&
           database.unreadable.empty();
}

class EndOfEpisode {
public:
    EndOfEpisode(const Episode& episode, const Look& look, bool isOwn)
        : m_episode(episode), m_look(look), m_isOwn(isOwn) {}

    [[nodiscard]] bool isSeen() const {
        const auto& nodes = m_look.history.nodes();
        const auto isSilentSubject = [this](const NodeHealth& node) {
            return !node.stats && m_episode.subjects.contains(node.name);
        };
        if (m_look.history.current().broken || std::ranges::any_of(nodes, isSilentSubject)) {
            return false;
        }
        const std::uint32_t number = m_episode.database.value_or(m_look.url.database);
        if (const auto database = m_look.databases.find(number); database != m_look.databases.end()) {
            return isSeenIn(database->second);
        }
        const auto keys = m_look.history.server().keysByDatabase();
        return m_episode.database && m_look.url.coversEveryDatabase() && keys && !keys->contains(number) &&
               m_episode.basis != Episode::Basis::WatchedKey;
    }

private:
    [[nodiscard]] bool isSeenIn(const DatabaseSnapshot& database) const {
        const auto holdsForEach = [&](auto holds) {
            return std::ranges::all_of(m_episode.subjects, std::bind_front(holds, this, std::cref(database)));
        };
        switch (m_episode.basis) {
        case Episode::Basis::Lock:
            return holdsForEach(&EndOfEpisode::hasLockMovedOn);
        case Episode::Basis::WatchedKey:
            return holdsForEach(&EndOfEpisode::isKeyBack);
        case Episode::Basis::Forecast:
            return database.forecast && *database.forecast;
        case Episode::Basis::Trend:
            // A program that has just started has no trend to tell by.
            return m_isOwn || m_look.now - m_episode.lastSeen >= OpenFindings::lingersFor;
        case Episode::Basis::Figures:
        case Episode::Basis::Moment:
            break;
        }
        return m_isOwn || database.sweep;
    }

    [[nodiscard]] bool hasLockMovedOn(const DatabaseSnapshot& database, const QString& title) const {
        const LockSnapshot& locks = database.locks->snapshot();
        const auto lock = std::ranges::find(locks.locks, title, &LockReport::title);
        if (lock == locks.locks.end()) {
            const auto isIt = [&](const FinishedLock& each) {
                return each.title == title && each.ended >= m_episode.opened;
            };
            const bool wouldBeFound = m_episode.search.isEmpty() || m_episode.search == m_look.search;
            return (wouldBeFound && isFullySwept(database)) || (m_isOwn && database.unreadable.empty()) ||
                   std::ranges::any_of(locks.finished, isIt);
        }
        const Evidence& seen = lock->evidence;
        const bool isAnother =
            (seen.changedHands || lock->ageIsExact()) && seen.age() < m_look.now - m_episode.opened;
        const bool isRenewed =
            lock->judgement.has(Reason::Renewed) || lock->judgement.has(Reason::RenewedOnTime);
        // The same lock in the same state: only who judged it before, and has watched it since, can say better.
        return isAnother || isRenewed || (m_isOwn && !seen.hasGaps && database.unreadable.empty());
    }

    [[nodiscard]] bool isKeyBack(const DatabaseSnapshot& database, const QString& title) const {
        const auto key = std::ranges::find(database.watched, title, [this](const WatchedKey& each) {
            return m_look.masks.displayText(each.name);
        });
        return key == database.watched.end() ? m_isOwn : key->row.has_value();
    }

    const Episode& m_episode;
    const Look& m_look;
    bool m_isOwn;
};

} // namespace

Standing standingOf(const Episode& episode, const Look& look, bool isOwn) {
    if (std::ranges::any_of(look.findings,
                            [&](const Finding& finding) { return confirms(finding, episode); })) {
        return Standing::Reported;
    }
    // A look that is older than the last report says nothing against it.
    const bool isRecent = isOwn || look.now >= episode.lastSeen;
    return isRecent && EndOfEpisode(episode, look, isOwn).isSeen() ? Standing::Ended : Standing::Unknown;
}

void applyStanding(Episode& episode, Standing standing, WallTime now) {
    if (standing == Standing::Reported) {
        episode.lastSeen = std::max(now, episode.opened);
    } else if (standing == Standing::Ended || now - episode.lastSeen > Episode::longestUnchecked) {
        episode.resolved = std::max(now, episode.opened);
        episode.wasUnchecked = standing == Standing::Unknown;
    }
}

} // namespace herdlock::ops
