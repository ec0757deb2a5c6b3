#include "ui/lab/lane_picture.h"

#include "ui/common/badge.h"
#include "ui/common/fact_list.h"
#include "ui/common/time_chart.h"

#include <cmath>

namespace herdlock::ui {
namespace {

Tone toneOfLane(const lab::LaneSpec& spec) {
    constexpr std::array tones{Tone::Bad,  Tone::Warning, Tone::Accent, Tone::Good,
                               Tone::Good, Tone::Good,    Tone::Bad};
    return spec.jitter ? Tone::Good : tones.at(static_cast<std::size_t>(spec.defence));
}

std::vector<Fact> figuresOf(const lab::LaneFrame& lane) {
    const lab::Figures figures = lane.figures();
    const auto count = [](int number) { return QString("%L1").arg(number); };
    std::vector<Fact> facts{
        {QObject::tr("Origin calls"), count(figures.originCalls)},
        {QObject::tr("Peak at once"), count(figures.peak)},
        {QObject::tr("p50 latency"), lab::shownLatency(figures.p50)},
        {QObject::tr("p99 latency"), lab::shownLatency(figures.p99)},
        {QObject::tr("Errors"), count(figures.errors), figures.errors > 0 ? Tone::Bad : Tone::Plain},
        {QObject::tr("Empty answers"), count(figures.empty), figures.empty > 0 ? Tone::Accent : Tone::Plain}};
    for (Fact& fact : facts) {
        fact.value = lane.samples.empty() ? "–" : fact.value;
    }
    return facts;
}

/// What awaits the next holder, or became of a stalled one's result.
QString noteOn(const lab::LaneFrame& lane) {
    if (lane.forNextHolder) {
        return lane.forNextHolder == lab::Trouble::Kill ? QObject::tr("The next holder is killed")
                                                        : QObject::tr("The next holder stalls");
    }
    const lab::Figures figures = lane.figures();
    if (figures.overwritten > 0) {
        return QObject::tr("Newer values overwritten: %L1").arg(figures.overwritten);
    }
    return figures.fenced > 0 ? QObject::tr("Late results refused: %L1").arg(figures.fenced) : QString();
}

class LanePainter {
public:
    LanePainter(QPainter& painter, const lab::Frame& frame, const Colours& colours)
        : m_painter(painter), m_frame(frame), m_colours(colours) {
        double calls = frame.setup.capacity * 1.5;
        auto slowest = static_cast<double>(frame.setup.originTime.count());
        for (const lab::LaneFrame& lane : frame.lanes) {
            calls = std::max<double>(calls, lane.figures().peak);
            for (const lab::Sample& sample : lane.samples) {
                slowest = std::max(slowest, sample.slowest.count());
            }
        }
        m_mostCalls = TimeChart::roundedUp(calls);
        m_slowest = TimeChart::roundedUp(slowest);
    }

