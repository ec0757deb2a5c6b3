#include "ops/actions/regenerate.h"

namespace herdlock::ops {
namespace {

Planned<Recipe> recipeFor(const Recipes& recipes, const RegenerateRequest& request) {
    if (!request.command.empty()) {
        return Recipe{.pattern = request.pattern, .source = CommandSource{request.command}};
    }
    return recipeOf(recipes, request.key).and_then([&](const Recipe* recipe) -> Planned<Recipe> {
        if (recipe == nullptr) {
            return refusal(Outcome::Kind::Invalid,
                           QObject::tr("No recipe matches %1. Give the command that prints its value.")
                               .arg(shown(request.key)));
        }
        if (request.shownSource && request.shownSource != recipe->source) {
            return refusal(Outcome::Kind::Changed,
                           QObject::tr("The recipe for %1 has changed since it was shown. Start again.")
                               .arg(shown(request.key)));
        }
        return *recipe;
    });
}

Planned<Locking> lockingFor(const Session& session, const RegenerateRequest& request) {
    const LockNames names = session.lockNames();
    return names.lockingUnder(names.recipes().find(request.key))
        .map_error(Outcome::of)
        .and_then([&](Locking locking) -> Planned<Locking> {
            if (const auto& replacing = request.replacing) {
                const LockReport& lock = replacing->lock;
                if (!lock.isRepairable()) {
                    return refusal(Outcome::Kind::Invalid,
                                   QObject::tr("%1 guards nothing that can be regenerated. Release it only.")
                                       .arg(lock.title));
                }
                locking.convention = conventionOfWaiters(session, lock);
            }
            return locking;
        });
}

} // namespace

Planned<RegeneratePlan> planRegenerate(Session& session, const RegenerateRequest& request,
                                       const std::stop_token& stop) {
    const auto recipes = session.recipes().reload();
    const LockNames names = session.lockNames();
    auto builder = checkWritable(session.profile())
                       .and_then([&] { return checkRebuildable(names, request.key); })
                       .and_then([&] { return recipeFor(*recipes, request); })
                       .and_then([&](Recipe recipe) {
                           recipe.settings = request.settings.over(recipe.settings);
                           if (const auto& replacing = request.replacing) {
                               recipe.convention = replacing->lock.identity().convention->name;
                           }
                           return lockingFor(session, request).and_then([&](const Locking& locking) {
                               return Builder::of(session, std::move(recipe), locking);
                           });
                       });
    Inspector& values = *session.databases()
                             .at(request.replacing ? request.replacing->lock.valueDatabase : std::nullopt)
                             .inspector;
    return builder.and_then([&](const Builder& made) { return made.subjectOf(request.key); })
        .and_then([&](const Subject&) { return builder->prepare(stop); })
        .and_then([&] { return values.head(request.key, signatureLength).map_error(Outcome::of); })
        .and_then([&](const std::optional<Head>& cached) { return builder->checkFormat(request.key, cached); })
        .map([&] {
            return RegeneratePlan{std::move(*builder), {.key = request.key, .replacing = request.replacing}};
        });
}

Outcome applyRegenerate(Session& session, const RegeneratePlan& plan, const Approval& approval,
                        const std::stop_token& cancel) {
    const auto& replacing = plan.job.replacing;
    const Intent intent{replacing ? "release-and-regenerate" : "regenerate", plan.job.key,
                        plan.builder.recipe().account() +
                            (replacing ? " " + replacing->summary(session.clock()->now()) : QString())};
    return auditedWrite(session, intent, approval, [&](qint64 auditId) {
        RebuildJob job = plan.job;
        if (job.replacing) {
            job.replacing->auditId = auditId;
        }
        return rebuild(session, plan.builder, *plan.builder.openOrigin(), job, cancel).outcome;
    });
}

} // namespace herdlock::ops
