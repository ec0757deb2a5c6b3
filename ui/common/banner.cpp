#include "ui/common/banner.h"

#include <QPainter>

namespace herdlock::ui {

Banner::Banner() {
    m_row->setContentsMargins(14, 8, 10, 8);
    m_row->setSpacing(10);
    m_row->addWidget(m_mark);
    m_row->addWidget(m_label, 1);
    hide();
}

void Banner::say(Tone tone, const QString& text) {
    m_tone = tone;
    m_text = text;
    m_mark->setTone(tone);
    // A command's last words can run to many lines.
    m_label->display(text.section('\n', 0, 5));
    setAccessibleName(text);
    setVisible(!text.isEmpty());
    update();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(Colours::of(palette()).wash(m_tone));
    painter.drawRoundedRect(rect(), 8, 8);
}

} // namespace herdlock::ui
