#include "ops/actions/keep_warm.h"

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

Intent intentOf(const std::vector<Recipe>& recipes, const QString& action) {
    QStringList names;
    QStringList sentences;
    for (const Recipe& recipe : recipes) {
        names += recipe.name;
        sentences += QObject::tr("'%1' %2, from %3.").arg(recipe.name, recipe.rhythm(), placeOf(recipe.source));
    }
    return {action, names.join(", ").toStdString(), sentences.join(' ')};
}

/// A thread for each schedule, so that a slow origin delays no other recipe's keys.
class Rota {
public:
    Rota(Session& session, const KeepWarmObserver& observer) : m_session(session), m_observer(observer) {}

    void serve(const std::stop_token& stop) {
        do {
            follow(*m_session.recipes().reload());
        } while (m_session.clock()->sleepFor(2s, stop));
        // All are told before any is waited for.
        std::ranges::for_each(m_duties, [](Duty& duty) { duty.thread.request_stop(); });
        m_duties.clear();
    }

    void refresh(Schedule& schedule, const std::vector<std::string>& keys, const std::stop_token& stop) {
        schedule.refresh(keys, std::bind_front(&Rota::note, this), stop);
    }

    /// Once the threads have ended.
    [[nodiscard]] const WarmProgress& total() const { return m_total; }

private:
    struct Duty {
        Recipe recipe;
        std::jthread thread{};
    };

    void follow(const Recipes& recipes) {
        const std::vector<Recipe> wanted = scheduled(recipes);
        m_duties.remove_if([&](const Duty& duty) { return std::ranges::count(wanted, duty.recipe) == 0; });
        const std::scoped_lock lock(m_mutex);
        std::erase_if(m_statuses, [this](const auto& entry) {
            return std::ranges::none_of(m_duties,
                                        [&](const Duty& duty) { return duty.recipe.name == entry.first; });
        });
        for (const ScheduleStatus& broken : brokenIn(recipes)) {
            m_statuses[broken.recipe] = broken;
        }
        for (const Recipe& recipe : wanted) {
            if (std::ranges::count(m_duties, recipe, &Duty::recipe) == 0) {
                Schedule schedule(m_session, recipe);
                m_statuses[recipe.name] = schedule.status();
                m_duties.push_back(
                    {recipe, std::jthread(std::bind_front(&Rota::work, this, std::move(schedule)))});
            }
        }
        publish();
    }

    void work(Schedule schedule, const std::stop_token& stop) {
        Clock& clock = *m_session.clock();
        while (!stop.stop_requested()) {
            const Instant started = clock.now();
            const auto due = schedule.look(stop);
            // Looking must stay a light load, however many keys there are.
            const Instant soonest = clock.now() + std::clamp<Millis>(clock.since(started) * 10, 50ms, 5s);
            if (const std::scoped_lock lock(m_mutex); !stop.stop_requested()) {
                m_statuses[schedule.recipe().name] = schedule.status();
                publish();
            }
            if (due && !due->empty()) {
                refresh(schedule, *due, stop);
                clock.sleepUntil(soonest, stop);
            } else {
                // A key can go missing at any time.
                const Instant latest = std::max(started + 2s, soonest);
                clock.sleepUntil(std::clamp(schedule.status().next.value_or(latest), soonest, latest), stop);
            }
        }
    }

    void note(const Target& target, const KeyResult& result) {
        const std::scoped_lock lock(m_mutex);
        ++m_total.counts.at(static_cast<std::size_t>(endingOf(result.outcome)));
        m_observer.key(target, result);
    }

    void publish() const {
        std::vector<ScheduleStatus> all;
        std::ranges::transform(m_statuses, std::back_inserter(all),
                               [](const auto& entry) { return entry.second; });
        m_observer.schedules(all);
    }

    Session& m_session;
    const KeepWarmObserver& m_observer;
    std::mutex m_mutex;
    std::map<QString, ScheduleStatus> m_statuses;
    WarmProgress m_total;
    std::list<Duty> m_duties;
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

Outcome refreshOnce(Session& session, const Approval& approval, const KeepWarmObserver& observer,
                    const std::stop_token& cancel) {
    const auto recipes = session.recipes().reload();
    std::optional<Outcome> trouble;
    if (!recipes->broken.empty()) {
        trouble = {Outcome::Kind::Invalid, recipes->broken.front().message};
    }
    std::vector<std::pair<Schedule, std::vector<std::string>>> work;
    std::vector<Recipe> used;
    for (const Recipe& recipe : scheduled(*recipes)) {
        Schedule schedule(session, recipe);
        if (auto due = schedule.look(cancel); !due) {
            trouble = due.error();
        } else if (!due->empty()) {
            work.emplace_back(std::move(schedule), std::move(*due));
            used.push_back(recipe);
        }
    }
    if (work.empty()) {
        return trouble.value_or(Outcome{Outcome::Kind::Fresh, QObject::tr("No key is due.")});
    }
    return auditedWrite(session, intentOf(used, "refresh"), approval, [&] {
        Rota rota(session, observer);
        for (auto& [schedule, due] : work) {
            rota.refresh(schedule, due, cancel);
        }
        const WarmProgress& total = rota.total();
        const bool failed = trouble || total.problems() > 0;
        return Outcome{failed ? Outcome::Kind::Failed : Outcome::Kind::Warmed,
                       total.tally() + "." + (trouble ? " " + trouble->message : QString())};
    });
}

Outcome keepWarm(Session& session, const Approval& approval, const KeepWarmObserver& observer,
                 const std::stop_token& stop) {
    return auditedWrite(session, intentOf(scheduled(*session.recipes().reload()), "keep-warm"), approval, [&] {
        const Instant started = session.clock()->now();
        Rota rota(session, observer);
        rota.serve(stop);
        return Outcome{Outcome::Kind::Warmed,
                       QObject::tr("Kept keys warm for %1: %2.")
                           .arg(shown(session.clock()->since(started)), rota.total().tally())};
    });
}

} // namespace herdlock::ops
