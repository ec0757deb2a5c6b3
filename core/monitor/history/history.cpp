#include "monitor/history/history.h"

#include "base/text/json_values.h"

#include <QJsonDocument>

namespace herdlock::ops {
namespace {

constexpr int linesVersion = 1;

constexpr auto partNames = std::to_array<std::pair<HistoryQuery::Parts, const char*>>(
    {{HistoryQuery::Parts::Events, "events"},
     {HistoryQuery::Parts::Figures, "figures"},
     {HistoryQuery::Parts::EventsAndFigures, "events-and-figures"},
     {HistoryQuery::Parts::HoldTimes, "hold-times"},
     {HistoryQuery::Parts::All, "all"}});

QJsonObject jsonOfSpan(const TimeSpan& span, QJsonObject more) {
    more.insert("from_ms", millisOf(span.from));
    more.insert("until_ms", millisOf(span.until));
    return more;
}

TimeSpan spanIn(const QJsonObject& line) {
    return {timeIn(line["from_ms"]), timeIn(line["until_ms"])};
}

QJsonObject jsonOfHoldTimes(const FamilyHoldTimes& holds) {
    return {{"family", holds.family},
            {"count", static_cast<qint64>(holds.times.count)},
            {"median_ms", jsonOf(Ttl(holds.times.median))},
            {"p99_ms", jsonOf(Ttl(holds.times.p99))},
            {"longest_ms", jsonOf(Ttl(holds.times.longest))},
            {"stuck", static_cast<qint64>(holds.stuck)},
            {"exact", holds.areExact},
            {"longest_lock", holds.longestLock},
            {"database", qint64{holds.database}}};
}

FamilyHoldTimes holdTimesIn(const QJsonObject& line) {
    const auto count = [&](const char* name) { return static_cast<std::size_t>(line[name].toInteger()); };
    const auto time = [&](const char* name) { return timeIn(line[name]).time_since_epoch(); };
    return {line["family"].toString(),
            {count("count"), time("median_ms"), time("p99_ms"), time("longest_ms")},
            count("stuck"),
            line["exact"].toBool(),
            line["longest_lock"].toString(),
            static_cast<std::uint32_t>(count("database"))};
}

void takeLine(History& history, const QJsonObject& line) {
    if (const QJsonValue figures = line["figures"]; figures.isArray()) {
        history.series.add(sampleIn(figures.toArray(), timeIn(line["start_ms"])));
    } else if (const QJsonObject gap = line["gap"].toObject(); !gap.isEmpty()) {
        history.series.gaps.push_back({spanIn(gap), static_cast<std::size_t>(gap["looks"].toInteger())});
    } else if (line.contains("episode")) {
        history.episodes.push_back(Episode::fromJson(line["episode"].toObject()));
    } else if (line.contains("remark")) {
        history.remarks.push_back(HistoryEvent::fromJson(line["remark"].toObject()));
    } else if (line.contains("hold_times")) {
        history.holdTimes.push_back(holdTimesIn(line["hold_times"].toObject()));
    }
}

} // namespace

HistoryQuery::Parts HistoryQuery::partsNamed(const QString& name) {
    const auto* found =
        std::ranges::find(partNames, name, [](const auto& each) { return QString(each.second); });
    return found == partNames.end() ? Parts::All : found->first;
}

QString nameOf(HistoryQuery::Parts parts) {
    return std::ranges::find(partNames, parts, [](const auto& each) { return each.first; })->second;
}

CacheEvents eventsOfAll(const std::vector<History>& histories) {
    CacheEvents all;
    for (const History& history : histories) {
        for (HistoryEvent& event : history.events()) {
            all.emplace_back(history.cache, std::move(event));
        }
    }
    std::ranges::stable_sort(all, {}, [](const auto& each) { return each.second.time; });
    return all;
}

std::vector<HistoryEvent> History::events() const {
    std::vector<HistoryEvent> all;
    // Within one look, what ended comes before what began.
    for (const Episode& episode : episodes) {
        if (auto resolution = HistoryEvent::resolutionOf(episode);
            resolution && resolution->time > episode.opened) {
            all.push_back(std::move(*resolution));
        }
    }
    for (const Episode& episode : episodes) {
        all.push_back(HistoryEvent::openingOf(episode));
        if (auto resolution = HistoryEvent::resolutionOf(episode);
            resolution && resolution->time <= episode.opened) {
            all.push_back(std::move(*resolution));
        }
    }
    all.insert(all.end(), remarks.begin(), remarks.end());
    std::erase_if(all, [this](const HistoryEvent& event) { return !series.span.contains(event.time); });
    std::ranges::stable_sort(all, {}, &HistoryEvent::time);
    return all;
}

QByteArray History::lines() const {
    QByteArray text;
    const auto add = [&](const QJsonObject& line) { text += jsonLine(line) + '\n'; };
    add(jsonOfSpan(series.span, {{"herdlock_history", linesVersion},
                                 {"cache", cache},
                                 {"step_ms", jsonOf(Ttl(series.step))},
                                 {"lacks_episodes", lacksEpisodes}}));
    for (const HealthSample& sample : series.samples) {
        add({{"start_ms", millisOf(sample.start)}, {"figures", jsonOf(sample)}});
    }
    for (const Gap& gap : series.gaps) {
        add({{"gap", jsonOfSpan(gap.span, {{"looks", static_cast<qint64>(gap.looks)}})}});
    }
    for (const Episode& episode : episodes) {
        add({{"episode", episode.json()}});
    }
    for (const HistoryEvent& remark : remarks) {
        add({{"remark", remark.json(cache)}});
    }
    for (const FamilyHoldTimes& holds : holdTimes) {
        add({{"hold_times", jsonOfHoldTimes(holds)}});
    }
    return text;
}

Result<History> History::fromLines(const QByteArray& lines) {
    const QByteArrayList all = lines.trimmed().split('\n');
    const QJsonObject head = QJsonDocument::fromJson(all.front()).object();
    History history{.cache = head["cache"].toString(),
                    .series = {spanIn(head), timeIn(head["step_ms"]).time_since_epoch()},
                    .lacksEpisodes = head["lacks_episodes"].toBool()};
    if (const int version = head["herdlock_history"].toInt(); version > linesVersion) {
        return failure(ErrorCode::Unsupported, QObject::tr("It is a newer Herdlock (format %1).").arg(version));
    }
    if (!head.contains("herdlock_history") || history.series.step <= 0ms) {
        return failure(ErrorCode::Unsupported, QObject::tr("Its answer is not a history of Herdlock's."));
    }
    for (qsizetype number = 1; number < all.size(); ++number) {
        const QJsonDocument line = QJsonDocument::fromJson(all[number]);
        if (!line.isObject()) {
            return failure(ErrorCode::Unsupported,
                           QObject::tr("Line %1 of its answer is not JSON.").arg(number + 1));
        }
        takeLine(history, line.object());
    }
    return history;
}

} // namespace herdlock::ops
