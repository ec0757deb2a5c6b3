#pragma once

#include "diagnosis/history/episode.h"

namespace herdlock::ops {

/// One line of a timeline.
struct HistoryEvent {
    enum class Type { Opened, Resolved, Action, Note };

    static constexpr qsizetype mostSubjects = 20;

    static HistoryEvent openingOf(const Episode& episode);
    /// Nothing while it is open, and for a moment.
    static std::optional<HistoryEvent> resolutionOf(const Episode& episode);
    /// For one that a tracker has just opened or resolved.
    static HistoryEvent latestOf(const Episode& episode);
    static HistoryEvent fromJson(const QJsonObject& printed);

    [[nodiscard]] QJsonObject json(const QString& cache) const;
    bool operator==(const HistoryEvent&) const = default;

    WallTime time{};
    Type type = Type::Note;
    QString kind{};
    std::optional<Finding::Severity> severity{}; ///< Of a finding.
    QStringList subjects{};
    QString message{};
    QString who{};                  ///< Of an action or a note.
    std::optional<qint64> noteId{}; ///< Of a note that is stored on this machine.
};

/// "opened" and so on.
QString nameOf(HistoryEvent::Type type);

} // namespace herdlock::ops
