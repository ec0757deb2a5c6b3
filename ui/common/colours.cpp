#include "ui/common/colours.h"

namespace herdlock::ui {

const Colours& Colours::light() {
    static const Colours colours{.window = 0xf4f5f7,
                                 .surface = 0xffffff,
                                 .sidebar = 0xebedf0,
                                 .line = 0xe3e6ea,
                                 .edge = 0xd5d9e0,
                                 .selection = 0xe2ecff,
                                 .text = 0x1b2230,
                                 .muted = 0x5d6778,
                                 .faint = 0x98a0ad,
                                 .onAccent = 0xffffff,
                                 .accent = 0x2462d6,
                                 .good = 0x187a46,
                                 .warning = 0x965f00,
                                 .bad = 0xc42f2b};
    return colours;
}

const Colours& Colours::dark() {
    static const Colours colours{.window = 0x15181d,
                                 .surface = 0x1d2128,
                                 .sidebar = 0x101216,
                                 .line = 0x2a2f38,
                                 .edge = 0x3a414d,
                                 .selection = 0x22324d,
                                 .text = 0xe8eaee,
                                 .muted = 0x9aa3b2,
                                 .faint = 0x667080,
                                 .onAccent = 0x0c1320,
                                 .accent = 0x5b9bf8,
                                 .good = 0x55c98a,
                                 .warning = 0xecb546,
                                 .bad = 0xf6736e};
    return colours;
}

const Colours& Colours::of(const QPalette& palette) {
    // Style sheets rewrite most roles for each widget, but never this one.
    return palette.color(QPalette::Link) == dark().accent ? dark() : light();
}

QColor Colours::ink(Tone tone) const {
    return std::array{text, muted, accent, good, warning, bad}.at(static_cast<std::size_t>(tone));
}

QColor Colours::wash(Tone tone) const {
    QColor colour = ink(tone);
    colour.setAlphaF(0.14F);
    return colour;
}

} // namespace herdlock::ui
