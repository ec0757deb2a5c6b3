#include "actions/warming/keep_warm.h"

#include "catalog/recipes/recipe_file.h"

#include <list>
#include <thread>

namespace herdlock::ops {
namespace {

std::vector<Recipe> scheduled(const Recipes& recipes) {
    std::vector<Recipe> found;
    std::ranges::copy_if(recipes.all, std::back_inserter(found),
                         [](const Recipe& each) { return !each.keep.empty(); });
    return found;
}

/// A broken file may have had a schedule, which must not vanish without a word.
std::vector<ScheduleStatus> brokenIn(const Recipes& recipes) {
    std::vector<ScheduleStatus> statuses;
    statuses.reserve(recipes.broken.size());
    for (const Recipes::Broken& file : recipes.broken) {
        statuses.push_back({.recipe = file.name, .problem = file.message});
    }
    return statuses;
}

/// Counts the keys' endings, and passes them on.
WarmRun::Observer counting(WarmProgress& total, const WarmRun::Observer& next) {
    return [&total, next](const Target& target, const KeyResult& result) {
        ++total.counts.at(static_cast<std::size_t>(endingOf(result.outcome)));
        next(target, result);
    };
}

/// Over days some key is bound to fail, so only a service that achieved nothing has failed.
Outcome serviceOutcome(const WarmProgress& total, Millis took) {
    const bool inVain = total.count(Ending::Failed) > 0 && total.count(Ending::Warmed) == 0;
    return {inVain ? Outcome::Kind::Failed : Outcome::Kind::Warmed,
            QObject::tr("Kept keys warm for %1: %2.").arg(displayText(took), total.summary())};
}

/// A thread for each schedule, so that a slow origin delays no other recipe's keys.
class Scheduler {
public:
    Scheduler(Session& session, const Approval& approval, const KeepWarmObserver& observer)
        : m_session(session), m_approval(approval), m_observer(observer) {}

    Outcome serve(const std::stop_token& stop) {
        const Instant started = m_session.clock()->now();
        std::optional<Recipes> followed;
        do {
            if (const auto recipes = m_session.recipes().reload(); *recipes != followed) {
                follow(followed.emplace(*recipes));
            }
        } while (m_session.clock()->sleepFor(2s, stop));
        // All are told before any is waited for.
        std::ranges::for_each(m_running, [](ScheduledRecipe& each) { each.thread.request_stop(); });
        m_running.clear();
        return serviceOutcome(m_total, m_session.clock()->since(started));
    }

private:
    /// One entry in the audit log. It ends when what that says is no longer true.
    struct ScheduledRecipe {
        Recipe recipe;
        QString account;
        std::jthread thread{};
    };

    void follow(const Recipes& recipes) {
        const std::vector<Recipe> wanted = scheduled(recipes);
        m_running.remove_if([&](const ScheduledRecipe& each) {
            return std::ranges::count(wanted, each.recipe) == 0 ||
                   Schedule(m_session, each.recipe).account(recipes) != each.account;
        });
        const std::scoped_lock lock(m_mutex);
        std::erase_if(m_statuses, [this](const auto& entry) {
            return std::ranges::none_of(
                m_running, [&](const ScheduledRecipe& each) { return each.recipe.name == entry.first; });
        });
        for (const ScheduleStatus& broken : brokenIn(recipes)) {
            m_statuses[broken.recipe] = broken;
        }
        for (const Recipe& recipe : wanted) {
            if (std::ranges::count(m_running, recipe, &ScheduledRecipe::recipe) == 0) {
                // A longer rest is taken between runs, where it is seen as the problem that it is.
                const Schedule schedule(m_session, recipe, {.longestRest = 2s});
                const QString account = schedule.account(recipes);
                m_statuses[recipe.name] = schedule.status();
                m_running.push_back(
                    {recipe, account,
                     std::jthread(std::bind_front(&Scheduler::serveOne, this, schedule, account))});
            }
        }
        publish();
    }

    void serveOne(Schedule schedule, const QString& account, const std::stop_token& stop) {
        do {
            const Outcome outcome =
                auditedWrite(m_session, {"keep-warm", schedule.recipe().name.toStdString(), account},
                             m_approval, [&](qint64) { return work(schedule, stop); });
            // Unless it was stopped, the audit log could not be written.
            ScheduleStatus status = schedule.status();
            status.problem = outcome.message;
            report(status, stop);
        } while (m_session.clock()->sleepFor(10s, stop));
    }

    Outcome work(Schedule& schedule, const std::stop_token& stop) {
        Clock& clock = *m_session.clock();
        const Instant first = clock.now();
        WarmProgress own;
        const auto observer = counting(own, [this](const Target& target, const KeyResult& result) {
            const std::scoped_lock lock(m_mutex);
            counting(m_total, m_observer.key)(target, result);
        });
        while (!stop.stop_requested()) {
            const Instant started = clock.now();
            const auto due = schedule.look(stop);
            // Looking must stay a light load, however many keys there are.
            const Instant soonest = clock.now() + std::clamp<Millis>(clock.since(started) * 10, 50ms, 5s);
            report(schedule.status(), stop);
            if (due && !due->empty()) {
                schedule.refresh(*due, observer, stop);
                clock.sleepUntil(soonest, stop);
            } else {
                // A key can go missing at any time.
                const Instant latest = std::max(started + 2s, soonest);
                clock.sleepUntil(std::clamp(schedule.status().next.value_or(latest), soonest, latest), stop);
            }
        }
        return serviceOutcome(own, clock.since(first));
    }

