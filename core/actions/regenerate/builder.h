#pragma once

#include "actions/audit/outcome.h"
#include "catalog/sources/origin.h"
#include "herdlock/guard/subject.h"
#include "monitor/queries/family_sample.h"
#include "monitor/session/session.h"

namespace herdlock::ops {

/// A recipe that has been fitted to a cache. Once prepared it does not change, and any thread may use it.
class Builder {
public:
    /// Does no I/O. `recipe` has its final settings, and `locking` is the application's.
    static Planned<Builder> of(const Session& session, Recipe recipe, const Locking& locking);

    /// Finds the program and the secrets, so that their absence is known before any lock is touched.
    Planned<void> prepare(const std::stop_token& stop);

    [[nodiscard]] const Recipe& recipe() const { return m_recipe; }
    [[nodiscard]] const ResolvedPolicy& resolved() const { return m_scope->resolved; }
    [[nodiscard]] const Locking& locking() const { return m_locking; }

    /// Fails if the server could not hold the key or its lock, or a command could take the key for code.
    [[nodiscard]] Planned<Subject> subjectOf(std::string_view key) const;
    /// For the calling thread.
    [[nodiscard]] std::unique_ptr<Origin> openOrigin() const { return Origin::of(m_recipe.source, m_secrets); }
    /// No error holds a secret.
    [[nodiscard]] Answer ask(Origin& origin, std::string_view key, const std::stop_token& stop) const;
    /// The answer, as the application reads it. It is not yet checked to have the format of the `sample`.
    [[nodiscard]] tl::expected<Value, OriginError> generate(Origin& origin, std::string_view key,
                                                            const std::optional<ValueSample>& sample,
                                                            const std::stop_token& stop) const;
    /// Whether a key in this state is rebuilt any differently for what its family shows.
    [[nodiscard]] bool needsFamily(const std::optional<KeyFacts>& cached) const;
    /// Whether, without a sample to go by, the application might be unable to read what is stored.
    [[nodiscard]] bool needsSample() const;
    /// Refuses what would do harm whatever the source gives. `sample` is the cached value, or else the
    /// family's.
    [[nodiscard]] Planned<void> checkBeforeRunning(std::string_view key, const std::optional<KeyFacts>& cached,
                                                   const std::optional<ValueSample>& sample) const;
    [[nodiscard]] Planned<void> checkFormat(std::string_view key, const std::optional<ValueSample>& sample,
                                            const Format& fresh) const;
    /// Runs the source without storing, for the format of its output.
    [[nodiscard]] tl::expected<Format, OriginError> tryFormat(std::string_view key,
                                                              const std::stop_token& stop) const;

private:
    Builder(Recipe recipe, Locking locking, std::shared_ptr<Scope> scope)
        : m_recipe(std::move(recipe)), m_locking(std::move(locking)), m_scope(std::move(scope)) {}

    Recipe m_recipe;
    Locking m_locking;
    std::shared_ptr<Scope> m_scope;
    Placeholders m_secrets;
};

/// What is known of a key before it is rebuilt.
struct KeyState {
    /// `family` may be null.
    static KeyState of(const std::string& key, const std::optional<Head>& cached, const FamilySample* family);

    std::optional<KeyFacts> cached{};
    std::optional<ValueSample> sample{}; ///< Its own value, or if it is missing, one of its family.
};

/// Of one key. It lists keys only if the builder needs that.
std::shared_ptr<const FamilySample> familyOf(const Session& session, Inspector& values, const Builder& builder,
                                             const std::string& key, const std::optional<Head>& cached,
                                             const std::stop_token& stop);

/// Null if none matches. Fails if a broken file may be the one that was meant.
Planned<const Recipe*> recipeOf(const Recipes& recipes, std::string_view key);

} // namespace herdlock::ops
