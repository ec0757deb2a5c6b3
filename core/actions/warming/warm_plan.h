#pragma once

#include "actions/key_lists/key_list.h"
#include "actions/regenerate/builder.h"
#include "actions/regenerate/ttl_choice.h"

namespace herdlock::ops {

/// When a plan runs a source, without storing, to compare its output with what is cached.
enum class SourceTrials {
    Never,
    IfSerialized,
    UnlessPlainText,
    Timed, ///< As UnlessPlainText, and a few times more, to estimate the run's time.
};

struct WarmRequest {
    KeyList list{};
    Arguments command{}; ///< Empty to use each key's recipe.
    Settings settings{}; ///< Win over the recipes'.
    bool all = false;    ///< Fresh keys too.
    /// A key is due once its value is this old, instead of in its refresh window.
    std::optional<Millis> every{};
    SourceTrials trials = SourceTrials::Never;
    std::optional<Millis> lastFor{}; ///< A key is also due if it would expire within this time.
};

enum class Need { Missing, Due, Fresh, NoRecipe, Unusable };

/// For the command line's JSON: "missing", "no-recipe" and so on.
QString nameOf(Need need);

struct Target {
    /// Nothing unless Herdlock would store its value.
    [[nodiscard]] std::optional<TtlChoice> ttl() const;

    std::string key{};
    Need need = Need::Unusable;
    const Builder* builder = nullptr; ///< The plan's. Null without a recipe.
    std::optional<Instant> dueAt{};   ///< Of a cached key that expires.
    std::optional<KeyFacts> cached{}; ///< If they hide its TTL, it counts as due.
    std::shared_ptr<const FamilySample> family{};
    std::optional<Outcome> refusal{}; ///< Why it is unusable, or why a recipe only nearly matches.
};

/// What a warm run would do. It does not change once it is made.
struct WarmPlan {
    /// Of one source.
    struct Timing {
        std::size_t keys = 0; ///< That it is to rebuild.
        std::size_t calls = 0;
        std::chrono::duration<double> total{};
    };

    [[nodiscard]] std::size_t count(Need need) const { return counts.at(static_cast<std::size_t>(need)); }
    [[nodiscard]] bool rebuilds(const Target& target) const;
    [[nodiscard]] std::size_t toRebuild() const;
    /// "500 keys: 420 missing, 30 due, 45 fresh, 5 without a recipe."
    [[nodiscard]] QString summary() const;
    /// Why the first unusable key is so. Null if there is none.
    [[nodiscard]] const Outcome* firstRefusal() const;
    /// Counts the targets again, after their needs have changed.
    void recount();
    /// Each source that will be used, in words that are safe to log.
    [[nodiscard]] QStringList accounts() const;

    std::vector<Target> targets{}; ///< Each key once.
    std::array<std::size_t, 5> counts{};
    std::vector<std::unique_ptr<Builder>> builders{};
    std::vector<const Builder*> used{};
    QStringList ttls{};     ///< A sentence for each TTL that will be used, with its reason.
    QStringList doubts{};   ///< A sentence for each thing that could not be checked.
    QStringList warnings{}; ///< Sentences on keys that will not last, or will not fit.
    std::vector<Timing> timings{};
    QString from{};
    Settings overrides{}; ///< The request's own.
    std::size_t repeats = 0;
    std::size_t rowsWithoutKey = 0;
    bool all = false;
    std::optional<Millis> lastFor{};
    Instant made{};
};

/// Finds each key's recipe among the session's current ones, and its state. It reads no value, and needs no
/// program or secret.
Planned<WarmPlan> classifyKeys(const Session& session, WarmRequest request, const std::stop_token& stop);
/// Finds the programs and secrets of the sources that will be used. applySamples() may run them.
Planned<void> prepare(WarmPlan& plan, const std::stop_token& stop);

} // namespace herdlock::ops
