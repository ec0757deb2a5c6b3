#include "ui/lab/mechanism_picture.h"

#include "training/lab/sequence.h"
#include "ui/common/badge.h"

namespace herdlock::ui {
namespace {

/// How a step is drawn: as a dot between its client and a box.
struct Flight {
    bool isAtDatabase;
    bool isOutbound;
    Tone tone;
};

std::optional<Flight> flightOf(lab::Step::Kind kind) {
    using enum lab::Step::Kind;
    switch (kind) {
    case Hit:
    case Wakes:
        return Flight{false, false, Tone::Good};
    case Miss:
    case CacheDown:
        return Flight{false, false, Tone::Muted};
    case LockTaken:
        return Flight{false, true, Tone::Accent};
    case LockRefused:
        return Flight{false, false, Tone::Accent};
    case Stored:
        return Flight{false, true, Tone::Good};
    case CallsOrigin:
        return Flight{true, true, Tone::Warning};
    case OriginAnswers:
        return Flight{true, false, Tone::Good};
    case OriginFails:
        return Flight{true, false, Tone::Bad};
    default:
        return std::nullopt;
    }
}

QString tenthsOf(Millis time) {
    return QObject::tr("%L1 s").arg(secondsOf(time), 0, 'f', 1);
}

bool hasMostlyFailed(const lab::LaneFrame& lane) {
    return 2 * std::ranges::count(lane.worst, lab::ClientActivity::Failed) > std::ssize(lane.worst);
}

class MechanismPainter {
public:
    MechanismPainter(const Canvas& canvas, const QRectF& area, const Moment& moment)
        : m_canvas(canvas), m_moment(moment), m_setup(moment.frame.setup), m_area(area) {
        constexpr double boxWidth = 158;
        const double boxHeight = std::min((area.height() - lineHeight - 6) / 2, 58.0);
        const double top = area.top() + std::max((area.height() - lineHeight - 2 * boxHeight - 14) / 2, 0.0);
        const double between = std::min(area.height() - lineHeight - 2 - 2 * boxHeight, 10.0);
        m_cache = {area.right() - boxWidth, top, boxWidth, boxHeight};
        m_database = m_cache.translated(0, boxHeight + between);

        const QRectF room = area.adjusted(0, 0, -boxWidth - std::max(area.width() / 9, 34.0), -lineHeight - 2);
        m_columns = std::min(m_setup.clients, 10);
        while (rows() * room.width() / m_columns > room.height()) {
            ++m_columns;
        }
        m_pitch = std::min(room.width() / m_columns, 22.0);
        m_gridCorner = {room.left(), room.center().y() - rows() * m_pitch / 2};
    }

    void paint() const {
        for (const QRectF& box : {m_cache, m_database}) {
            m_canvas.painter.setPen(QPen(m_canvas.colours.edge, 1, Qt::DotLine));
            m_canvas.painter.drawLine(QLineF(m_gridCorner.x() + m_columns * m_pitch + 3, box.center().y(),
                                             box.left(), box.center().y()));
        }
        paintClients();
        paintCache(m_sample == nullptr ? lab::CacheState() : m_sample->scene->cache);
        paintDatabase(m_sample == nullptr ? 0 : m_sample->atOrigin);
        if (m_sample != nullptr && !isAtEnd()) {
            paintFlights();
        }
    }

private:
    static constexpr double lineHeight = 15;

    [[nodiscard]] int rows() const { return (m_setup.clients + m_columns - 1) / m_columns; }
    [[nodiscard]] bool isAtEnd() const {
        return m_moment.frame.over && m_moment.time >= m_moment.frame.elapsed;
    }

    /// The updater, which is one past the last client, is beside the grid.
    [[nodiscard]] QPointF placeOf(int client) const {
        const auto [row, column] =
            client < m_setup.clients ? std::div(client, m_columns) : std::div_t{rows() / 2, m_columns};
        return m_gridCorner + QPointF(column + 0.5, row + 0.5) * m_pitch;
    }

