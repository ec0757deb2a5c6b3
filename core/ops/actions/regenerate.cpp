#include "ops/actions/regenerate.h"

#include "herdlock/guard/holder.h"
#include "ops/values/value_format.h"

namespace herdlock::ops {
namespace {

Planned<Subject> subjectOf(const Session& session, const std::string& key, const Settings& settings) {
    return Scope::of(session.client(), settings.policy(session.profile().lockName))
        .and_then([&](std::shared_ptr<Scope> scope) { return Subject::of(std::move(scope), key); })
        .map_error(Outcome::of);
}

/// Plain bytes in place of a serialized or compressed value would corrupt it silently.
Planned<void> checkFormat(const Session& session, const std::string& key, const Settings& settings) {
    constexpr std::size_t signatureLength = 64;
    const auto found = session.inspector().head(key, signatureLength).map_error(Outcome::of);
    if (!found) {
        return failure(found);
    }
    const auto& head = *found;
    if (head && head->facts.type != KeyType::String) {
        return refusal(Outcome::Kind::FormatMismatch,
                       QObject::tr("%1 is a Redis %2, and a command can only make a plain value.")
                           .arg(shown(key), shown(nameOf(head->facts.type))));
    }
    if (const auto format = head && !settings.namesFormat() ? wrappedFormat(head->value) : std::nullopt) {
        return refusal(
            Outcome::Kind::FormatMismatch,
            QObject::tr(
                "%1 is stored in another format (%2), and the application may not be able to read plain output. "
                "To replace it, name an encoding or flags.")
                .arg(shown(key), *format));
    }
    return {};
}

Planned<Recipe> recipeFor(Session& session, const RegenerateRequest& request) {
    if (!request.command.empty()) {
        return Recipe{.pattern = request.pattern, .command = request.command};
    }
    const auto recipes = session.recipes().reload();
    if (const auto doubt = recipes->doubtAbout(request.key)) {
        return refusal(Outcome::Kind::Invalid,
                       QObject::tr("A broken recipe may be the one for %1. Mend it, or give the command. %2")
                           .arg(shown(request.key), *doubt));
    }
    const Recipe* recipe = recipes->find(request.key);
    if (recipe == nullptr) {
        return refusal(Outcome::Kind::Invalid,
                       QObject::tr("No recipe matches %1. Give the command that prints its value.")
                           .arg(shown(request.key)));
    }
    if (request.shownCommand && request.shownCommand != recipe->command) {
        return refusal(Outcome::Kind::Changed,
                       QObject::tr("The recipe for %1 has changed since it was shown. Start again.")
                           .arg(shown(request.key)));
    }
    return *recipe;
}

class Regeneration {
public:
    Regeneration(Session& session, const RegeneratePlan& plan, Subject subject)
        : m_session(session), m_plan(plan), m_subject(std::move(subject)), m_key(shown(plan.key)) {}

    Outcome run(const std::stop_token& cancel) {
        // Checked again, because the operator may have taken a while to confirm.
        const auto taken =
            checkFormat(m_session, m_plan.key, m_plan.settings).and_then([this] { return takeLock(); });
        if (!taken) {
            return taken.error();
        }
        Outcome outcome = rebuild(**taken, cancel);
        if (m_swapped) {
            const QString released =
                outcome.succeeded()
                    ? QObject::tr("Released %1.").arg(shown(m_subject.lock))
                    : QObject::tr("Released %1, but callers that poll for %2 wait until it is regenerated.")
                          .arg(shown(m_subject.lock), m_key);
            outcome.message.prepend(released + " ");
        }
        return outcome;
    }

private:
    using Taken = Planned<std::unique_ptr<Holder>>;

    // On any failure the lock is simply released: a back-off would make the application's callers fail
    // over an operator's mistake.
    Outcome rebuild(Holder& holder, const std::stop_token& cancel) {
        const Instant started = m_subject.clock().now();
        const auto value = generate(holder, cancel);
        if (!value) {
            return holder.isLost() ? fenced() : Outcome::of(value.error());
        }
        const auto published = holder.publish(*value);
        if (!published) {
            return Outcome::of(published.error());
        }
        if (*published == Published::Fenced) {
            return fenced();
        }
        return {Outcome::Kind::Regenerated,
                QObject::tr("Regenerated %1 in %2: %3, kept for %4.")
                    .arg(m_key, shown(m_subject.clock().since(started)), shownSize(value->bytes.size()),
                         shown(m_subject.policy().ttl))};
    }

