#include "ui/lab/sequence_picture.h"

namespace herdlock::ui {
namespace {

/// Where a step's arrow runs. The cache is to the left of the clients, and the database to their right.
enum class Arrow { None, ToCache, FromCache, ToDatabase, FromDatabase };

std::pair<Arrow, Tone> lookOf(lab::Step::Kind kind) {
    using enum lab::Step::Kind;
    switch (kind) {
    case Hit:
    case Wakes:
        return {Arrow::FromCache, Tone::Good};
    case Miss:
        return {Arrow::FromCache, Tone::Plain};
    case LockRefused:
        return {Arrow::FromCache, Tone::Accent};
    case Fenced:
    case CacheDown:
        return {Arrow::FromCache, Tone::Warning};
    case LockTaken:
    case LockRenewed:
    case BacksOff:
    case LockReleased:
        return {Arrow::ToCache, Tone::Accent};
    case Stored:
        return {Arrow::ToCache, Tone::Good};
    case CallsOrigin:
        return {Arrow::ToDatabase, Tone::Warning};
    case OriginAnswers:
        return {Arrow::FromDatabase, Tone::Good};
    case OriginFails:
        return {Arrow::FromDatabase, Tone::Bad};
    case Waits:
        return {Arrow::None, Tone::Accent};
    case GetsNothing:
        return {Arrow::None, Tone::Warning};
    default:
        return {Arrow::None, Tone::Bad};
    }
}

void paintArrow(const Canvas& canvas, const QLineF& line, Tone tone) {
    const QColor ink = canvas.colours.ink(tone);
    const double back = line.dx() > 0 ? -9 : 9;
    canvas.painter.setPen(QPen(ink, 1.8));
    canvas.painter.drawLine(line.p1(), line.p2() + QPointF(back, 0));
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(ink);
    canvas.painter.drawEllipse(line.p1(), 3, 3);
    canvas.painter.drawPolygon(
        QPolygonF{line.p2(), line.p2() + QPointF(back, -4.5), line.p2() + QPointF(back, 4.5)});
}

/// `span` runs from the cache's line to the database's.
void paintStep(const Canvas& canvas, lab::Step::Kind kind, const QPointF& client, const QLineF& span,
               double pitch) {
    const auto [arrow, tone] = lookOf(kind);
    const bool isLeft = arrow == Arrow::ToCache || arrow == Arrow::FromCache;
    const QPointF other = isLeft ? span.p1() : span.p2();
    QPointF centre = client;
    if (arrow != Arrow::None) {
        paintArrow(canvas,
                   arrow == Arrow::ToCache || arrow == Arrow::ToDatabase ? QLineF(client, other)
                                                                         : QLineF(other, client),
                   tone);
        centre.rx() += isLeft ? -pitch / 2 : pitch / 2;
    }
    canvas.setType(13, true);
    const double width = canvas.widthOf(captionOf(kind)) + 12;
    const QRectF label(centre.x() - width / 2, centre.y() - 9.5, width, 19);
    const double opacity = canvas.painter.opacity();
    canvas.painter.setOpacity(1);
    canvas.painter.fillRect(label, canvas.colours.surface);
    canvas.painter.setOpacity(opacity);
    if (arrow == Arrow::None) {
        canvas.painter.setPen(canvas.colours.ink(tone));
        canvas.painter.setBrush(canvas.colours.wash(tone));
        canvas.painter.drawRoundedRect(label, 5, 5);
    }
    canvas.write(label, tone, captionOf(kind), Qt::AlignCenter);
}

} // namespace

void paintSequence(const Canvas& canvas, const QSizeF& size, const lab::Sequence& sequence, std::size_t current,
                   const lab::Setup& setup) {
    const QRectF inside = canvas.card({{}, size});
    canvas.setType(15, true);
    if (sequence.steps.empty()) {
        canvas.write(inside, Tone::Muted, QObject::tr("No rebuild was recorded from this moment on."),
                     Qt::AlignCenter);
        return;
    }
    canvas.write(inside, Tone::Plain, sentenceOn(sequence.steps.at(current), setup), Qt::AlignHCenter);

    QStringList names{QObject::tr("Cache")};
    for (const std::uint16_t client : sequence.clients) {
        names += nameOfClient(client, setup);
    }
    names += QObject::tr("Database");
    const QRectF body = inside.adjusted(84, 54, -40, 0);
    const double pitch = body.width() / static_cast<double>(names.size() - 1);
    canvas.setType(13, true);
    for (int column = 0; const QString& name : std::as_const(names)) {
        const double x = body.left() + pitch * column++;
        canvas.write({x, body.top() - 22, 0, 20}, Tone::Plain, name, Qt::AlignCenter);
        canvas.painter.setPen(QPen(canvas.colours.edge, 1.5));
        canvas.painter.drawLine(QLineF(x, body.top(), x, body.bottom()));
    }

    // Where not all steps fit, the rows move up under the present one.
    const std::size_t rows =
        std::min(sequence.steps.size(), static_cast<std::size_t>(std::max(body.height() / 21, 1.0)));
    const std::size_t first = std::min(current - std::min(current, rows * 2 / 3), sequence.steps.size() - rows);
    const double rowHeight = std::min(body.height() / static_cast<double>(rows), 34.0);
    for (std::size_t row = 0; row < rows; ++row) {
        const lab::Step& step = sequence.steps.at(first + row);
        const double y = body.top() + rowHeight * (static_cast<double>(row) + 0.5);
        const auto column = std::ranges::find(sequence.clients, step.client) - sequence.clients.begin() + 1;
        const bool isCurrent = first + row == current;
        canvas.painter.setOpacity(first + row > current ? 0.22 : 1);
        canvas.setType(12, isCurrent);
        canvas.write({body.left() - 14, y, 0, 0}, isCurrent ? Tone::Plain : Tone::Muted,
                     QObject::tr("%L1 s").arg(secondsOf(step.at), 0, 'f', 3),
                     Qt::AlignRight | Qt::AlignVCenter);
        paintStep(canvas, step.kind, {body.left() + pitch * static_cast<double>(column), y},
                  {body.left(), y, body.right(), y}, pitch);
    }
    canvas.painter.setOpacity(1);
}

} // namespace herdlock::ui
