#include "diagnosis/history/episode.h"

#include "base/text/json_values.h"
#include "catalog/conventions/lock_clues.h"
#include "diagnosis/health/finding_text.h"

#include <QJsonArray>
#include <QSet>

namespace herdlock::ops {
namespace {

using Basis = Episode::Basis;

constexpr auto basisNames = std::to_array<std::pair<Basis, const char*>>({{Basis::Figures, "figures"},
                                                                          {Basis::Trend, "trend"},
                                                                          {Basis::Lock, "lock"},
                                                                          {Basis::WatchedKey, "watched-key"},
                                                                          {Basis::Forecast, "forecast"},
                                                                          {Basis::Moment, "moment"}});

Basis basisOf(const Finding& finding) {
    if (std::holds_alternative<LockReport>(finding.facts)) {
        return Basis::Lock;
    }
    if (finding.kind == Finding::Kind::WatchedKeyMissing) {
        return Basis::WatchedKey;
    }
    if (finding.kind == Finding::Kind::ExpiryCliff) {
        return Basis::Forecast;
    }
    return finding.lingers() ? Basis::Trend : Basis::Figures;
}

QString nameOfBasis(Basis basis) {
    return std::ranges::find(basisNames, basis, [](const auto& each) { return each.first; })->second;
}

QStringList evidenceOfLock(const LockReport& lock) {
    return lock.reasons() << QObject::tr("%1 was on %2, and had been there for at least %3. Its holder: %4.")
                                 .arg(lock.title, lock.node, displaySeconds(lock.evidence.age()),
                                      lock.holderText());
}

Episode momentOf(const QString& kind, const QString& node, const NodeChange& change, const QString& message) {
    return {.topic = QStringList{kind, node, QString::fromStdString(change.life)}.join('/'),
            .basis = Basis::Moment,
            .kind = kind,
            .subjects = {node},
            .message = message,
            .opened = change.noticed,
            .lastSeen = change.noticed,
            .resolved = change.noticed};
}

std::optional<Episode> momentOf(const NodeHealth& node, const NodeChange& change, const Url& url) {
    const QString when =
        QObject::tr("between %1 and %2")
            .arg(displayTime(change.lastRead, change.noticed), displayTime(change.noticed, change.noticed));
    if (!change.replaced.empty()) {
        return momentOf("failover", node.name, change,
                        QObject::tr("%1 took over from %2 %3.")
                            .arg(node.name, QString::fromStdString(change.replaced), when));
    }
    if (change.isAnotherServer) {
        return momentOf("failover", node.name, change,
                        QObject::tr("Another server, which was already running, began to answer at %1 %2.")
                            .arg(node.name, when));
    }
    // The finding on the keys that were lost tells of the restart.
    if (std::ranges::any_of(change.emptiedDatabases, [&](std::uint32_t database) {
            return url.coversEveryDatabase() || database == url.database;
        })) {
        return std::nullopt;
    }
    return momentOf(
        "restart", node.name, change,
        QObject::tr("%1 restarted %2. It had %3 before, and %4 after.")
            .arg(node.name, when, displayKeyCount(change.keysBefore), displayKeyCount(change.keysAfter)));
}

} // namespace

QString topicOf(const Finding& finding) {
    if (const Basis basis = basisOf(finding); basis == Basis::Lock || basis == Basis::WatchedKey) {
        return nameOfBasis(basis) + (finding.database ? "@" + QString::number(*finding.database) : QString());
    }
    if (const auto* loss = std::get_if<Finding::Loss>(&finding.facts)) {
        return finding.id + "/" + QString::fromStdString(loss->sum.occasion);
    }
    // The codes of the other kinds are stages of one matter.
    return finding.kind == Finding::Kind::Unseen
               ? finding.id
               : nameOf(finding.kind) + finding.id.mid(nameOf(finding.code).size());
}

Episode Episode::outlineOf(const Finding& finding, WallTime now) {
    return {.topic = topicOf(finding),
            .basis = basisOf(finding),
            .kind = nameOf(finding.kind),
            .severity = finding.severity,
            .database = finding.database,
            .subjects = finding.subjects.mid(0, mostSubjects),
            .lacksSubjects = finding.subjects.size() > mostSubjects,
            .opened = now,
            .lastSeen = now};
}

Episode Episode::of(const Finding& finding, const Look& look) {
    Episode episode = outlineOf(finding, look.now);
    const auto [sentence, advice] = textOf(finding);
    episode.message = look.masks.in(sentence);
    episode.advice = look.masks.in(advice);
    if (const auto* lock = std::get_if<LockReport>(&finding.facts)) {
        episode.search = std::ranges::all_of(finding.names, hasLockWord) ? QString() : look.search;
        for (const QString& reason : evidenceOfLock(*lock)) {
            if (!sentence.contains(reason)) {
                episode.evidence += look.masks.in(reason);
            }
        }
    }
    return episode;
}

std::vector<Episode> Episode::momentsIn(const Look& look) {
    std::vector<Episode> moments;
    for (const NodeHealth& node : look.history.nodes()) {
        const auto& change = node.events.change;
        if (const auto moment = change ? momentOf(node, *change, look.url) : std::nullopt) {
            moments.push_back(*moment);
        }
    }
    return moments;
}

bool Episode::saysAsMuchAs(const Episode& other) const {
    if (topic != other.topic || !isAtLeast(severity, other.severity)) {
        return false;
    }
    if (basis == Basis::Moment) {
        return std::chrono::abs(opened - other.opened) <= NodeChange::sameWithin;
    }
    // After a break in watching it, a stale lock is only suspect for a while.
    return basis != Basis::Lock || kind == other.kind || kind == nameOf(Finding::Kind::StaleLock);
}

std::optional<QStringList> Episode::newsBeside(const std::vector<const Episode*>& known) const {
    QSet<QString> told;
    for (const Episode* other : known) {
        if (other->saysAsMuchAs(*this)) {
            if (!isAboutKeys() || (lacksSubjects && other->lacksSubjects)) {
                return std::nullopt;
            }
            told.unite({other->subjects.begin(), other->subjects.end()});
        }
    }
    QStringList news = subjects;
    news.removeIf([&](const QString& subject) { return told.contains(subject); });
    return isAboutKeys() && news.isEmpty() ? std::nullopt : std::optional(news);
}

bool Episode::isJoinedBy(const Episode& other) const {
    return !resolved && isAboutKeys() && std::cmp_greater(subjects.size(), Finding::mostNamedSingly) &&
           kind == other.kind && saysAsMuchAs(other) && std::chrono::abs(other.opened - opened) <= 10s;
}

void Episode::join(const QStringList& more) {
    lacksSubjects |= subjects.size() + more.size() > mostSubjects;
    subjects = (subjects + more).mid(0, mostSubjects);
}

QString Episode::resolutionText() const {
    const WallTime end = span().until;
    // Such a finding ends after a set time, whatever has been done.
    const bool isOfThePast = kind == nameOf(Finding::Kind::KeysLost) ||
                             kind == nameOf(Finding::Kind::ShortLease) ||
                             kind == nameOf(Finding::Kind::Stampede);
    QString ending =
        (isOfThePast ? QObject::tr("No longer reported after %1") : QObject::tr("Resolved after %1"))
            .arg(displayTtl(span().length()));
    if (wasUnchecked) {
        ending =
            QObject::tr("Closed, because no program has checked it since %1").arg(displayTime(lastSeen, end));
    } else if (end - lastSeen > 1min) {
        ending = (isOfThePast ? QObject::tr("No longer reported at %2, and last at %1")
                              : QObject::tr("Resolved between %1 and %2"))
                     .arg(displayTime(lastSeen, end), displayTime(end, end));
    }
    return QObject::tr("%1; at %2 it read: %3")
        .arg(ending, displayTime(opened, end),
             message.section(". ", 0, 0, QString::SectionIncludeTrailingSep).trimmed());
}

QJsonObject Episode::json() const {
    return {{"topic", topic},
            {"basis", nameOfBasis(basis)},
            {"kind", kind},
            {"severity", nameOf(severity)},
            {"database", jsonOf(std::optional<std::uint64_t>(database))},
            {"subjects", QJsonArray::fromStringList(subjects)},
            {"lacks_subjects", lacksSubjects},
            {"search", search},
            {"message", message},
            {"advice", advice},
            {"evidence", QJsonArray::fromStringList(evidence)},
            {"opened_ms", millisOf(opened)},
            {"last_seen_ms", millisOf(lastSeen)},
            {"resolved_ms", resolved ? QJsonValue(millisOf(*resolved)) : QJsonValue()},
            {"unchecked", wasUnchecked}};
}

Episode Episode::fromJson(const QJsonObject& stored) {
    const auto* basis = std::ranges::find(basisNames, stored["basis"].toString(),
                                          [](const auto& each) { return QString(each.second); });
    Episode episode{.topic = stored["topic"].toString(),
                    .basis = basis == basisNames.end() ? Basis::Figures : basis->first,
                    .kind = stored["kind"].toString(),
                    .severity = severityNamed(stored["severity"].toString()),
                    .subjects = textsIn(stored["subjects"]),
                    .lacksSubjects = stored["lacks_subjects"].toBool(),
                    .search = stored["search"].toString(),
                    .message = stored["message"].toString(),
                    .advice = stored["advice"].toString(),
                    .evidence = textsIn(stored["evidence"]),
                    .opened = timeIn(stored["opened_ms"]),
                    .lastSeen = timeIn(stored["last_seen_ms"]),
                    .wasUnchecked = stored["unchecked"].toBool()};
    if (stored["database"].isDouble()) {
        episode.database = static_cast<std::uint32_t>(stored["database"].toInteger());
    }
    if (stored["resolved_ms"].isDouble()) {
        episode.resolved = timeIn(stored["resolved_ms"]);
    }
    return episode;
}

} // namespace herdlock::ops
