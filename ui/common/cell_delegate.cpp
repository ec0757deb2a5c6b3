#include "ui/common/cell_delegate.h"

#include "ui/common/theme.h"

#include <QPainter>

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

} // namespace

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    constexpr int barWidth = 46;
    const auto cell = index.data(Cell::role).value<Cell>();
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
        if (cell.bar) {
            paintBar(*painter, QRectF(area.left(), area.center().y() - 2, barWidth, 6), *cell.bar,
                     colours.ink(cell.tone), colours);
            area.setLeft(area.left() + barWidth + 6);
        }
        const bool isName = cell.form == Cell::Form::Name;
        painter->setFont(isName ? fixedFont() : option.font);
        painter->setPen(cell.bar ? colours.text : colours.ink(cell.tone));
        // Keys of one family differ at their ends.
        const QString text = painter->fontMetrics().elidedText(
            cell.text.left(2000), isName ? Qt::ElideMiddle : Qt::ElideRight, area.width());
        painter->drawText(area, index.data(Qt::TextAlignmentRole).toInt() | Qt::TextSingleLine, text);
    }
    painter->restore();
}

} // namespace herdlock::ui
