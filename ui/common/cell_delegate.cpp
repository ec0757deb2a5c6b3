#include "ui/common/cell_delegate.h"

#include "ui/common/theme.h"

#include <QPainter>
#include <QPainterPath>
#include <QTextLayout>

namespace herdlock::ui {
namespace {

void paintBar(QPainter& painter, QRectF track, double share, const QColor& ink, const Colours& colours) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours.edge);
    painter.drawRoundedRect(track, 3, 3);
    track.setWidth(std::clamp(track.width() * share, track.height(), track.width()));
    painter.setBrush(ink);
    painter.drawRoundedRect(track, 3, 3);
}

void paintSpread(QPainter& painter, const QRectF& area, const std::vector<double>& shares,
                 const Colours& colours) {
    const double width = area.width() / static_cast<double>(shares.size());
    for (QRectF slot(area.left(), area.top(), width - 1, area.height()); const double share : shares) {
        const double height = share > 0 ? std::max(area.height() * share, 2.0) : 1;
        painter.fillRect(slot.adjusted(0, slot.height() - height, 0, 0),
                         share > 0 ? colours.accent : colours.edge);
        slot.translate(width, 0);
    }
}

QFont smallOf(QFont font) {
    font.setPointSizeF(font.pointSizeF() * 0.88);
    return font;
}

void paintCurve(QPainter& painter, const QRectF& area, const QList<QPointF>& curve, const Colours& colours) {
    QPainterPath path;
    for (bool joins = false; const QPointF& point : curve) {
        const QPointF at(area.left() + point.x() * area.width(), area.bottom() - point.y() * area.height());
        if (!std::exchange(joins, !qIsNaN(point.y())) && joins) {
            path.moveTo(at - QPointF(1, 0));
        }
        if (joins) {
            path.lineTo(at);
        }
    }
    painter.fillRect(area, colours.wash(Tone::Muted));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(path, QPen(colours.accent, 1.4));
}

/// Takes its room from the left of `area`.
void paintSwitch(QPainter& painter, QRect& area, bool isOn, const Colours& colours) {
    const QRectF track(area.left(), area.center().y() - 7, 28, 16);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(isOn ? colours.accent : colours.faint);
    painter.drawRoundedRect(track, 8, 8);
    painter.setBrush(colours.surface);
    painter.drawEllipse(QPointF(isOn ? track.right() - 8 : track.left() + 8, track.center().y()), 6, 6);
    area.setLeft(area.left() + 36);
}

/// The second is elided if the text goes on.
QString inTwoLines(const QString& text, const QFont& font, int width) {
    QTextLayout layout(text, font);
    layout.beginLayout();
    QTextLine first = layout.createLine();
    first.setLineWidth(width);
    const int length = first.textLength();
    layout.endLayout();
    return length == text.size() ? text
                                 : text.left(length) + '\n' +
                                       QFontMetrics(font).elidedText(text.mid(length), Qt::ElideRight, width);
}

/// Leaves in `area` the room for the text.
void paintExtras(QPainter& painter, QRect& area, const Cell& cell, const QStyleOptionViewItem& option,
                 int alignment) {
    const Colours& colours = Colours::of(option.palette);
    if (cell.bar) {
        constexpr int barWidth = 46;
        paintBar(painter, QRectF(area.left(), area.center().y() - 2, barWidth, 6), *cell.bar,
                 colours.ink(cell.tone), colours);
        area.setLeft(area.left() + barWidth + 6);
    }
    if (cell.form == Cell::Form::Switch) {
        paintSwitch(painter, area, cell.tone != Tone::Muted, colours);
    }
    if (!cell.tag.isEmpty()) {
        const Pill tag{cell.tag, Tone::Muted, false};
        const QRect place = QStyle::alignedRect(option.direction, Qt::AlignRight | Qt::AlignVCenter,
                                                tag.size(option.font), area);
        tag.paint(painter, place, option.font, colours);
        area.setRight(place.left() - 6);
    }
    if (cell.note.isEmpty() && cell.curve.isEmpty()) {
        return;
    }
    const int line = option.fontMetrics.height();
    const int gap = std::clamp((area.height() / 2) - line - 4, 0, 2);
    const QRect below(area.left(), area.center().y() + 1 + gap, area.width(), line);
    area = below.translated(0, -line - gap);
    if (cell.curve.isEmpty()) {
        painter.setFont(smallOf(option.font));
        painter.setPen(colours.muted);
        painter.drawText(below, alignment,
                         painter.fontMetrics().elidedText(cell.note, Qt::ElideRight, below.width()));
    } else {
        paintCurve(painter, below, cell.curve, colours);
    }
}

} // namespace

void CellDelegate::fold(std::optional<int> from, int into) {
    m_folded = from;
    m_foldedInto = into;
}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    auto cell = index.data(Cell::role).value<Cell>();
    if (m_folded && index.column() == m_foldedInto) {
        const QString folded = index.siblingAtColumn(*m_folded).data().toString();
        cell.note = cell.note.isEmpty() ? folded : folded + " · " + cell.note;
    }
    const Colours& colours = Colours::of(option.palette);
    QRect area = option.rect.adjusted(10, 0, -10, -1);
    painter->save();
    painter->setClipRect(option.rect);
    painter->fillRect(option.rect,
                      option.state.testFlag(QStyle::State_Selected) ? colours.selection : colours.surface);
    painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), colours.line);

    if (!cell.spread.empty()) {
        paintSpread(*painter, area.adjusted(0, 8, 0, -8), cell.spread, colours);
    } else if (cell.form == Cell::Form::Pill) {
        const Pill pill{cell.text, cell.tone};
        pill.paint(*painter,
                   QStyle::alignedRect(option.direction, Qt::AlignLeft | Qt::AlignVCenter,
                                       pill.size(option.font), area),
                   option.font, colours);
    } else {
        const int alignment = index.data(Qt::TextAlignmentRole).toInt();
        paintExtras(*painter, area, cell, option, alignment);
        const bool isName = cell.form == Cell::Form::Name;
        painter->setFont(isName ? fixedFont() : option.font);
        painter->setPen(cell.bar ? colours.text : colours.ink(cell.tone));
        const QString line = cell.text.left(2000);
        if (cell.form == Cell::Form::TwoLines) {
            painter->drawText(area, alignment, inTwoLines(line, option.font, area.width()));
        } else {
            // Keys of one family differ at their ends.
            painter->drawText(area, alignment | Qt::TextSingleLine,
                              painter->fontMetrics().elidedText(line, isName ? Qt::ElideMiddle : Qt::ElideRight,
                                                                area.width()));
        }
    }
    painter->restore();
}

} // namespace herdlock::ui
