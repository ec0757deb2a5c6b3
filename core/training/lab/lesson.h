#pragma once

#include "base/files/home.h"
#include "training/lab/frame.h"

namespace herdlock::ops::lab {

/// An experiment with a point to make. Lessons are TOML files: some are built in, and a trainer can add more.
struct Lesson {
    /// Those that are built in, in the order of a class.
    static const std::vector<Lesson>& all();
    /// A trainer's, by the names of their files. A broken one is an error that names its file.
    static std::vector<Result<Lesson>> ownIn(const Home& home);
    static Result<Lesson> readFrom(const QString& path);

    /// As a new file among the trainer's, named after its title. Gives the path.
    [[nodiscard]] Result<QString> saveIn(const Home& home) const;

    /// Whether the run's counts show the point, which other settings or trouble can prevent.
    [[nodiscard]] bool isBorneOutBy(const Frame& frame) const;
    /// The point if the run shows it, or else a sentence that it does not.
    [[nodiscard]] QString answerFor(const Frame& frame) const;
    /// The run's figures in words, then the answer.
    [[nodiscard]] QString conclusionOf(const Frame& frame) const;
    bool operator==(const Lesson&) const = default;

    QString title{};
    QString question{}; ///< For the class, before the run.
    QString watch{};
    QString findings{};   ///< With placeholders for figures and knobs: {2.origin_calls}, {capacity}.
    QString point{};      ///< The question's answer.
    QStringList claims{}; ///< Such as "1.peak_concurrency > capacity".
    QStringList leads{"origin_calls", "slow_users"}; ///< The one or two figures that it is about.
    Setup setup{};
};

} // namespace herdlock::ops::lab
