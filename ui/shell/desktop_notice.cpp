#include "ui/shell/desktop_notice.h"

#include <QDBusConnection>
#include <QDBusMessage>

namespace herdlock::ui {

void notifyDesktop(const QString& title, const QString& text) {
    constexpr uchar critical = 2;
    constexpr int usualTimeout = -1;
    auto call =
        QDBusMessage::createMethodCall("org.freedesktop.Notifications", "/org/freedesktop/Notifications",
                                       "org.freedesktop.Notifications", "Notify");
    // The body is markup, and the title is not.
    call << "Herdlock" << 0U << "dialog-warning" << title << text.left(500).toHtmlEscaped() << QStringList()
         << QVariantMap{{"urgency", QVariant::fromValue(critical)}} << usualTimeout;
    QDBusConnection::sessionBus().send(call);
}

} // namespace herdlock::ui
