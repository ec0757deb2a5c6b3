#include "ops/warming/plan_sampling.h"

namespace herdlock::ops {
namespace {

bool isStoredByHerdlock(const WarmPlan& plan, const Target& target) {
    return plan.rebuilds(target) && !target.builder->recipe().isTrigger();
}

/// Finds the keys whose new values would be refused, reading values only in families where some would be.
class FormatCheck {
public:
    FormatCheck(const Session& session, bool triesSources, const std::stop_token& stop)
        : m_session(session), m_triesSources(triesSources), m_stop(stop) {}

    void check(Target& target) {
        const auto sample = target.family ? target.family->value : std::nullopt;
        const auto fits = judge(target, sample);
        if (fits || !target.cached) {
            refuseUnless(fits, target);
            return;
        }
        // Its own value counts, which may be an exception.
        constexpr std::size_t batchSize = 500;
        m_doubtful.push_back(&target);
        if (m_doubtful.size() == batchSize) {
            flush();
        }
    }

    void flush() {
        std::vector<std::string> keys;
        std::ranges::transform(m_doubtful, std::back_inserter(keys), &Target::key);
        for (std::size_t i = 0; const auto& head : m_session.inspector().heads(keys, formatSampleLength)) {
            Target& target = *m_doubtful[i++];
            refuseUnless(head.map_error(Outcome::of).and_then([&](const std::optional<Head>& cached) {
                return judge(target, KeyState::of(target.key, cached, target.family.get()).sample);
            }),
                         target);
        }
        m_doubtful.clear();
    }

private:
    struct Trial {
        std::optional<Format> format;
        int tries = 0;
    };

    Planned<void> judge(const Target& target, const std::optional<ValueSample>& sample) {
        const Builder& builder = *target.builder;
        return builder.checkBeforeRunning(target.key, target.cached, sample).and_then([&]() -> Planned<void> {
            if (!m_triesSources || !sample || sample->format.isPlainText() ||
                builder.recipe().settings.encoding) {
                return {};
            }
            // A range has gaps, so the source may have nothing for the first key.
            constexpr int mostTries = 3;
            Trial& trial = m_trials[{&builder, target.family.get()}];
            if (!trial.format && trial.tries++ < mostTries) {
                trial.format = builder.tryFormat(target.key, m_stop);
            }
            return trial.format ? builder.checkFormat(target.key, sample, *trial.format) : Planned<void>();
        });
    }

    static void refuseUnless(const Planned<void>& fits, Target& target) {
        if (!fits) {
            target.need = Need::Unusable;
            target.refusal = fits.error();
        }
    }

    const Session& m_session;
    bool m_triesSources;
    const std::stop_token& m_stop;
    std::map<std::pair<const Builder*, const FamilySample*>, Trial> m_trials;
    std::vector<Target*> m_doubtful;
};

QStringList ttlsOf(const WarmPlan& plan) {
    constexpr qsizetype mostSentences = 5;
    struct Share {
        TtlChoice longest;
        std::size_t keys = 0;
    };
    std::map<std::pair<TtlChoice::Basis, Ttl>, Share> shares;
    for (const Target& target : plan.targets) {
        if (const auto choice = plan.rebuilds(target) ? target.ttl() : std::nullopt) {
            Share& share =
                shares[{choice->basis, choice->basis == TtlChoice::Basis::TimeLeft ? Ttl() : choice->ttl}];
            share.longest = share.keys++ == 0 || choice->ttl > share.longest.ttl ? *choice : share.longest;
        }
    }
    QStringList sentences;
    for (const auto& [kind, share] : shares) {
        const bool varies = kind.first == TtlChoice::Basis::TimeLeft && share.keys > 1;
        sentences += (varies ? QObject::tr("%1: up to %2, %3.") : QObject::tr("%1: %2, %3."))
                         .arg(shownKeys(share.keys), share.longest.length(), share.longest.reason());
    }
    if (sentences.size() > mostSentences) {
        sentences = sentences.first(mostSentences)
                    << QObject::tr("And %L1 more.").arg(sentences.size() - mostSentences);
    }
    return sentences;
}

} // namespace

FamilySampler sampleFamilies(const Session& session, const WarmPlan& plan, std::span<const std::string> kept,
                             const std::stop_token& stop) {
    FamilySampler sampler(session.lockNames(), kept);
    for (const Target& target : plan.targets) {
        if (isStoredByHerdlock(plan, target) && target.builder->needsFamily(std::nullopt)) {
            sampler.want(target.key, target.cached.has_value(), target.builder->needsFamily(target.cached));
        }
    }
    for (const Target& target : plan.targets) {
        if (target.need == Need::Fresh && !plan.all) {
            sampler.offer(target.key);
        }
    }
    sampler.read(session.inspector(), stop);
    return sampler;
}

void applySamples(const Session& session, WarmPlan& plan, const FamilySampler& families, bool triesSources,
                  const std::stop_token& stop) {
    FormatCheck formats(session, triesSources, stop);
    for (Target& target : plan.targets) {
        if (isStoredByHerdlock(plan, target) && !stop.stop_requested()) {
            target.family = target.builder->needsFamily(std::nullopt) ? families.of(target.key) : nullptr;
            formats.check(target);
        }
    }
    formats.flush();
    plan.recount();
    plan.ttls = ttlsOf(plan);
}

} // namespace herdlock::ops
