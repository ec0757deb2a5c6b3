#pragma once

#include "training/lab/setup.h"

namespace herdlock::ops::lab {

struct CodeLine {
    QString text;
    bool differs; ///< Some other lane of the setup lacks it. For a lone lane: no protection does.
};

/// What a lane's clients do, in a few lines like Python.
std::vector<CodeLine> codeOf(const LaneSpec& lane, const Setup& setup);

} // namespace herdlock::ops::lab
