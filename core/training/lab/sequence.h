#pragma once

#include "training/lab/frame.h"

namespace herdlock::ops::lab {

/// One rebuild of one key, as a few of a lane's clients lived through it.
struct Sequence {
    /// The first rebuild that begins at `from` or later. Empty if there is none.
    static Sequence of(const LaneFrame& lane, Millis from);

    std::vector<std::uint16_t> clients{}; ///< In the order in which they appear.
    std::vector<Step> steps{};
};

/// "Client 17", or "The updater"
QString nameOfClient(std::uint16_t client, const Setup& setup);
/// A word or two, for an arrow: "lock refused".
QString captionOf(Step::Kind kind);
/// A whole sentence: "Client 17 asks for the lock, but another client has it."
QString sentenceOn(const Step& step, const Setup& setup);

} // namespace herdlock::ops::lab
