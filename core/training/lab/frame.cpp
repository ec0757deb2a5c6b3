#include "training/lab/frame.h"

namespace herdlock::ops::lab {

QString shownLatency(Latency latency) {
    const double ms = latency.count();
    if (ms >= 995) {
        return QObject::tr("%L1 s").arg(ms / 1000, 0, 'f', ms < 9950 ? 1 : 0);
    }
    return QObject::tr("%L1 ms").arg(ms, 0, 'f', ms < 9.95 ? 1 : 0);
}

QString shownFigure(const QString& name, double value) {
    return name.endsWith("_ms") ? shownLatency(Latency(value)) : QString("%L1").arg(qRound(value));
}

std::vector<std::pair<QString, double>> Figures::named() const {
    const auto rounded = [](Latency latency) { return std::round(latency.count() * 1000) / 1000; };
    return {{"requests", requests},
            {"origin_calls", originCalls},
            {"peak_concurrency", peak},
            {"p50_ms", rounded(p50)},
            {"p99_ms", rounded(p99)},
            {"errors", errors},
            {"empty", empty},
            {"waited", waited},
            {"rebuilt", rebuilt},
            {"unfinished", unfinished},
            {"stored", stored},
            {"fenced", fenced},
            {"overwritten", overwritten},
            {"slow_users", slowUsers}};
}

QStringList leadingFigures() {
    return {"origin_calls", "peak_concurrency", "slow_users", "waited", "rebuilt",
            "empty",        "errors",           "overwritten"};
}

QString plainTitleOf(const QString& figure) {
    const QStringList titles{QObject::tr("calls to the database"),
                             QObject::tr("database calls at once"),
                             QObject::tr("users who waited over a second"),
                             QObject::tr("requests that waited for a lock"),
                             QObject::tr("requests that paid for a rebuild"),
                             QObject::tr("empty answers"),
                             QObject::tr("requests that failed"),
                             QObject::tr("newer values overwritten")};
    return titles.value(leadingFigures().indexOf(figure), figure);
}

QString captionOf(ClientActivity doing) {
    const std::array captions{
        QObject::tr("served"),      QObject::tr("waiting briefly"),  QObject::tr("at the database"),
        QObject::tr("got nothing"), QObject::tr("waiting over 1 s"), QObject::tr("failed"),
        QObject::tr("down")};
    return captions.at(static_cast<std::size_t>(doing));
}

QString pastCaptionOf(ClientActivity worst) {
    switch (worst) {
    case ClientActivity::Served:
        return QObject::tr("never waited");
    case ClientActivity::Waiting:
        return QObject::tr("waited under 1 s");
    case ClientActivity::Late:
        return QObject::tr("waited over 1 s");
    default:
        return captionOf(worst);
    }
}

std::map<ClientActivity, int> censusOf(std::span<const ClientActivity> clients) {
    std::map<ClientActivity, int> counts;
    for (const ClientActivity doing : clients) {
        ++counts[doing];
    }
    return counts;
}

const Sample* LaneFrame::sampleAt(Millis time) const {
    const auto found = std::ranges::lower_bound(samples, time, {}, &Sample::at);
    if (found == samples.end()) {
        return samples.empty() ? nullptr : &samples.back();
    }
    return &*found;
}

Frame Frame::of(const Setup& setup) {
    Frame frame{.setup = setup};
    for (const LaneSpec& spec : setup.lanes) {
        frame.lanes.push_back({.spec = spec});
    }
    return frame;
}

QByteArray Frame::csv() const {
    QStringList heading{"lane", "strategy", "time_ms", "at_origin", "slowest_ms"};
    for (const auto& [name, value] : Figures().named()) {
        heading += name;
    }
    QString text = heading.join(',') + ",trouble\r\n";
    for (int number = 0; const LaneFrame& lane : lanes) {
        ++number;
        auto mark = lane.marks.begin();
        for (const Sample& sample : lane.samples) {
            QStringList cells{QString::number(number), lane.spec.name(), QString::number(sample.at.count()),
                              QString::number(sample.atOrigin),
                              QString::number(sample.slowest.count(), 'f', 2)};
            for (const auto& [name, value] : sample.totals.named()) {
                cells += QString::number(value, 'g', 12);
            }
            QStringList troubles;
            for (; mark != lane.marks.end() && mark->at <= sample.at; ++mark) {
                troubles += nameOf(mark->trouble);
            }
            text += cells.join(',') + "," + troubles.join(' ') + "\r\n";
        }
    }
    return text.toUtf8();
}

QString Frame::strain() const {
    // Under one in a hundred, it cannot move the p99.
    if (lateHits < 10 || lateHits * 100 < plainHits) {
        return {};
    }
    return QObject::
        tr("This machine is the bottleneck: %1% of plain cache hits took over %2, which no strategy causes. Use fewer clients, lanes or requests.")
            .arg(qRound(100.0 * lateHits / plainHits))
            .arg(displayText(longestHit));
}

} // namespace herdlock::ops::lab
