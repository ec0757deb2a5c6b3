#include "actions/warming/plan_sampling.h"

namespace herdlock::ops {
namespace {

bool isStoredByHerdlock(const WarmPlan& plan, const Target& target) {
    return plan.rebuilds(target) && !target.builder->recipe().isTrigger();
}

/// Finds the keys whose new values would be refused, reading values only in families where some would be.
class FormatCheck {
public:
    FormatCheck(const Session& session, SourceTrials trials, const std::stop_token& stop)
        : m_session(session), m_when(trials), m_stop(stop) {}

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

    /// A sentence for each source that never gave a value.
    [[nodiscard]] QStringList failures() const {
        QStringList sentences;
        for (const auto& [builder, trials] : m_trials) {
            if (trials.formats.empty() && !trials.failure.isEmpty()) {
                sentences += trials.failure;
            }
        }
        return sentences;
    }

private:
    /// Of one source.
    struct Trials {
        std::map<const FamilySample*, Format> formats;
        int calls = 0;
        QString failure;
    };

    [[nodiscard]] bool isWorthATrial(const Format& cached) const {
        return m_when == SourceTrials::UnlessPlainText || m_when == SourceTrials::Timed
                   ? !cached.isPlainText()
                   : m_when == SourceTrials::IfSerialized && !cached.isText();
    }

    Planned<void> judge(const Target& target, const std::optional<ValueSample>& sample) {
        const Builder& builder = *target.builder;
        return builder.checkBeforeRunning(target.key, target.cached, sample).and_then([&]() -> Planned<void> {
            const bool isInDoubt =
                sample && isWorthATrial(sample->format) && !builder.recipe().settings.encoding;
            const Format* fresh = isInDoubt ? formatOfOutput(target) : nullptr;
            return fresh == nullptr ? Planned<void>() : builder.checkFormat(target.key, sample, *fresh);
        });
    }

    /// Null if it is not known for the key's family.
    const Format* formatOfOutput(const Target& target) {
        // More than one, because a range has gaps. But a plan must be no load on the origin.
        constexpr int mostCalls = 3;
        Trials& trials = m_trials[target.builder];
        if (!trials.formats.contains(target.family.get()) && trials.calls < mostCalls) {
            ++trials.calls;
            if (const auto format = target.builder->tryFormat(target.key, m_stop)) {
                trials.formats[target.family.get()] = *format;
            } else {
                trials.failure =
                    QObject::tr("The source was tried for %1, and failed. %2")
                        .arg(displayText(target.key), displayText(format.error()).section('\n', 0, 0));
            }
        }
        const auto found = trials.formats.find(target.family.get());
        return found == trials.formats.end() ? nullptr : &found->second;
    }

    static void refuseUnless(const Planned<void>& fits, Target& target) {
        if (!fits) {
            target.need = Need::Unusable;
            target.refusal = fits.error();
        }
    }

    const Session& m_session;
    SourceTrials m_when;
    const std::stop_token& m_stop;
    std::map<const Builder*, Trials> m_trials;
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
                         .arg(displayKeyCount(share.keys), share.longest.length(), share.longest.reason());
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

void applySamples(const Session& session, WarmPlan& plan, const FamilySampler& families, SourceTrials trials,
                  const std::stop_token& stop) {
    FormatCheck formats(session, trials, stop);
    for (Target& target : plan.targets) {
        if (!isStoredByHerdlock(plan, target) || stop.stop_requested()) {
            continue;
        }
        const bool needsFamily = target.builder->needsFamily(std::nullopt);
        target.family = needsFamily ? families.of(target.key) : nullptr;
        if (needsFamily && !target.family && !target.cached) {
            target.need = Need::Unusable;
            target.refusal = {
                Outcome::Kind::Invalid,
                QObject::tr(
                    "Its format and TTL cannot be looked up, because the run has over %L1 families of keys. Split the run, or name an encoding, a TTL and on memcached the flags.")
                    .arg(FamilySampler::mostFamilies)};
        } else {
            formats.check(target);
        }
    }
    formats.flush();
    plan.recount();
    plan.ttls = ttlsOf(plan);
    plan.doubts = formats.failures();
    const auto unchecked = std::ranges::count_if(plan.targets, [&](const Target& target) {
        return plan.rebuilds(target) && !target.cached && target.builder->needsSample() &&
               !(target.family && target.family->value);
    });
    if (unchecked > 0) {
        plan.doubts += QObject::tr("The format was not checked for %1, because no similar key is cached.")
                           .arg(displayKeyCount(static_cast<std::size_t>(unchecked)));
    }
}

} // namespace herdlock::ops
