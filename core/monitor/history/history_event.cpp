#include "monitor/history/history_event.h"

#include "base/text/json_values.h"

#include <QJsonArray>

namespace herdlock::ops {

HistoryEvent HistoryEvent::openingOf(const Episode& episode) {
    return {episode.opened, Type::Opened, episode.kind, episode.severity, episode.subjects.mid(0, mostSubjects),
            episode.message};
}

std::optional<HistoryEvent> HistoryEvent::resolutionOf(const Episode& episode) {
    if (!episode.resolved || episode.basis == Episode::Basis::Moment) {
        return std::nullopt;
    }
    return HistoryEvent{*episode.resolved,
                        Type::Resolved,
                        episode.kind,
                        episode.severity,
                        episode.subjects.mid(0, mostSubjects),
                        episode.resolutionText()};
}

HistoryEvent HistoryEvent::latestOf(const Episode& episode) {
    return resolutionOf(episode).value_or(openingOf(episode));
}

QJsonObject HistoryEvent::json(const QString& cache) const {
    return {{"time", isoText(time)},
            {"cache", cache},
            {"event", nameOf(type)},
            {"kind", kind},
            {"severity", severity ? QJsonValue(nameOf(*severity)) : QJsonValue()},
            {"subjects", QJsonArray::fromStringList(subjects)},
            {"message", message},
            {"who", who.isEmpty() ? QJsonValue() : who}};
}

HistoryEvent HistoryEvent::fromJson(const QJsonObject& printed) {
    HistoryEvent event{
        .time = wallTimeOf(
            QDateTime::fromString(printed["time"].toString(), Qt::ISODateWithMs).toMSecsSinceEpoch()),
        .kind = printed["kind"].toString(),
        .subjects = textsIn(printed["subjects"]),
        .message = printed["message"].toString(),
        .who = printed["who"].toString()};
    for (const Type type : {Type::Opened, Type::Resolved, Type::Action}) {
        event.type = printed["event"] == nameOf(type) ? type : event.type;
    }
    if (printed["severity"].isString()) {
        event.severity = severityNamed(printed["severity"].toString());
    }
    return event;
}

QString nameOf(HistoryEvent::Type type) {
    switch (type) {
    case HistoryEvent::Type::Opened:
        return "opened";
    case HistoryEvent::Type::Resolved:
        return "resolved";
    case HistoryEvent::Type::Action:
        return "action";
    case HistoryEvent::Type::Note:
        break;
    }
    return "note";
}

} // namespace herdlock::ops
