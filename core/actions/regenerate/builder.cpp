#include "actions/regenerate/builder.h"

#include "actions/regenerate/format_guard.h"
#include "catalog/sources/command_arguments.h"
#include "catalog/sources/secrets.h"

namespace herdlock::ops {

Planned<Builder> Builder::of(const Session& session, Recipe recipe, const Locking& locking) {
    // A saved recipe was checked when it was read, but a typed command was not.
    if (const auto* typed = std::get_if<CommandSource>(&recipe.source);
        typed != nullptr && recipe.name.isEmpty()) {
        if (const auto spelt = checkTypedCommand(typed->command); !spelt) {
            return tl::unexpected(Outcome::of(spelt.error()));
        }
    }
    const Convention& convention = *locking.convention;
    // The scripts of such a library fail on a plain value under their lock's name.
    if (convention.type != KeyType::String && session.profile().url.kind == ServerKind::Redis &&
        recipe.writer != Writer::LockingApplication) {
        return refusal(
            Outcome::Kind::Invalid,
            QObject::tr(
                "Herdlock cannot hold a lock of %1, which is a Redis %2. Use a trigger, and leave the locking to the application.")
                .arg(convention.title, displayText(nameOf(convention.type))));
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
        .and_then([&] { return findSecrets(secretsOf(m_recipe.source), stop); })
        .map([this](Placeholders secrets) { m_secrets = std::move(secrets); })
        .map_error(Outcome::of);
}

Planned<Subject> Builder::subjectOf(std::string_view key) const {
    const auto* source = std::get_if<CommandSource>(&m_recipe.source);
    return (source == nullptr ? Result<void>() : checkArguments(source->command, m_recipe.placeholdersOf(key)))
        .and_then([&] { return Subject::of(m_scope, key); })
        .map_error(Outcome::of);
}

Answer Builder::ask(Origin& origin, std::string_view key, const std::stop_token& stop) const {
    return origin
        .ask({m_recipe.placeholdersOf(key), resolved().policy.longestGeneration, stop, m_recipe.isTrigger()})
        .map_error([this](OriginError error) {
            error.message = withoutSecrets(error.message, m_secrets);
            return error;
        });
}

tl::expected<Value, OriginError> Builder::generate(Origin& origin, std::string_view key,
                                                   const std::optional<ValueSample>& sample,
                                                   const std::stop_token& stop) const {
    return ask(origin, key, stop).and_then([&](std::string output) {
        return valueOfOutput(std::move(output), m_recipe.settings, m_recipe.placeholdersOf(key),
                             m_scope->client->store->capabilities(), sample)
            .map_error([](const Error& error) { return OriginError(error); });
    });
}

bool Builder::needsFamily(const std::optional<KeyFacts>& cached) const {
    const Settings& settings = m_recipe.settings;
    const bool lacksFlags = !settings.flags && m_scope->client->store->capabilities().keepsFlags;
    return !m_recipe.isTrigger() &&
           (cached ? !settings.ttl && cached->ttl : !settings.ttl || !settings.encoding || lacksFlags);
}

bool Builder::needsSample() const {
    const Settings& settings = m_recipe.settings;
    const bool guessesFlags = settings.encoding == Encoding::Json && !settings.flags &&
                              m_scope->client->store->capabilities().keepsFlags;
    return !m_recipe.isTrigger() && (!settings.encoding || guessesFlags);
}

Planned<void> Builder::checkBeforeRunning(std::string_view key, const std::optional<KeyFacts>& cached,
                                          const std::optional<ValueSample>& sample) const {
    if (m_recipe.isTrigger()) {
        return {};
    }
    // A convention that is only implied by a lock's name says nothing sure about the values.
    if (const Convention& library = *m_locking.convention;
        library.hasOwnFormat && !m_recipe.convention.isEmpty() && !m_recipe.settings.encoding) {
        return refusal(
            Outcome::Kind::FormatMismatch,
            QObject::tr(
                "%1 stores values in a format of its own, and fails on plain output. Release the lock only, or use a trigger. If the output is in that format, name an encoding.")
                .arg(library.title));
    }
    if (cached && cached->hidesTtl && !m_recipe.settings.ttl) {
        return refusal(
            Outcome::Kind::TtlUnknown,
            QObject::tr(
                "The server does not report how long %1 has left, so a new value could expire sooner. Set a TTL: ttl = \"10m\" in the recipe, or --ttl 10m.")
                .arg(displayText(key)));
    }
    return sample ? checkReplaceable(m_recipe.settings, key, *sample) : Planned<void>();
}

Planned<void> Builder::checkFormat(std::string_view key, const std::optional<ValueSample>& sample,
                                   const Format& fresh) const {
    return sample ? checkSameFormat(m_recipe.settings, key, *sample, fresh) : Planned<void>();
}

tl::expected<Format, OriginError> Builder::tryFormat(std::string_view key, const std::stop_token& stop) const {
    return generate(*openOrigin(), key, std::nullopt, stop).map([](const Value& value) {
        return Format::of(value, true);
    });
}

KeyState KeyState::of(const std::string& key, const std::optional<Head>& cached, const FamilySample* family) {
    if (cached) {
        return {cached->facts, ValueSample::of(key, *cached)};
    }
    return {.sample = family == nullptr ? std::nullopt : family->value};
}

std::shared_ptr<const FamilySample> familyOf(const Session& session, Inspector& values, const Builder& builder,
                                             const std::string& key, const std::optional<Head>& cached,
                                             const std::stop_token& stop) {
    FamilySampler sampler(session.lockNames());
    // Also for a key that is cached now, because it may have expired by the time that it is rebuilt.
    sampler.want(key, cached.has_value(),
                 builder.needsFamily(cached ? std::optional(cached->facts) : std::nullopt));
    sampler.read(values, stop);
    return sampler.of(key);
}

Planned<const Recipe*> recipeOf(const Recipes& recipes, std::string_view key) {
    if (const auto doubt = recipes.doubtAbout(key)) {
        return refusal(Outcome::Kind::Invalid,
                       QObject::tr("A broken recipe may be the one for %1. Fix it, or give the command. %2")
                           .arg(displayText(key), *doubt));
    }
    return recipes.find(key);
}

} // namespace herdlock::ops
