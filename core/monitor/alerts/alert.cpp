#include "monitor/alerts/alert.h"

#include "monitor/alerts/chat_text.h"

#include <QJsonArray>
#include <QUuid>

namespace herdlock::ops {
namespace {

bool isOpening(const Alert& alert) {
    return alert.event.type == HistoryEvent::Type::Opened;
}

/// A cache without a name is called by its URL, of which the place is enough.
QString chatNameOf(const QString& cache) {
    const QString name = cache.section("://", -1).section('?', 0, 0);
    return chatText(name, {name});
}

QJsonObject messageOfStorm(const std::vector<Alert>& alerts) {
    constexpr qsizetype mostListed = 100;
    const Alert& worst = *std::ranges::min_element(
        alerts, {}, [](const Alert& alert) { return std::pair(!isOpening(alert), alert.event.severity); });
    QStringList caches;
    QStringList subjects;
    QJsonArray events;
    for (const Alert& alert : alerts) {
        caches += alert.cache;
        subjects += alert.event.subjects;
        if (events.size() < mostListed) {
            events += alert.json();
        }
    }
    caches.removeDuplicates();
    subjects.removeDuplicates();
    const auto opened = std::ranges::count_if(alerts, isOpening);
    const QString place =
        caches.size() == 1 ? chatNameOf(caches.front()) : QObject::tr("%L1 caches").arg(caches.size());
    const auto isOfItsKind = [&](const Alert& alert) { return alert.event.kind == worst.event.kind; };

    QJsonObject message = worst.json();
    message["text"] =
        QObject::tr("Findings on %1: %2 opened and %3 resolved, among them %4")
            .arg(place, QString::number(opened), QString::number(std::ssize(alerts) - opened), worst.text);
    message["id"] = alerts.front().id + "+" + QString::number(alerts.size() - 1);
    message["cache"] = caches.join(", ");
    message["kind"] = std::ranges::all_of(alerts, isOfItsKind) ? worst.event.kind : "storm";
    message["subjects"] = QJsonArray::fromStringList(subjects.mid(0, mostListed));
    message["events"] = events;
    return message;
}

} // namespace

Alert Alert::of(const QString& cache, const HistoryEvent& event, const QStringList& trusted) {
    QString sentence = asOneSentence(event.message);
    if (event.type == HistoryEvent::Type::Opened) {
        const bool isCritical = event.severity == Finding::Severity::Critical;
        sentence = (isCritical ? QObject::tr("Critical: %1") : QObject::tr("Warning: %1")).arg(sentence);
    }
    return {QUuid::createUuid().toString(QUuid::Id128), cache, event,
            "[" + chatNameOf(cache) + "] " + chatText(sentence, trusted)};
}

Alert Alert::fromJson(const QJsonObject& posted) {
    return {posted["id"].toString(), posted["cache"].toString(), HistoryEvent::fromJson(posted),
            posted["text"].toString()};
}

QJsonObject Alert::json() const {
    QJsonObject object = event.json(cache);
    object.remove("who");
    object.insert("id", id);
    object.insert("text", text);
    return object;
}

std::vector<Alert> nextMessageAmong(const std::vector<Alert>& waiting) {
    constexpr std::size_t mostApart = 8;
    if (waiting.size() > mostApart) {
        return waiting;
    }
    const HistoryEvent& oldest = waiting.front().event;
    std::vector<Alert> alike;
    std::size_t subjects = 0;
    for (const Alert& alert : waiting) {
        if (alert.event.kind != oldest.kind) {
            continue;
        }
        // Or an opening could overtake the resolution before it.
        if (alert.event.type != oldest.type) {
            break;
        }
        alike.push_back(alert);
        subjects += static_cast<std::size_t>(std::max<qsizetype>(alert.event.subjects.size(), 1));
    }
    alike.resize(subjects > Finding::mostNamedSingly ? alike.size() : 1);
    return alike;
}

QJsonObject messageOf(const std::vector<Alert>& alerts) {
    return alerts.size() == 1 ? alerts.front().json() : messageOfStorm(alerts);
}

} // namespace herdlock::ops
