#include "actions/warming/warm_plan.h"

#include "actions/audit/audited_write.h"

#include <unordered_set>

namespace herdlock::ops {
namespace {

class Planner {
public:
    Planner(const Session& session, WarmRequest request)
        : m_session(session), m_request(std::move(request)), m_names(session.lockNames()) {}

    Planned<WarmPlan> run(const std::stop_token& stop) {
        std::vector<std::string>& keys = m_request.list.keys;

        m_plan = {.from = m_request.list.from,
                  .overrides = m_request.settings,
                  .rowsWithoutKey = m_request.list.rowsWithoutKey,
                  .all = m_request.all,
                  .lastFor = m_request.lastFor,
                  .made = m_session.clock()->now()};
        if (const auto counted = checkKeyCount(keys.size()); !counted) {
            return refusal(Outcome::Kind::Invalid, m_plan.from + ": " + displayText(counted.error()));
        }
        m_plan.targets.reserve(keys.size());
        std::unordered_set<std::string_view> seen(keys.size());
        for (const std::string& key : keys) {
            if (!seen.insert(key).second) {
                ++m_plan.repeats;
            } else if (const auto added = stop.stop_requested() ? cancelled() : add(key); !added) {
                return failure(added);
            }
        }
        return lookUp(stop).map([this] {
            m_plan.recount();
            return std::move(m_plan);
        });
    }

private:
    static Planned<void> cancelled() {
        return refusal(Outcome::Kind::Cancelled, QObject::tr("The plan was cancelled."));
    }

    Planned<void> add(const std::string& key) {
        Target& target = m_plan.targets.emplace_back(Target{.key = key});
        if (const auto plain = checkRebuildable(m_names, key); !plain) {
            target.refusal = plain.error();
            return {};
        }
        const Recipes& recipes = m_names.recipes();
        const auto recipe = m_request.command.empty() ? recipeOf(recipes, key) : recipes.find(key);
        if (recipe && *recipe == nullptr && m_request.command.empty()) {
            target.need = Need::NoRecipe;
            if (const auto why = recipes.nearMiss(key)) {
                target.refusal = {Outcome::Kind::NoRecipe, *why};
            }
            return {};
        }
        return recipe.and_then([this](const Recipe* found) { return builderFor(found); })
            .map([&](const Builder* builder) {
                target.builder = builder;
                if (const auto subject = builder->subjectOf(key); !subject) {
                    target.refusal = subject.error();
                }
            });
    }

    /// A typed command stands in for the recipe in everything but the lock.
    Planned<const Builder*> builderFor(const Recipe* found) {

        const bool isTyped = !m_request.command.empty();
        const Builder*& known = m_builders[isTyped ? displayText(m_names.under(found).pattern()) +
                                                         (found != nullptr ? found->convention : QString())
                                                   : found->name];
        if (known != nullptr) {
            return known;
        }
        Recipe recipe = isTyped ? Recipe{.source = CommandSource{m_request.command}} : *found;
        constexpr double usualJitter = 10;
        recipe.settings = m_request.settings.over(recipe.settings).over({.jitterPercent = usualJitter});
        recipe.settings.spreadsCliff = m_request.settings.jitterPercent.has_value();
        const Millis ttl = recipe.settings.policy({}).ttl;
        if (const auto& every = m_request.every; every && *every < ttl) {
            // The age of a value is read off its TTL, which must therefore be known, and without jitter.
            recipe.settings.ttl = ttl;
            recipe.settings.refreshAt = ttl - *every;
            recipe.settings.jitterPercent = 0;
        }
        return m_names.lockingUnder(found)
            .map_error(Outcome::of)
            .and_then(
                [&](const Locking& locking) { return Builder::of(m_session, std::move(recipe), locking); })
            .map([&](Builder builder) {
                return known =
                           m_plan.builders.emplace_back(std::make_unique<Builder>(std::move(builder))).get();
            });
    }