    void paintDoing(const QPointF& centre, double pitch, lab::ClientActivity doing) const {
        constexpr std::array tones{Tone::Good, Tone::Accent, Tone::Warning, Tone::Warning,
                                   Tone::Bad,  Tone::Bad,    Tone::Muted};
        const Tone tone = doing == lab::ClientActivity::Late && m_isWaitingBetter
                              ? Tone::Warning
                              : tones.at(static_cast<std::size_t>(doing));
        QPainter& painter = m_canvas.painter;
        const QTransform before = painter.transform();
        painter.translate(centre);
        painter.scale(pitch / 11.5, pitch / 11.5);
        if (doing == lab::ClientActivity::Failed || doing == lab::ClientActivity::Empty) {
            painter.setPen(QPen(m_canvas.colours.ink(tone), 1.8));
            painter.drawLines({QLineF(-3.5, -3.5, 3.5, 3.5), QLineF(-3.5, 3.5, 3.5, -3.5)});
        } else {
            paintMark(painter, {}, tone, m_canvas.colours);
        }
        painter.setTransform(before);
    }

    void paintClients() const {
        std::span<const lab::ClientActivity> clients;
        if (m_sample != nullptr) {
            clients = isAtEnd() ? m_moment.lane.worst : m_sample->scene->clients;
        }
        for (int client = 0; client < m_setup.clients; ++client) {
            paintDoing(placeOf(client), m_pitch,
                       clients.empty() ? lab::ClientActivity::Down : clients[static_cast<std::size_t>(client)]);
        }
        m_canvas.setType(12);
        QRectF place(m_area.left(), m_area.bottom() - lineHeight, 0, lineHeight);
        if (clients.empty()) {
            m_canvas.write(place, Tone::Muted, QObject::tr("%L1 clients").arg(m_setup.clients));
        }
        // The worst first, because the last may find no room.
        const auto census = censusOf(clients);
        for (const auto& [doing, count] : std::vector(census.rbegin(), census.rend())) {
            // The leading figure beside it may count requests.
            const bool namesUnit = isAtEnd() && doing == census.rbegin()->first && count > 1;
            const QString text = (namesUnit ? QObject::tr("%L1 users %2") : QString("%L1 %2"))
                                     .arg(count)
                                     .arg(isAtEnd() ? pastCaptionOf(doing) : captionOf(doing));
            if (const double width = 13 + m_canvas.widthOf(text); place.left() + width < m_area.right() + 8) {
                paintDoing(place.topLeft() + QPointF(5, 8), 10, doing);
                m_canvas.write(place.translated(13, 0), Tone::Muted, text);
                place.translate(width + 9, 0);
            }
        }
    }

    /// A box has its name and its state, a bar, and a line of detail.
    struct Box {
        QString name;
        QString state;
        Tone tone;
        double share;
        QString detail;
        Tone detailTone;
    };

    void paintBox(const QRectF& area, const Box& box) const {
        const bool isLive = m_sample != nullptr;
        m_canvas.painter.setPen(isLive && box.tone == Tone::Bad ? m_canvas.colours.bad : m_canvas.colours.edge);
        m_canvas.painter.setBrush(m_canvas.colours.window);
        m_canvas.painter.drawRoundedRect(area, 6, 6);
        const double margin = std::max((area.height() - 37) / 2, 1.5);
        const QRectF inside = area.adjusted(8, margin, -8, -margin);
        m_canvas.setType(12, true);
        m_canvas.write(inside, Tone::Plain, box.name);
        m_canvas.bar({inside.left(), inside.top() + 17, inside.width(), 4}, isLive ? box.share : 0, box.tone);
        if (isLive) {
            m_canvas.write(inside, box.tone, box.state, Qt::AlignRight);
            m_canvas.setType(12);
            m_canvas.write(inside.translated(0, 21), box.detailTone, box.detail);
        }
    }

