#include "ui/lab/code_picture.h"

#include "training/lab/lane_code.h"
#include "ui/common/theme.h"

namespace herdlock::ui {
namespace {

constexpr int codeLineHeight = 20;
constexpr int codeTitleHeight = 28;

std::size_t codeRowsOf(const lab::Setup& setup) {
    return (setup.lanes.size() + 1) / 2;
}

} // namespace

QSize leastCodeSize(const lab::Setup& setup) {
    std::size_t lines = 0;
    for (const lab::LaneSpec& lane : setup.lanes) {
        lines = std::max(lines, codeOf(lane, setup).size());
    }
    return {720, static_cast<int>(codeRowsOf(setup) * (lines * codeLineHeight + codeTitleHeight + 36))};
}

void paintCode(const Canvas& canvas, const QSizeF& size, const lab::Setup& setup) {
    const QFont prose = canvas.painter.font();
    const double pitch = (size.width() + Canvas::gap) / (setup.lanes.size() > 1 ? 2 : 1);
    for (std::size_t place = 0; place < setup.lanes.size(); ++place) {
        QRectF card = rowOf({pitch - Canvas::gap, size.height()}, codeRowsOf(setup), place / 2);
        card.translate(place % 2 == 0 ? 0 : pitch, 0);
        const QRectF inside = canvas.card(card);
        canvas.painter.setFont(prose);
        canvas.setType(15, true);
        canvas.write(inside, Tone::Plain, setup.lanes[place].title());
        canvas.painter.setFont(fixedFont());
        QRectF row(inside.left(), inside.top() + codeTitleHeight, inside.width(), codeLineHeight);
        for (const auto& [text, differs] : codeOf(setup.lanes[place], setup)) {
            if (differs) {
                canvas.painter.fillRect(row.adjusted(-6, 0, 6, 0), canvas.colours.wash(Tone::Accent));
            }
            canvas.setType(14, differs);
            canvas.write(row, differs ? Tone::Plain : Tone::Muted, text, Qt::AlignVCenter);
            row.translate(0, codeLineHeight);
        }
    }
}

} // namespace herdlock::ui
