#include "ui/shell/sidebar.h"

#include "ui/common/label.h"
#include "ui/common/theme.h"

#include <QPainter>

namespace herdlock::ui {
namespace {

class SidebarEntry : public QAbstractButton {
public:
    SidebarEntry(const QString& title, QString icon) : m_icon(std::move(icon)) {
        setText(title);
        setCheckable(true);
        setFixedHeight(fontMetrics().height() + 16);
        setFocusPolicy(Qt::TabFocus);
        setAttribute(Qt::WA_Hover);
    }

    void setAlerts(int count) {
        if (std::exchange(m_alerts, count) == count) {
            return;
        }
        setAccessibleDescription(count == 0 ? QString() : Sidebar::tr("Problems: %1").arg(count));
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Colours& colours = Colours::of(palette());
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setOpacity(isEnabled() ? 1 : 0.4);
        painter.setPen(hasFocus() ? QPen(colours.accent) : Qt::NoPen);
        const QColor idle = underMouse() ? colours.wash(Tone::Muted) : Qt::transparent;
        painter.setBrush(isChecked() ? colours.selection : idle);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
        painter.drawPixmap(
            12, (height() - 18) / 2,
            tintedIcon(m_icon, isChecked() ? colours.accent : colours.muted, 18, devicePixelRatioF()));

        QFont lettering = font();
        lettering.setPointSizeF(lettering.pointSizeF() * 1.08);
        lettering.setWeight(isChecked() ? QFont::DemiBold : QFont::Normal);
        painter.setFont(lettering);
        painter.setPen(isChecked() ? colours.accent : colours.text);
        painter.drawText(rect().adjusted(40, 0, 0, 0), Qt::AlignVCenter, text());
        if (m_alerts > 0) {
            paintAlerts(painter, colours);
        }
    }

private:
    void paintAlerts(QPainter& painter, const Colours& colours) const {
        QFont lettering = font();
        lettering.setPointSizeF(lettering.pointSizeF() * 0.85);
        lettering.setBold(true);
        painter.setFont(lettering);
        const QString count = m_alerts > 99 ? "99+" : QString::number(m_alerts);
        const int wide = painter.fontMetrics().horizontalAdvance(count) + 15;
        const QRect bubble(width() - wide - 10, (height() - 18) / 2, wide, 18);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colours.bad);
        painter.drawRoundedRect(bubble, 9, 9);
        painter.setPen(colours.onAccent);
        painter.drawText(bubble, Qt::AlignCenter, count);
    }

    QString m_icon;
    int m_alerts = 0;
};

} // namespace

Sidebar::Sidebar() {
    setProperty("look", "sidebar");
    setFixedWidth(168);
    auto* brand = new Label("Herdlock", "title");
    brand->setContentsMargins(12, 0, 0, 8);
    m_column->setContentsMargins(10, 16, 10, 10);
    m_column->setSpacing(2);
    m_column->addWidget(brand);
    m_column->addStretch();
    connect(&m_entries, &QButtonGroup::idClicked, this, &Sidebar::chosen);
}

void Sidebar::addHeading(const QString& title) {
    auto* heading = new Label(title, "section");
    heading->setContentsMargins(12, 10, 0, 2);
    m_column->insertWidget(m_column->count() - 1, heading);
}

void Sidebar::addButton(QAction* action) {
    QPushButton* button = newButton(
        action->iconText() + "   " + action->shortcut().toString(QKeySequence::NativeText), "goTo", "tab");
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    m_column->addWidget(button);
}

void Sidebar::addEntry(const QString& title, const QString& icon) {
    auto* entry = new SidebarEntry(title, icon);
    m_entries.addButton(entry, static_cast<int>(m_entries.buttons().size()));
    m_column->insertWidget(m_column->count() - 1, entry);
}

void Sidebar::setCurrent(int entry) {
    m_entries.button(entry)->setChecked(true);
}

void Sidebar::setAlerts(int entry, int count) {
    dynamic_cast<SidebarEntry&>(*m_entries.button(entry)).setAlerts(count);
}

} // namespace herdlock::ui
