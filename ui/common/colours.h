#pragma once

#include <QColor>
#include <QMetaType>
#include <QPalette>

namespace herdlock::ui {

/// What a colour means. Each also has a shape, for those who cannot tell the colours apart.
enum class Tone { Plain, Muted, Accent, Good, Warning, Bad };

struct Colours {
    static const Colours& light();
    static const Colours& dark();
    /// The set that a widget's palette was made from.
    static const Colours& of(const QPalette& palette);

    [[nodiscard]] QColor ink(Tone tone) const;
    /// A translucent background for that ink.
    [[nodiscard]] QColor wash(Tone tone) const;

    QColor window, surface, sidebar, line, edge, selection;
    QColor text, muted, faint, onAccent;
    QColor accent, good, warning, bad;
};

} // namespace herdlock::ui

Q_DECLARE_METATYPE(herdlock::ui::Tone)