    Result<Value> generate(const Holder& holder, const std::stop_token& cancel) const {
        // The source keeps its own timeout, which it can name; the lease only adds its loss.
        std::stop_source stop;
        const std::stop_callback onCancel(cancel, [&] { stop.request_stop(); });
        const std::stop_callback onLoss(holder.stopToken(), [&] {
            if (holder.isLost()) {
                stop.request_stop();
            }
        });
        return m_plan.source.generate(stop.get_token());
    }

    Taken takeLock() {
        if (m_plan.replacing) {
            // A lock that has cleared by itself is no reason to stop.
            if (auto taken = takeOver(*m_plan.replacing); taken || taken.error().kind != Outcome::Kind::Gone) {
                return taken;
            }
        }
        if (auto taken = Holder::acquire(m_subject).map_error(Outcome::of); !taken || *taken) {
            return taken;
        }
        const auto lock = m_session.locks().look(m_subject.lock).value_or(std::nullopt);
        if (!lock) {
            return refusal(
                Outcome::Kind::Busy,
                QObject::tr(
                    "%1 was not regenerated: %2 was taken just now, or holds something other than a lock.")
                    .arg(m_key, shown(m_subject.lock)));
        }
        if (lock->verdict() == Verdict::Leftover || lock->verdict() == Verdict::Failed) {
            return takeOver({*lock, false});
        }
        return refusal(Outcome::Kind::Busy, QObject::tr("%1 was not regenerated, because its lock is held. %2")
                                                .arg(m_key, ReleasePlan{*lock, false}.summary()));
    }

    Taken takeOver(const ReleasePlan& release) {
        std::optional<Outcome> left;
        auto taken = Holder::acquire(m_subject, [&](const Write& ours) {
            return swapLock(m_session, release, ours).map([&](std::optional<Outcome> outcome) {
                return !(left = std::move(outcome));
            });
        });
        m_swapped = taken && *taken;
        return left ? Taken(tl::unexpected(*left)) : std::move(taken).map_error(Outcome::of);
    }

    [[nodiscard]] Outcome fenced() const {
        return {Outcome::Kind::Fenced,
                QObject::tr("%1 was not stored: meanwhile its lock was lost, or the key was invalidated.")
                    .arg(m_key)};
    }

    Session& m_session;
    const RegeneratePlan& m_plan;
    Subject m_subject;
    QString m_key;
    bool m_swapped = false;
};

} // namespace

Planned<RegeneratePlan> planRegenerate(Session& session, const RegenerateRequest& request) {
    const auto recipe = checkWritable(session.profile())
                            .and_then([&] { return checkNotALock(session.profile(), request.key); })
                            .and_then([&] { return recipeFor(session, request); });
    if (!recipe) {
        return failure(recipe);
    }
    const Settings settings = request.settings.over(recipe->settings);
    return subjectOf(session, request.key, settings)
        .and_then([&](const Subject&) { return checkProgram(recipe->command.front()).map_error(Outcome::of); })
        .and_then([&] { return checkFormat(session, request.key, settings); })
        .map([&] {
            return RegeneratePlan{.key = request.key,
                                  .source = {recipe->command, request.key,
                                             recipe->pattern.match(request.key).value_or(Captures()), settings},
                                  .settings = settings,
                                  .recipe =
                                      request.command.empty() ? std::optional(recipe->name) : std::nullopt,
                                  .replacing = request.replacing};
        });
}

Outcome applyRegenerate(Session& session, const RegeneratePlan& plan, const Approval& approval,
                        const std::stop_token& cancel) {
    // The arguments are left out of the log: they may hold a password.
    const QString program = shown(plan.source.arguments().front());
    QString detail = plan.recipe ? QObject::tr("Recipe '%1', which runs %2.").arg(*plan.recipe, program)
                                 : QObject::tr("A typed command, which runs %1.").arg(program);
    detail += plan.replacing ? " " + plan.replacing->summary() : QString();
    return auditedWrite(
        session, {plan.replacing ? "release-and-regenerate" : "regenerate", plan.key, detail}, approval, [&] {
            auto subject = subjectOf(session, plan.key, plan.settings);
            return subject ? Regeneration(session, plan, std::move(*subject)).run(cancel) : subject.error();
        });
}

} // namespace herdlock::ops
