#pragma once

#include "base/text/time_span.h"
#include "diagnosis/health/database_snapshot.h"
#include "diagnosis/health/finding.h"

#include <QJsonObject>

namespace herdlock::ops {

/// What one program knows of a cache at one moment.
struct Look {
    const std::vector<Finding>& findings;
    const HealthHistory& history;
    const DatabaseSnapshots& databases;
    const Url& url;
    const Masks& masks;
    WallTime now;
    QString search{}; ///< How locks are searched for: the connection's lock name, and the depth.
};

/// A finding from when it opened until it was resolved, or a restart or failover, in words that can be stored.
///
/// It outlasts the finding's id, which changes when a lock is judged anew or joins others like it.
struct Episode {
    /// What must be seen before it counts as resolved. A Moment is over as soon as it has happened.
    enum class Basis { Figures, Trend, Lock, WatchedKey, Forecast, Moment };

    static constexpr qsizetype mostSubjects = 1000;
    /// One that no program could confirm or resolve for this long is closed. A daily check still comes in time.
    static constexpr Millis longestUnchecked = 25h;

    /// With all that identifies it, but without its words.
    static Episode outlineOf(const Finding& finding, WallTime now);
    static Episode of(const Finding& finding, const Look& look);
    /// The restarts and failovers that were noticed lately.
    static std::vector<Episode> momentsIn(const Look& look);
    static Episode fromJson(const QJsonObject& stored);

    [[nodiscard]] QJsonObject json() const;
    [[nodiscard]] bool isAboutKeys() const { return basis == Basis::Lock || basis == Basis::WatchedKey; }
    /// Of the subjects that they share.
    [[nodiscard]] bool saysAsMuchAs(const Episode& other) const;
    /// The subjects that none of `known` tells of. Nothing if it is no news at all.
    [[nodiscard]] std::optional<QStringList> newsBeside(const std::vector<const Episode*>& known) const;
    /// Whether this is a group that has only just opened, so that `other` belongs to the same storm.
    [[nodiscard]] bool isJoinedBy(const Episode& other) const;
    void join(const QStringList& more);
    /// Until it was resolved, or else last seen.
    [[nodiscard]] TimeSpan span() const { return {opened, resolved.value_or(lastSeen)}; }
    /// How it ended and what it had said, in one sentence.
    [[nodiscard]] QString resolutionText() const;

    QString topic{}; ///< The same for findings about the same matter. Locks and keys differ by their subjects.
    Basis basis = Basis::Figures;
    QString kind{};
    Finding::Severity severity = Finding::Severity::Warning;
    std::optional<std::uint32_t> database{}; ///< Set if it is about another than the URL's.
    QStringList subjects{};
    bool lacksSubjects = false; ///< There are more than it can name.
    QString search{};           ///< The Look's, if another search might not find its locks.

    QString message{};
    QString advice{};
    QStringList evidence{};

    WallTime opened{};
    WallTime lastSeen{};
    std::optional<WallTime> resolved{};
    bool wasUnchecked = false; ///< It was closed after longestUnchecked, and may still be true.
};

/// The topic of a finding's episode.
QString topicOf(const Finding& finding);

} // namespace herdlock::ops