    void report(const ScheduleStatus& status, const std::stop_token& stop) {
        if (const std::scoped_lock lock(m_mutex); !stop.stop_requested()) {
            m_statuses[status.recipe] = status;
            publish();
        }
    }

    void publish() const {
        std::vector<ScheduleStatus> all;
        std::ranges::transform(m_statuses, std::back_inserter(all),
                               [](const auto& entry) { return entry.second; });
        m_observer.schedules(all);
    }

    Session& m_session;
    const Approval& m_approval;
    const KeepWarmObserver& m_observer;
    std::mutex m_mutex;
    std::map<QString, ScheduleStatus> m_statuses;
    WarmProgress m_total;
    std::list<ScheduledRecipe> m_running;
};

} // namespace

std::vector<ScheduleStatus> lookAtSchedules(Session& session, const std::stop_token& stop) {
    const auto recipes = session.recipes().reload();
    std::vector<ScheduleStatus> statuses = brokenIn(*recipes);
    for (const Recipe& recipe : scheduled(*recipes)) {
        Schedule schedule(session, recipe);
        std::ignore = schedule.look(stop);
        statuses.push_back(schedule.status());
    }
    std::ranges::sort(statuses, {}, &ScheduleStatus::recipe);
    return statuses;
}

QStringList accountsOfSchedules(Session& session) {
    const auto recipes = session.recipes().current();
    QStringList accounts;
    for (const Recipe& recipe : scheduled(*recipes)) {
        accounts += Schedule(session, recipe).account(*recipes);
    }
    return accounts;
}

bool namesKeyToKeep(const Recipe& recipe, const std::string& key) {
    const auto keys = keptKeys(recipe);
    return keys && std::ranges::count(*keys, key) > 0;
}

Result<std::optional<Keeping>> planKeeping(Session& session, const std::string& key,
                                           const std::stop_token& stop) {
    auto schedules = lookAtSchedules(session, stop);
    const auto recipes = session.recipes().current();
    if (const auto doubt = recipes->doubtAbout(key)) {
        return failure(ErrorCode::InvalidArgument, *doubt);
    }
    const Recipe* recipe = recipes->find(key);
    if (recipe == nullptr) {
        return std::nullopt;
    }
    Recipe after = *recipe;
    if (!namesKeyToKeep(after, key)) {
        // A brace would begin a range.
        after.keep.push_back(displayText(key).replace('{', R"(\x7b)").toStdString());
    }
    return keptKeys(after).map([&](const auto&) {
        std::erase_if(schedules, [&](const ScheduleStatus& each) { return each.recipe == after.name; });
        schedules.insert(schedules.begin(), Schedule(session, after).status());
        return std::optional(Keeping{key, *recipe, after, std::move(schedules)});
    });
}

Result<void> saveKeeping(Session& session, const Keeping& keeping) {
    return keeping.before == keeping.after ? Result<void>()
                                           : session.recipes().replace(keeping.before, keeping.after);
}

Outcome refreshOnce(Session& session, const Approval& approval, const KeepWarmObserver& observer,
                    const std::stop_token& cancel) {
    const auto recipes = session.recipes().reload();
    std::optional<Outcome> trouble;
    if (!recipes->broken.empty()) {
        trouble = {Outcome::Kind::Invalid, recipes->broken.front().message};
    }
    std::vector<std::pair<Schedule, std::vector<std::string>>> work;
    QStringList names;
    QStringList accounts;
    for (const Recipe& recipe : scheduled(*recipes)) {
        Schedule schedule(session, recipe);
        auto due = schedule.look(cancel);
        if (const auto& problem = schedule.status().problem) {
            trouble = due ? Outcome{Outcome::Kind::Failed, *problem} : due.error();
        }
        if (due && !due->empty()) {
            names += recipe.name;
            accounts += schedule.account(*recipes);
            work.emplace_back(std::move(schedule), std::move(*due));
        }
    }
    if (work.empty()) {
        return trouble.value_or(Outcome{Outcome::Kind::Fresh, QObject::tr("No key is due.")});
    }
    return auditedWrite(
        session, {"refresh", names.join(", ").toStdString(), accounts.join(' ')}, approval, [&](qint64) {
            WarmProgress total;
            for (auto& [schedule, due] : work) {
                schedule.refresh(due, counting(total, observer.key), cancel);
            }
            return Outcome{trouble || total.problems() > 0 ? Outcome::Kind::Failed : Outcome::Kind::Warmed,
                           total.summary() + "." + (trouble ? " " + trouble->message : QString())};
        });
}

Outcome keepWarm(Session& session, const Approval& approval, const KeepWarmObserver& observer,
                 const std::stop_token& stop) {
    const auto approved =
        checkApproval(session.profile(), approval).and_then([&] { return checkWritable(session); });
    return approved ? Scheduler(session, approval, observer).serve(stop) : approved.error();
}

} // namespace herdlock::ops
