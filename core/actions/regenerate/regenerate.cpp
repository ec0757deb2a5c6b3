#include "actions/regenerate/regenerate.h"

namespace herdlock::ops {
namespace {

Planned<Recipe> recipeFor(const Recipes& recipes, const RegenerateRequest& request) {
    if (!request.command.empty()) {
        return Recipe{.pattern = request.pattern, .source = CommandSource{request.command}};
    }
    return recipeOf(recipes, request.key).and_then([&](const Recipe* recipe) -> Planned<Recipe> {
        if (recipe == nullptr) {
            return refusal(
                Outcome::Kind::Invalid,
                recipes.whyNoneFor(request.key) + " " +
                    QObject::tr(
                        "You can also give the command that prints its value, as in: regenerate KEY -- COMMAND"));
        }
        if (request.shownSource && request.shownSource != recipe->source) {
            return refusal(Outcome::Kind::Changed,
                           QObject::tr("The recipe for %1 has changed since it was shown. Start again.")
                               .arg(displayText(request.key)));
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

Planned<RebuildJob> jobFor(Session& session, const RegenerateRequest& request, const Builder& builder,
                           const std::stop_token& stop) {
    const std::string& key = request.key;
    Inspector& values = *session.databases()
                             .at(request.replacing ? request.replacing->lock.valueDatabase : std::nullopt)
                             .inspector;
    const auto cached = values.head(key, formatSampleLength);
    if (!cached) {
        return tl::unexpected(Outcome::of(cached.error()));
    }
    RebuildJob job{.key = key,
                   .replacing = request.replacing,
                   .family = familyOf(session, values, builder, key, *cached, stop)};
    const KeyState state = KeyState::of(key, *cached, job.family.get());
    return builder.checkBeforeRunning(key, state.cached, state.sample)
        .and_then([&] {
            const Recipe& recipe = builder.recipe();
            const bool isInDoubt = state.sample && !state.sample->format.isText() &&
                                   !recipe.settings.encoding && !recipe.isTrigger();
            if (!request.triesSource || !isInDoubt) {
                return Planned<void>();
            }
            const auto fresh = builder.tryFormat(key, stop);
            return fresh ? builder.checkFormat(key, state.sample, *fresh) : Planned<void>();
        })
        .map([&] { return std::move(job); });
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
    return builder.and_then([&](const Builder& made) { return made.subjectOf(request.key); })
        .and_then([&](const Subject&) { return builder->prepare(stop); })
        .and_then([&] { return jobFor(session, request, *builder, stop); })
        .map([&](RebuildJob job) { return RegeneratePlan{std::move(*builder), std::move(job)}; });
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
