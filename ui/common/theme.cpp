#include "ui/common/theme.h"

#include "ui/common/colours.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QFile>
#include <QPainter>
#include <QSvgRenderer>

namespace herdlock::ui {
namespace {

constexpr const char* portalService = "org.freedesktop.portal.Desktop";
constexpr const char* portalPath = "/org/freedesktop/portal/desktop";
constexpr const char* portalSettings = "org.freedesktop.portal.Settings";
constexpr const char* appearanceGroup = "org.freedesktop.appearance";
constexpr const char* colourScheme = "color-scheme";

QPalette paletteOf(const Colours& colours) {
    QPalette palette(colours.surface, colours.window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, colours.faint);
    }
    palette.setColor(QPalette::Base, colours.surface);
    palette.setColor(QPalette::Highlight, colours.selection);
    palette.setColor(QPalette::PlaceholderText, colours.muted);
    palette.setColor(QPalette::Link, colours.accent);
    return palette;
}

QString styleSheetOf(const Colours& c) {
    QFile file(":/theme.qss");
    file.open(QIODevice::ReadOnly);
    QString sheet = file.readAll();
    const std::initializer_list<std::pair<const char*, QColor>> names{
        {"@window", c.window}, {"@surface", c.surface},     {"@sidebar", c.sidebar}, {"@line", c.line},
        {"@edge", c.edge},     {"@selection", c.selection}, {"@text", c.text},       {"@muted", c.muted},
        {"@faint", c.faint},   {"@onAccent", c.onAccent},   {"@accent", c.accent},   {"@bad", c.bad}};
    for (const auto& [name, colour] : names) {
        sheet.replace(name, colour.name());
    }
    return sheet;
}

} // namespace

Theme::Theme(Mode mode, QObject* parent)
    : QObject(parent),
      m_mode(mode),
      m_desktopIsDark(QApplication::palette().window().color().lightness() < 128) {
    QApplication::setStyle("Fusion");
    QFont font = QApplication::font();
    font.setFamilies({"Inter", font.family()});
    font.setPointSizeF(std::max(font.pointSizeF(), 9.75));
    QApplication::setFont(font);
    setMode(mode);
    followDesktop();
}

Theme::~Theme() {
    QApplication::setPalette(paletteOf(m_desktopIsDark ? Colours::dark() : Colours::light()));
}

void Theme::setMode(Mode mode) {
    m_mode = mode;
    const bool dark = mode == Mode::System ? m_desktopIsDark : mode == Mode::Dark;
    const Colours& colours = dark ? Colours::dark() : Colours::light();
    // A styled widget keeps the palette that it was styled with, so the old sheet goes first.
    qApp->setStyleSheet({});
    QApplication::setPalette(paletteOf(colours));
    qApp->setStyleSheet(styleSheetOf(colours));
}

void Theme::followDesktop() {
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect({}, portalPath, portalSettings, "SettingChanged", this,
                SLOT(desktopSettingChanged(QString, QString, QDBusVariant)));
    QDBusMessage read = QDBusMessage::createMethodCall(portalService, portalPath, portalSettings, "Read");
    read.setArguments({appearanceGroup, colourScheme});
    connect(new QDBusPendingCallWatcher(bus.asyncCall(read), this), &QDBusPendingCallWatcher::finished, this,
            [this](const QDBusPendingCallWatcher* call) {
                if (const QDBusPendingReply<QDBusVariant> reply = *call; reply.isValid()) {
                    desktopSettingChanged(appearanceGroup, colourScheme,
                                          reply.value().variant().value<QDBusVariant>());
                }
            });
}

void Theme::desktopSettingChanged(const QString& group, const QString& name, const QDBusVariant& value) {
    constexpr uint preferDark = 1;
    if (group == appearanceGroup && name == colourScheme) {
        m_desktopIsDark = value.variant().toUInt() == preferDark;
        setMode(m_mode);
    }
}

QFont fixedFont() {
    QFont font = QApplication::font();
    font.setFamilies({"DejaVu Sans Mono", "monospace"});
    font.setStyleHint(QFont::Monospace);
    return font;
}

QPixmap tintedIcon(const QString& name, const QColor& colour, int size, qreal pixelRatio) {
    QPixmap pixmap(QSize(size, size) * pixelRatio);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    QSvgRenderer(":/icons/" + name + ".svg").render(&painter);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    painter.fillRect(pixmap.rect(), colour);
    painter.end();
    pixmap.setDevicePixelRatio(pixelRatio);
    return pixmap;
}

} // namespace herdlock::ui
