#pragma once

#include "ui/common/colours.h"

#include <QWidget>

namespace herdlock::ui {

/// A state as a word on a tinted pill, led by its tone's shape if `marked`.
struct Pill {
    [[nodiscard]] QSize size(const QFont& font) const;
    void paint(QPainter& painter, const QRect& rect, const QFont& font, const Colours& colours) const;

    QString text{};
    Tone tone = Tone::Muted;
    bool marked = true;
};

/// A square for bad, a triangle for a warning, a disc for good, a diamond for the accent, otherwise a ring.
void paintMark(QPainter& painter, const QPointF& centre, Tone tone, const Colours& colours);

/// Hidden while its pill has no text.
class Badge : public QWidget {
    Q_OBJECT

public:
    explicit Badge(const Pill& pill = {});

    void setPill(const Pill& pill);
    [[nodiscard]] QSize sizeHint() const override { return m_pill.size(font()); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Pill m_pill;
};

/// A tone's shape alone.
class Mark : public QWidget {
    Q_OBJECT

public:
    Mark() { setFixedSize(12, 18); }

    void setTone(Tone tone);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone = Tone::Muted;
};

} // namespace herdlock::ui

Q_DECLARE_METATYPE(herdlock::ui::Pill)
