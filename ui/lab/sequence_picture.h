#pragma once

#include "training/lab/sequence.h"
#include "ui/lab/canvas.h"

namespace herdlock::ui {

inline constexpr QSize leastSequenceSize(700, 330);

/// A sequence diagram, with the step at `current` told in a sentence, and those after it faint.
void paintSequence(const Canvas& canvas, const QSizeF& size, const lab::Sequence& sequence, std::size_t current,
                   const lab::Setup& setup);

} // namespace herdlock::ui