    void paint(const QRectF& card, const lab::LaneFrame& lane) {
        constexpr double figuresWidth = 178;
        m_painter.setPen(m_colours.line);
        m_painter.setBrush(m_colours.surface);
        m_painter.drawRoundedRect(card.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
        const double margin = std::min(card.height() / 16, 14.0);
        const QRectF inside = card.adjusted(16, margin, -16, -margin);
        const double clientsWidth = std::clamp(inside.width() * 0.22, 150.0, 260.0);
        // A tall card has its figures above the charts, which would otherwise be narrow.
        const bool tall = inside.height() > 0.42 * inside.width();
        const QRectF rest = tall ? inside.adjusted(0, 88, 0, 0) : inside.adjusted(figuresWidth, 0, 0, 0);
        paintFigures(
            {inside.topLeft(), tall ? QSizeF(inside.width(), 70) : QSizeF(figuresWidth, inside.height())},
            tall ? 6 : 2, lane);
        paintCharts(rest.adjusted(44, 0, -clientsWidth - 26, 0), lane);
        paintClients(rest.adjusted(rest.width() - clientsWidth, 0, 0, 0), lane);
    }

private:
    static constexpr int smallType = 11;
    static constexpr double lineHeight = 15;

    void setType(int pixels, bool bold = false) {
        QFont font = m_painter.font();
        font.setPixelSize(pixels);
        font.setBold(bold);
        m_painter.setFont(font);
    }

    void write(const QRectF& area, Tone tone, const QString& text, int flags = Qt::AlignLeft) {
        m_painter.setPen(m_colours.ink(tone));
        m_painter.drawText(area, flags | Qt::TextDontClip, text);
    }

    void paintFigures(const QRectF& area, int columns, const lab::LaneFrame& lane) {
        constexpr double titleHeight = 22;
        setType(lane.spec.jitter ? 14 : 15, true);
        write(area, toneOfLane(lane.spec), lane.spec.title());
        const double rowHeight = std::min((area.height() - titleHeight) * columns / 6, 54.0);
        const int valueType = std::clamp(static_cast<int>(rowHeight) - 20, 13, 20);
        for (int place = 0; const Fact& fact : figuresOf(lane)) {
            const auto [row, column] = std::div(place++, columns);
            const QRectF cell = area.translated(column * area.width() / columns,
                                                titleHeight + (row + 1) * rowHeight - valueType - 17);
            setType(smallType);
            write(cell, Tone::Muted, fact.name);
            setType(valueType, true);
            write(cell.translated(0, 13), fact.tone, fact.value);
        }
    }

    void paintCharts(const QRectF& area, const lab::LaneFrame& lane) {
        const auto seconds = [](Millis time) { return std::chrono::duration<double>(time).count(); };
        TimeChart origin{.title = QObject::tr("Requests at the origin (a model)"),
                         .seconds = seconds(m_frame.setup.duration),
                         .top = m_mostCalls,
                         .ink = m_colours.ink(toneOfLane(lane.spec)),
                         .valueText = [](double calls) { return QString("%L1").arg(calls); },
                         .limit = {{static_cast<double>(m_frame.setup.capacity), QObject::tr("capacity")}},
                         .showsTimes = false};
        TimeChart latency{.title = QObject::tr("Slowest request"),
                          .seconds = origin.seconds,
                          .top = m_slowest,
                          .ink = m_colours.muted,
                          .valueText = [](double ms) { return lab::shownLatency(lab::Latency(ms)); }};
        for (const lab::Sample& sample : lane.samples) {
            origin.points.emplace_back(seconds(sample.at), sample.atOrigin);
            latency.points.emplace_back(seconds(sample.at), sample.slowest.count());
        }
        for (const lab::Mark& mark : lane.marks) {
            origin.events.push_back({seconds(mark.at), seconds(mark.at + mark.lasts), captionOf(mark.trouble)});
            latency.events.push_back({origin.events.back().from, origin.events.back().to, {}});
        }
        const double gap = area.height() > 160 ? 1.8 * lineHeight : 1.3 * lineHeight;
        const double plots = area.height() - 2 * lineHeight - gap - 2;
        const QRectF upper(area.left(), area.top() + lineHeight + 2, area.width(), plots * 0.6);
        const QRectF lower(area.left(), upper.bottom() + gap, area.width(), plots * 0.4);
        setType(smallType);
        origin.paint(m_painter, upper, m_colours);
        latency.paint(m_painter, lower, m_colours);
        // A few are always on their way.
        if (const int open = lane.figures().unfinished; open >= 20) {
            write(lower.translated(0, -lineHeight - 1), Tone::Warning, QObject::tr("%L1 unanswered").arg(open),
                  Qt::AlignRight);
        }
    }

    void paintDoing(const QPointF& centre, double pitch, lab::ClientActivity doing) {
        constexpr std::array tones{Tone::Good,   Tone::Warning, Tone::Bad,
                                   Tone::Accent, Tone::Plain,   Tone::Muted};
        const QTransform before = m_painter.transform();
        m_painter.translate(centre);
        m_painter.scale(pitch / 11.5, pitch / 11.5);
        if (doing == lab::ClientActivity::Failed) {
            m_painter.setPen(QPen(m_colours.text, 1.8));
            m_painter.drawLines({QLineF(-3.5, -3.5, 3.5, 3.5), QLineF(-3.5, 3.5, 3.5, -3.5)});
        } else {
            paintMark(m_painter, {}, tones.at(static_cast<std::size_t>(doing)), m_colours);
        }
        m_painter.setTransform(before);
    }

    void paintClients(const QRectF& area, const lab::LaneFrame& lane) {
        setType(smallType);
        const QString note = noteOn(lane);
        if (note.isEmpty()) {
            write(area, Tone::Muted,
                  m_frame.over ? QObject::tr("Clients at the end") : QObject::tr("Clients now"));
        } else {
            write(area, Tone::Accent, note);
        }
        // Two lines of legend are kept free, so that the grid does not jump.
        const QRectF room = area.adjusted(0, lineHeight + 3, 0, -2 * lineHeight - 2);
        const int count = m_frame.setup.clients;
        int columns = std::min(count, 12);
        const auto rows = [&] { return (count + columns - 1) / columns; };
        while (rows() * room.width() / columns > room.height()) {
            ++columns;
        }
        const double pitch = std::min(room.width() / columns, 22.0);
        for (int client = 0; client < count; ++client) {
            const auto [row, column] = std::div(client, columns);
            paintDoing(room.topLeft() + QPointF(column + 0.5, row + 0.5) * pitch, pitch,
                       lane.clients.empty() ? lab::ClientActivity::Down
                                            : lane.clients[static_cast<std::size_t>(client)]);
        }
        QPointF place(area.left(), room.top() + rows() * pitch + 4);
        for (const auto& [doing, number] : lane.census()) {
            const QString text = QString("%L1 %2").arg(number).arg(captionOf(doing));
            const double width = 12 + m_painter.fontMetrics().horizontalAdvance(text);
            if (place.x() + width > area.right() + 12) {
                place = {area.left(), place.y() + lineHeight - 1};
            }
            paintDoing(place + QPointF(4, 7), 9, doing);
            write({place + QPointF(12, 0), QSizeF(width, lineHeight)}, Tone::Muted, text);
            place.rx() += width + 8;
        }
    }

    QPainter& m_painter;
    const lab::Frame& m_frame;
    const Colours& m_colours;
    double m_mostCalls;
    double m_slowest;
};

} // namespace

void paintLanes(QPainter& painter, const QSizeF& size, const lab::Frame& frame, const Colours& colours) {
    constexpr double gap = 10;
    painter.setRenderHint(QPainter::Antialiasing);
    LanePainter lanes(painter, frame, colours);
    QRectF card(0, 0, size.width(), (size.height() + gap) / static_cast<double>(frame.lanes.size()) - gap);
    for (const lab::LaneFrame& lane : frame.lanes) {
        lanes.paint(card, lane);
        card.translate(0, card.height() + gap);
    }
}

QString describeLane(const lab::LaneFrame& lane) {
    QStringList parts;
    for (const Fact& fact : figuresOf(lane)) {
        parts += fact.name + " " + fact.value;
    }
    return lane.spec.title() + ": " + parts.join(", ") + ".";
}

} // namespace herdlock::ui
