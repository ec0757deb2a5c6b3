#pragma once

#include "ui/common/colours.h"

#include <QFrame>
#include <QLabel>
#include <QPushButton>

namespace herdlock::ui {

/// Shows untrusted text: never as markup, wrapped even where it has no spaces, and cut short if huge.
class Label : public QLabel {
    Q_OBJECT

public:
    /// `look` names a style in theme.qss.
    explicit Label(const QString& text = {}, const char* look = "");

    /// In fixed width and bold: the name of a key or lock.
    static Label* forName();

    void display(const QString& text, Tone tone = Tone::Plain);
    /// Emits linkActivated().
    void displayLink(const QString& text);
    /// With a little room between them.
    void displayParagraphs(const QStringList& paragraphs);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void setMarkup(const QString& markup);

    Tone m_tone = Tone::Plain;
};

/// One line that gives way when there is no room.
class ElidedLabel : public QLabel {
    Q_OBJECT

public:
    explicit ElidedLabel(const char* look);

    [[nodiscard]] QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// Qt takes a tooltip for markup if it looks like some.
QString plainToolTip(const QString& text);
/// Shortened, and with invisible breaks in long words, so that it can wrap.
QString wrappable(const QString& text);

QFrame* newFrame(const char* look);
QPushButton* newButton(const QString& text, const char* objectName, const char* look = "");
/// A button that mirrors `action`.
QPushButton* buttonFor(QAction* action, const char* look = "");
/// Changes the look of a widget that may be showing.
void setLook(QWidget* widget, const char* look);

} // namespace herdlock::ui
