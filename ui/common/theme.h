#pragma once

#include <QDBusVariant>
#include <QFont>
#include <QObject>
#include <QPixmap>

namespace herdlock::ui {

/// Dresses the application in light or dark, following the desktop unless told otherwise.
class Theme : public QObject {
    Q_OBJECT

public:
    enum class Mode { System, Light, Dark };

    explicit Theme(Mode mode, QObject* parent = nullptr);
    /// Gives the application its palette back, by which the next theme tells the desktop's.
    ~Theme() override;

    [[nodiscard]] Mode mode() const { return m_mode; }
    void setMode(Mode mode);

private:
    /// Qt 6.4 does not report the desktop's preference, so the settings portal is asked.
    void followDesktop();
    Q_SLOT void desktopSettingChanged(const QString& group, const QString& name, const QDBusVariant& value);

    Mode m_mode;
    bool m_desktopIsDark;
};

/// For keys and values, at the size of the text around them.
QFont fixedFont();
/// One of resources/icons, in one colour.
QPixmap tintedIcon(const QString& name, const QColor& colour, int size, qreal pixelRatio);

} // namespace herdlock::ui
