#pragma once

#include "training/lab/frame.h"

namespace herdlock::ops::lab {

/// An experiment with a point to make. The lessons are TOML files, built into the program.
struct Lesson {
    /// In the order of a class.
    static const std::vector<Lesson>& all();

    /// Whether the run's counts show the point, which other settings or trouble can prevent.
    [[nodiscard]] bool isBorneOutBy(const Frame& frame) const;
    /// The run's figures in words, then the point if they show it.
    [[nodiscard]] QString conclusionOf(const Frame& frame) const;

    QString title{};
    QString watch{};
    QString findings{}; ///< With placeholders for figures and knobs: {2.p99_ms}, {capacity}.
    QString point{};
    QStringList claims{}; ///< Such as "1.peak_concurrency > capacity".
    Setup setup{};
};

} // namespace herdlock::ops::lab
