#include "ops/actions/builder.h"

#include "herdlock/store/text.h"
#include "ops/sources/secrets.h"
#include "ops/values/value_format.h"

namespace herdlock::ops {

Planned<Builder> Builder::of(const Session& session, Recipe recipe, const Locking& locking) {
    const Convention& convention = *locking.convention;
    // The scripts of such a library fail on a plain value under their lock's name.
    if (convention.type != KeyType::String && session.profile().url.kind == ServerKind::Redis &&
        recipe.writer != Writer::LockingApplication) {
        return refusal(
            Outcome::Kind::Invalid,
            QObject::tr(
                "Herdlock cannot hold a lock of %1, which is a Redis %2. Use a trigger, and leave the locking to the application.")
                .arg(convention.title, shown(nameOf(convention.type))));
    }
    Policy policy = recipe.settings.policy(locking.name);
    if (recipe.writer == Writer::LockingApplication) {
        // A lock that the application does not know, so that two of us still trigger it only once.
        policy.lockName = "herdlock:trigger:{key}";
    }
    return Scope::of(session.client(), policy)
        .map(
            [&](std::shared_ptr<Scope> scope) { return Builder(std::move(recipe), locking, std::move(scope)); })
        .map_error(Outcome::of);
}

Planned<void> Builder::prepare(const std::stop_token& stop) {
    const auto* command = std::get_if<CommandSource>(&m_recipe.source);
    return (command == nullptr ? Result<void>() : checkProgram(command->command.front()))
        .and_then([&] { return findSecrets(m_recipe.source, stop); })
        .map([this](Blanks secrets) { m_secrets = std::move(secrets); })
        .map_error(Outcome::of);
}

Planned<Subject> Builder::subjectOf(std::string_view key) const {
    return Subject::of(m_scope, key).map_error(Outcome::of);
}

Answer Builder::ask(Origin& origin, std::string_view key, const std::stop_token& stop) const {
    return origin.ask({m_recipe.blanksOf(key), terms().policy.longestGeneration, stop})
        .map_error([this](OriginError error) {
            error.message = withoutSecrets(error.message, m_secrets);
            return error;
        });
}

tl::expected<Value, OriginError> Builder::generate(Origin& origin, std::string_view key,
                                                   const std::stop_token& stop) const {
    return ask(origin, key, stop).and_then([this](std::string output) {
        return m_recipe.settings.encode(std::move(output), m_scope->client->store->capabilities())
            .map_error([](const Error& error) { return OriginError(error); });
    });
}

Planned<void> Builder::checkFormat(std::string_view key, const std::optional<Head>& cached) const {
    // A convention that is only implied by a lock's name says nothing sure about the values.
    if (const Convention& library = *m_locking.convention;
        library.hasOwnFormat && !m_recipe.convention.isEmpty() && !m_recipe.isTrigger() &&
        !m_recipe.settings.namesFormat()) {
        return refusal(
            Outcome::Kind::FormatMismatch,
            QObject::tr(
                "%1 stores values in a format of its own, and fails on plain output. Release the lock only, or use a trigger. If the output is in that format, name an encoding.")
                .arg(library.title));
    }
    if (!cached || m_recipe.isTrigger()) {
        return {};
    }
    if (cached->facts.type != KeyType::String) {
        return refusal(
            Outcome::Kind::FormatMismatch,
            QObject::tr("%1 is a Redis %2, and Herdlock stores only plain values. A trigger can rebuild it.")
                .arg(shown(key), shown(nameOf(cached->facts.type))));
    }
    if (const auto format = m_recipe.settings.namesFormat() ? std::nullopt : wrappedFormat(cached->value)) {
        return refusal(
            Outcome::Kind::FormatMismatch,
            QObject::tr(
                "%1 is stored in another format (%2), and the application may not be able to read plain output. "
                "To replace it, name an encoding or flags.")
                .arg(shown(key), *format));
    }
    return {};
}

std::optional<OriginError> Builder::doubtAbout(const Value& fresh, const std::optional<Head>& cached) const {
    const std::string_view old = cached ? trimmed(cached->value.bytes) : "";
    const std::string_view bytes = trimmed(fresh.bytes);
    if (!std::holds_alternative<HttpSource>(m_recipe.source) || m_recipe.settings.namesFormat() ||
        !(old.starts_with('{') || old.starts_with('[')) || !(bytes.empty() || bytes.starts_with('<'))) {
        return std::nullopt;
    }
    return failure(
               ErrorCode::GeneratorFailed,
               QObject::tr(
                   "The answer is empty or a web page, but the cached value is JSON. If that is right, set the encoding to raw."))
        .value();
}

Planned<const Recipe*> recipeOf(const Recipes& recipes, std::string_view key) {
    if (const auto doubt = recipes.doubtAbout(key)) {
        return refusal(Outcome::Kind::Invalid,
                       QObject::tr("A broken recipe may be the one for %1. Mend it, or give the command. %2")
                           .arg(shown(key), *doubt));
    }
    return recipes.find(key);
}

} // namespace herdlock::ops
