#pragma once

#include "herdlock/guard/subject.h"
#include "ops/actions/outcome.h"
#include "ops/session.h"
#include "ops/sources/origin.h"

namespace herdlock::ops {

/// A recipe that has been fitted to a cache. Once prepared it does not change, and any thread may use it.
class Builder {
public:
    /// Does no I/O. `recipe` has its final settings, and `locking` is the application's.
    static Planned<Builder> of(const Session& session, Recipe recipe, const Locking& locking);

    /// Finds the program and the secrets, so that their absence is known before any lock is touched.
    Planned<void> prepare(const std::stop_token& stop);

    [[nodiscard]] const Recipe& recipe() const { return m_recipe; }
    [[nodiscard]] const Terms& terms() const { return m_scope->terms; }
    [[nodiscard]] const Locking& locking() const { return m_locking; }

    /// Fails if the server could not hold the key or its lock.
    [[nodiscard]] Planned<Subject> subjectOf(std::string_view key) const;
    /// For the calling thread.
    [[nodiscard]] std::unique_ptr<Origin> openOrigin() const { return Origin::of(m_recipe.source, m_secrets); }
    /// No error holds a secret.
    [[nodiscard]] Answer ask(Origin& origin, std::string_view key, const std::stop_token& stop) const;
    /// The answer, as the application reads it.
    [[nodiscard]] tl::expected<Value, OriginError> generate(Origin& origin, std::string_view key,
                                                            const std::stop_token& stop) const;
    /// Plain bytes in place of a serialized or compressed value would corrupt it silently.
    [[nodiscard]] Planned<void> checkFormat(std::string_view key, const std::optional<Head>& cached) const;

    /// A login page comes with status 200 too. Without an encoding to check it by, the cached value is all
    /// there is to go by.
    [[nodiscard]] std::optional<OriginError> doubtAbout(const Value& fresh,
                                                        const std::optional<Head>& cached) const;

private:
    Builder(Recipe recipe, Locking locking, std::shared_ptr<Scope> scope)
        : m_recipe(std::move(recipe)), m_locking(std::move(locking)), m_scope(std::move(scope)) {}

    Recipe m_recipe;
    Locking m_locking;
    std::shared_ptr<Scope> m_scope;
    Blanks m_secrets;
};

/// Enough of a value for checkFormat().
inline constexpr std::size_t signatureLength = 64;

/// Null if none matches. Fails if a broken file may be the one that was meant.
Planned<const Recipe*> recipeOf(const Recipes& recipes, std::string_view key);

} // namespace herdlock::ops
