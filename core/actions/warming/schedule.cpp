#include "actions/warming/schedule.h"

#include "actions/warming/plan_sampling.h"
#include "catalog/recipes/recipe_file.h"

#include <numeric>

namespace herdlock::ops {

std::size_t keysIn(const std::vector<ScheduleStatus>& schedules) {
    return std::transform_reduce(schedules.begin(), schedules.end(), std::size_t{0}, std::plus(),
                                 std::mem_fn(&ScheduleStatus::keys));
}

Schedule::Schedule(Session& session, Recipe recipe, const Pace& pace)
    : m_session(session),
      m_recipe(std::move(recipe)),
      m_pace(pace),
      m_keys(keptKeys(m_recipe).value_or(std::vector<std::string>())),
      m_status{.recipe = m_recipe.name,
               .rhythm = m_recipe.rhythm(),
               .ttl = m_recipe.settings.ttl,
               .keys = m_keys.size()} {}

WarmRequest Schedule::requestFor(std::vector<std::string> keys) const {
    return {.list = {.keys = std::move(keys)}, .every = m_recipe.every};
}

Planned<std::vector<std::string>> Schedule::look(const std::stop_token& stop) {
    const auto plan = classifyKeys(m_session, requestFor(m_keys), stop);
    m_status.next.reset();
    m_status.problem.reset();
    m_status.failing = 0;
    if (!plan) {
        m_status.problem = plan.error().message;
        m_status.failing = m_keys.size();
        return failure(plan);
    }
    const Instant now = m_session.clock()->now();
    std::vector<std::string> due;
    for (const Target& target : plan->targets) {
        Past& past = m_past[target.key];
        if (target.need == Need::Fresh) {
            // Perhaps another updater succeeded where this one failed.
            past = {.notRepeatedUntil = past.notRepeatedUntil};
        }
        const bool eternal = target.need == Need::Fresh && !target.dueAt;
        if (eternal && m_recipe.every) {
            past.problem = QObject::tr("It has no expiry, so its age is unknown. Regenerate it once.");
        }
        if (past.problem) {
            ++m_status.failing;
            m_status.problem = m_status.problem.value_or(
                QObject::tr("%1 (%2)").arg(past.problem->section('\n', 0, 0), displayText(target.key)));
        }
        if (eternal) {
            continue;
        }
        const Instant when = std::max({target.dueAt.value_or(now), past.notBefore, m_notBefore,
                                       target.need == Need::Due ? past.notRepeatedUntil : now, now});
        m_status.next = std::min(m_status.next.value_or(when), when);
        if (when <= now && target.need != Need::Fresh) {
            due.push_back(target.key);
        }
    }
    // Keys that keep failing go last, or they could stop every run before it reached the others.
    std::ranges::sort(due, {},
                      [this](const std::string& key) { return std::tie(m_past.at(key).failures, key); });
    return due;
}

QString Schedule::account(const Recipes& recipes) const {
    std::map<QString, const Recipe*> winners;
    for (const std::string& key : m_keys) {
        if (const Recipe* winner = recipes.find(key)) {
            winners[winner->name] = winner;
        }
    }
    QString text = QObject::tr("'%1' keeps %2 warm, %3.")
                       .arg(m_recipe.name, displayKeyCount(m_keys.size()), m_recipe.rhythm());
    for (const auto& [name, winner] : winners) {
        text += " " + winner->account();
    }
    return text;
}

void Schedule::refresh(const std::vector<std::string>& keys, const WarmRun::Observer& observer,
                       const std::stop_token& stop) {
    auto plan = classifyKeys(m_session, requestFor(keys), stop);
    if (const auto ready = plan.and_then([&](WarmPlan& made) { return prepare(made, stop); }); !ready) {
        for (const std::string& key : keys) {
            remember({.key = key}, ready.error());
            observer({.key = key}, {ready.error()});
        }
        return;
    }
    applySamples(m_session, *plan, families(*plan, stop), SourceTrials::Never, stop);
    WarmRun run(std::make_shared<WarmPlan>(std::move(*plan)), m_pace, m_session.clock(),
                [&](const Target& target, const KeyResult& result) {
                    remember(target, result.outcome);
                    observer(target, result);
                });
    run.perform(m_session, stop);
    m_notBefore = run.progress().notBefore;
    m_status.last = {m_session.clock()->wallNow(), run.progress().summary()};
}

const FamilySampler& Schedule::families(const WarmPlan& due, const std::stop_token& stop) {
    const Instant started = m_session.clock()->now();
    if (!m_families || started >= m_nextSample) {
        WarmRequest request = requestFor(m_keys);
        request.all = true;
        const auto all = classifyKeys(m_session, std::move(request), stop);
        m_families.emplace(sampleFamilies(m_session, all ? *all : due, m_keys, stop));
        // It takes at most half a percent of the time, however many keys there are to list.
        m_nextSample = started + std::max<Millis>(2min, m_session.clock()->since(started) * 200);
    }
    return *m_families;
}

void Schedule::remember(const Target& target, const Outcome& outcome) {
    const Instant now = m_session.clock()->now();
    Past& past = m_past[target.key];
    const Ending ending = endingOf(outcome);
    if (ending == Ending::Warmed) {
        const ResolvedPolicy& resolved = target.builder->resolved();
        const Millis fresh = resolved.policy.ttl - resolved.refreshAt;
        const auto choice = target.ttl();
        Millis rest = m_recipe.isTrigger() ? fresh / 2 : 0ms;
        if (target.cached && target.cached->hidesTtl) {
            rest = fresh;
        } else if (choice && choice->ttl && *choice->ttl < resolved.policy.ttl && !resolved.policy.refreshAt) {
            // The refresh window was made for a longer TTL, and may cover all of this one.
            rest = *choice->ttl * 3 / 4;
        }
        past = {.notRepeatedUntil = now + rest};
    } else if (ending == Ending::Skipped) {
        past.notBefore = now + 1s;
    } else if (outcome.kind != Outcome::Kind::Cancelled) {
        // A key that was not tried rests as long as it has to, but keeps its place ahead of those that failed.
        past.rests = std::min(past.rests + 1, 7U);
        past.failures += ending == Ending::Failed ? 1 : 0;
        past.notBefore = now + std::min<Millis>(500ms * (1U << past.rests), 1min);
        past.problem = outcome.message;
    }
}

} // namespace herdlock::ops
