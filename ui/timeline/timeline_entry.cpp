#include "ui/timeline/timeline_entry.h"

#include "ui/actions/outcome_look.h"
#include "ui/health/severity_look.h"

#include <QHash>

namespace herdlock::ui {
namespace {

bool isMoment(const ops::Episode& episode) {
    return episode.basis == ops::Episode::Basis::Moment;
}

/// A warning that turns critical is recorded a second time, and both stay open until it ends.
bool worsens(const ops::Episode& later, const ops::Episode& earlier) {
    using enum ops::Finding::Severity;
    return earlier.severity == Warning && later.severity == Critical && earlier.kind == later.kind &&
           earlier.resolved.value_or(WallTime::max()) > later.opened;
}

std::vector<Fact> factsOfEpisode(const ops::Episode& episode) {
    const QString subjects = episode.subjects.mid(0, ops::HistoryEvent::mostSubjects).join(", ");
    const qsizetype more = episode.subjects.size() - ops::HistoryEvent::mostSubjects;
    std::vector<Fact> facts{{isMoment(episode) ? QObject::tr("Noticed") : QObject::tr("Opened"),
                             ops::displayDateTime(episode.opened)}};
    if (!isMoment(episode)) {
        const WallTime end = episode.span().until;
        if (!episode.resolved || end - episode.lastSeen > 1min) {
            facts.push_back({QObject::tr("Last seen"), ops::displayDateTime(episode.lastSeen)});
        }
        facts.push_back({episode.wasUnchecked ? QObject::tr("Closed unchecked") : QObject::tr("Resolved"),
                         episode.resolved ? ops::displayDateTime(end) : QObject::tr("not yet")});
    }
    facts.push_back({QObject::tr("Kind"), episode.kind});
    facts.push_back(
        {QObject::tr("About"),
         more > 0 ? QObject::tr("%1, and at least %2 more").arg(subjects, QString::number(more)) : subjects});
    facts.push_back({QObject::tr("Advice then"), episode.advice});
    return facts;
}

} // namespace

std::vector<TimelineEntry> TimelineEntry::allOf(const ops::History& history) {
    std::vector<TimelineEntry> entries;
    entries.reserve(history.series.gaps.size() + history.episodes.size());
    for (const ops::Gap& gap : history.series.gaps) {
        entries.push_back({.span = gap.span, .gap = &gap});
    }
    QHash<QStringList, const ops::Episode*> latest;
    for (const ops::Episode& episode : history.episodes) {
        const ops::Episode* earlier =
            std::exchange(latest[QStringList(episode.topic) + episode.subjects], &episode);
        entries.push_back({.span = {episode.opened, episode.resolved.value_or(history.series.span.until)},
                           .episode = &episode,
                           .hasWorsened = earlier != nullptr && worsens(episode, *earlier)});
    }
    for (const ops::HistoryEvent& remark : history.remarks) {
        entries.push_back({.span = {remark.time, remark.time}, .remark = &remark});
    }
    std::ranges::stable_sort(entries, {}, [](const TimelineEntry& entry) { return entry.span.from; });
    return entries;
}

std::string TimelineEntry::name() const {
    // The start of the first gap moves with the span.
    const WallTime time = gap == nullptr ? span.from : span.until;
    return std::to_string(ops::millisOf(time)) + (gap == nullptr ? message().toStdString() : "");
}

Pill TimelineEntry::pill() const {
    if (episode != nullptr) {
        return isMoment(*episode) ? Pill{inWords(episode->kind), Tone::Warning} : pillOf(episode->severity);
    }
    if (remark != nullptr) {
        return remark->type == ops::HistoryEvent::Type::Note ? Pill{QObject::tr("Note"), Tone::Plain}
                                                             : Pill{QObject::tr("Action"), Tone::Accent};
    }
    return {QObject::tr("Gap"), Tone::Muted};
}

QString TimelineEntry::message() const {
    if (episode != nullptr) {
        return hasWorsened ? QObject::tr("It got worse. %1").arg(episode->message) : episode->message;
    }
    return remark != nullptr ? remark->message : gap->text();
}

QString TimelineEntry::lasted() const {
    if (remark != nullptr || (episode != nullptr && isMoment(*episode))) {
        return {};
    }
    if (episode == nullptr) {
        return ops::displaySeconds(span.length());
    }
    if (!episode->resolved) {
        return span.until - episode->lastSeen > 1min ? QObject::tr("not checked") : QObject::tr("still open");
    }
    // It may have ended at any time since it was last seen.
    return span.until - episode->lastSeen > 1min ? "≥ " + ops::displaySeconds(episode->lastSeen - span.from)
                                                 : ops::displayTtl(span.length());
}

QStringList TimelineEntry::evidence() const {
    if (gap != nullptr) {
        return {QObject::tr(
            "What happened in this time is unknown. To record the nights too, run herdlockctl watch.")};
    }
    return episode != nullptr ? episode->evidence : QStringList();
}

std::vector<Fact> TimelineEntry::facts() const {
    if (episode != nullptr) {
        return factsOfEpisode(*episode);
    }
    if (gap != nullptr) {
        return {{QObject::tr("From"), ops::displayDateTime(span.from)},
                {QObject::tr("Until"), ops::displayDateTime(span.until)}};
    }
    const bool isAction = remark->type == ops::HistoryEvent::Type::Action;
    return {{QObject::tr("When"), ops::displayDateTime(remark->time)},
            {QObject::tr("Who"), remark->who},
            {QObject::tr("Action"), isAction ? inWords(remark->kind) : QString()},
            {QObject::tr("Target"), remark->subjects.join(", ")}};
}

bool TimelineEntry::mentions(const QString& text) const {
    QStringList fields{pill().text, message()};
    if (episode != nullptr) {
        fields << episode->kind << episode->subjects;
    } else if (remark != nullptr) {
        fields << remark->kind << remark->who << remark->subjects;
    }
    return fields.join('\n').contains(text, Qt::CaseInsensitive);
}

QString holdTimeText(const ops::FamilyHoldTimes& holds, Millis time) {
    if (holds.times.count == 0) {
        return "–";
    }
    QString text = time < 1ms ? QObject::tr("< 1 ms") : ops::displayText(time);
    if (holds.areExact) {
        return text;
    }
    return time < 1ms ? QObject::tr("seen once") : "≥ " + text;
}

} // namespace herdlock::ui