    [[nodiscard]] QString lockIn(const lab::CacheState& cache) const {
        if (m_setup.keys > 1) {
            return QObject::tr("Locked: %L1").arg(cache.lockedKeys);
        }
        if (!cache.holder) {
            return QObject::tr("No lock");
        }
        return QObject::tr("Lock: %1, %2")
            .arg(nameOfClient(*cache.holder, m_setup).toLower(),
                 cache.leaseLeft ? tenthsOf(*cache.leaseLeft) : "∞");
    }

    void paintCache(const lab::CacheState& cache) const {
        Box box{QObject::tr("Cache"), QObject::tr("TTL %1").arg(tenthsOf(cache.valueLeft)),
                Tone::Good,           secondsOf(cache.valueLeft) / secondsOf(m_setup.ttl),
                lockIn(cache),        cache.lockedKeys > 0 ? Tone::Accent : Tone::Muted};
        if (cache.isDown) {
            box = {box.name, QObject::tr("down"), Tone::Bad, 0, {}, Tone::Muted};
        } else if (m_setup.keys > 1) {
            box.state = QObject::tr("%L1 of %L2 keys").arg(cache.cachedKeys).arg(m_setup.keys);
            box.share = 1.0 * cache.cachedKeys / m_setup.keys;
        } else if (cache.valueLeft <= 0ms) {
            box.state = QObject::tr("key missing");
            box.tone = Tone::Warning;
        }
        paintBox(m_cache, box);
    }

    void paintDatabase(int calls) const {
        const int queued = calls - m_setup.capacity;
        paintBox(m_database,
                 {QObject::tr("Database"),
                  calls == 0 ? QObject::tr("idle") : QObject::tr("%L1 at once").arg(calls),
                  queued > 0 ? Tone::Bad : Tone::Good, 1.0 * calls / m_setup.capacity,
                  queued > 0 ? QObject::tr("Queue: %L1 calls").arg(queued) : QObject::tr("No queue"),
                  queued > 0 ? Tone::Bad : Tone::Muted});
    }

    /// A request takes a fraction of a millisecond, which nobody could see.
    void paintFlights() const {
        constexpr Millis flightTime = 350ms;
        m_canvas.painter.setPen(QPen(m_canvas.colours.surface, 1));
        const lab::Sample* first = m_moment.lane.sampleAt(m_moment.time - flightTime);
        for (const lab::Sample& sample : std::span(first, m_sample + 1)) {
            for (const lab::Step& step : sample.scene->steps) {
                const double flown = secondsOf(m_moment.time - step.at) / secondsOf(flightTime);
                if (const auto flight = flightOf(step.kind); flight && flown >= 0 && flown < 1) {
                    const QRectF& box = flight->isAtDatabase ? m_database : m_cache;
                    const QLineF way(placeOf(step.client), {box.left(), box.center().y()});
                    m_canvas.painter.setBrush(m_canvas.colours.ink(flight->tone));
                    m_canvas.painter.drawEllipse(way.pointAt(flight->isOutbound ? flown : 1 - flown), 3.5, 3.5);
                }
            }
        }
    }

    const Canvas& m_canvas;
    const Moment& m_moment;
    const lab::Setup& m_setup;
    const lab::Sample* m_sample = m_moment.lane.sampleAt(m_moment.time);
    /// Beside a lane that has failed, a lane that only made its users wait must look better.
    bool m_isWaitingBetter = isAtEnd() && std::ranges::any_of(m_moment.frame.lanes, hasMostlyFailed);
    QRectF m_area;
    QRectF m_cache;
    QRectF m_database;
    QPointF m_gridCorner;
    int m_columns = 1;
    double m_pitch = 1;
};

} // namespace

void paintMechanism(const Canvas& canvas, const QRectF& area, const Moment& moment) {
    MechanismPainter(canvas, area, moment).paint();
}

} // namespace herdlock::ui