    Planned<void> lookUp(const std::stop_token& stop) {
        constexpr std::size_t batchSize = 1000;
        for (auto next = m_plan.targets.begin(); next != m_plan.targets.end();) {
            std::vector<Target*> batch;
            std::vector<std::string> keys;
            for (; next != m_plan.targets.end() && batch.size() < batchSize; ++next) {
                if (next->builder != nullptr && !next->refusal) {
                    batch.push_back(&*next);
                    keys.push_back(next->key);
                }
            }
            const auto found = m_session.inspector().facts(keys, Detail::Expiry);
            // One node of several may be down, and its keys fail. With no answer at all there is no plan.
            if (!found.empty() &&
                std::ranges::none_of(found, [](const auto& each) { return each.has_value(); }) &&
                (m_session.inspector().nodes().size() < 2 || !m_session.inspector().describe())) {
                return tl::unexpected(Outcome::of(found.front().error()));
            }
            for (std::size_t i = 0; i < batch.size(); ++i) {
                judge(*batch[i], found[i]);
            }
            if (stop.stop_requested()) {
                return cancelled();
            }
        }
        return {};
    }

    void judge(Target& target, const Lookup<KeyFacts>& found) const {
        if (!found) {
            target.refusal = Outcome::of(found.error());
        } else if (const auto& facts = *found) {
            const Millis window = target.builder->resolved().refreshAt;
            const bool endsEarly = endsWithin(facts->ttl, m_request.lastFor, target.builder->recipe().settings);
            target.need = facts->hidesTtl || endsEarly || isDue(facts->ttl, window) ? Need::Due : Need::Fresh;
            target.cached = facts;
            if (facts->ttl) {
                target.dueAt = m_session.clock()->now() + *facts->ttl - window;
            }
        } else {
            target.need = Need::Missing;
        }
    }

    const Session& m_session;
    WarmRequest m_request;
    LockNames m_names;
    std::map<QString, const Builder*> m_builders;
    WarmPlan m_plan;
};

} // namespace

QString nameOf(Need need) {
    constexpr std::array names{"missing", "due", "fresh", "no-recipe", "unusable"};
    return names.at(static_cast<std::size_t>(need));
}

std::optional<TtlChoice> Target::ttl() const {
    return builder == nullptr || refusal || builder->recipe().isTrigger()
               ? std::nullopt
               : std::optional(TtlChoice::of(builder->recipe().settings, cached, family.get()));
}

const Outcome* WarmPlan::firstRefusal() const {
    const auto first =
        count(Need::Unusable) == 0 ? targets.end() : std::ranges::find(targets, Need::Unusable, &Target::need);
    if (first == targets.end()) {
        return nullptr;
    }
    const auto& refusal = first->refusal;
    return refusal ? &*refusal : nullptr;
}

void WarmPlan::recount() {
    counts = {};
    used.clear();
    for (const Target& target : targets) {
        ++counts.at(static_cast<std::size_t>(target.need));
        if (rebuilds(target) && std::ranges::count(used, target.builder) == 0) {
            used.push_back(target.builder);
        }
    }
}

bool WarmPlan::rebuilds(const Target& target) const {
    return target.need == Need::Missing || target.need == Need::Due || (all && target.need == Need::Fresh);
}

std::size_t WarmPlan::toRebuild() const {
    return count(Need::Missing) + count(Need::Due) + (all ? count(Need::Fresh) : 0);
}

QString WarmPlan::summary() const {
    QString text = QObject::tr("%1: %L2 missing, %L3 due, %L4 fresh, %L5 without a recipe.")
                       .arg(displayKeyCount(targets.size()))
                       .arg(count(Need::Missing))
                       .arg(count(Need::Due))
                       .arg(count(Need::Fresh))
                       .arg(count(Need::NoRecipe));
    for (const auto& [number, sentence] : {std::pair(count(Need::Unusable), QObject::tr("Unusable: %L1.")),
                                           {repeats, QObject::tr("Repeats left out: %L1.")},
                                           {rowsWithoutKey, QObject::tr("Rows without a key: %L1.")}}) {
        text += number == 0 ? QString() : " " + sentence.arg(number);
    }
    return text;
}

QStringList WarmPlan::accounts() const {
    QStringList sentences;
    std::ranges::transform(used, std::back_inserter(sentences),
                           [](const Builder* builder) { return builder->recipe().account(); });
    sentences.removeDuplicates();
    return sentences;
}

Planned<WarmPlan> classifyKeys(const Session& session, WarmRequest request, const std::stop_token& stop) {
    return Planner(session, std::move(request)).run(stop);
}

Planned<void> prepare(WarmPlan& plan, const std::stop_token& stop) {
    for (const auto& builder : plan.builders) {
        if (std::ranges::count(plan.used, builder.get()) != 0) {
            if (auto ready = builder->prepare(stop); !ready) {
                return ready;
            }
        }
    }
    return {};
}

} // namespace herdlock::ops
