#pragma once

#include "training/lab/setup.h"
#include "training/lab/step.h"

#include <map>
#include <memory>

namespace herdlock::ops::lab {

using Latency = std::chrono::duration<double, std::milli>;

/// "0.4 ms", "12 ms", "6.9 s"
QString shownLatency(Latency latency);

/// One of Figures::named().
QString shownFigure(const QString& name, double value);

/// Those of Figures::named() that a lesson can lead with.
QStringList leadingFigures();
/// For a beginner: "calls to the database".
QString plainTitleOf(const QString& figure);

/// What one lane has measured so far.
struct Figures {
    /// By the names of JSON, CSV and lessons. Times are in milliseconds.
    [[nodiscard]] std::vector<std::pair<QString, double>> named() const;

    int requests = 0;
    int originCalls = 0;
    int peak = 0;
    Latency p50{};
    Latency p99{};
    int errors = 0;
    int empty = 0;      ///< Answered with "not there yet".
    int waited = 0;     ///< For another client's rebuild, or behind a request that did.
    int rebuilt = 0;    ///< Requests that went to the origin themselves.
    int unfinished = 0; ///< Due, but not answered yet.
    int stored = 0;
    int fenced = 0;      ///< Late results that were thrown away.
    int overwritten = 0; ///< Newer values that a late result replaced.
    int slowUsers = 0;   ///< Clients that have had to wait for longer than longWait.
};

/// A user notices a wait that is longer.
inline constexpr Millis longWait = 1s;

enum class ClientActivity : std::uint8_t { Served, Waiting, Rebuilding, Empty, Late, Failed, Down };

QString captionOf(ClientActivity doing);
/// For the worst that has happened to a client in a run.
QString pastCaptionOf(ClientActivity worst);
/// How many clients do what, for those things that any does.
std::map<ClientActivity, int> censusOf(std::span<const ClientActivity> clients);

/// What a lane looked like at the end of a sample, and the steps that led there.
struct Scene {
    std::vector<Step> steps{};
    std::vector<ClientActivity> clients{};
    CacheState cache{};
};

/// A tenth of a second.
struct Sample {
    Millis at;
    int atOrigin;    ///< The most at once.
    Latency slowest; ///< Of the requests that ended in it, or are still waiting.
    Figures totals;
    std::shared_ptr<const Scene> scene; ///< Shared, because frames are copied ten times a second.
};

struct Mark {
    Trouble trouble;
    Millis at;
    Millis lasts{};
};

struct LaneFrame {
    [[nodiscard]] Figures figures() const { return samples.empty() ? Figures() : samples.back().totals; }
    /// The first at or after this time, or else the last. Null before the run.
    [[nodiscard]] const Sample* sampleAt(Millis time) const;

    LaneSpec spec{};
    std::vector<Sample> samples{};
    std::vector<Mark> marks{};
    std::vector<ClientActivity> worst{}; ///< That has happened to each client.
    std::optional<Trouble> forNextHolder{};
};

/// A run at one moment.
struct Frame {
    /// Before it has begun.
    static Frame of(const Setup& setup);

    /// One row for each lane and sample, with the totals so far.
    [[nodiscard]] QByteArray csv() const;
    /// Empty unless the machine, rather than a strategy, has been holding requests up.
    [[nodiscard]] QString strain() const;

    Setup setup{};
    Millis elapsed{};
    bool over = false;
    std::vector<LaneFrame> lanes{};
    int plainHits = 0; ///< Requests that nothing in the experiment should have slowed.
    int lateHits = 0;  ///< Those of them that were slow all the same.
};

/// A plain hit that takes longer is late.
inline constexpr Millis longestHit = 100ms;

} // namespace herdlock::ops::lab
