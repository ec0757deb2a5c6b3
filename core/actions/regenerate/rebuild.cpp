#include "actions/regenerate/rebuild.h"

#include "actions/regenerate/lock_site.h"
#include "actions/regenerate/ttl_choice.h"
#include "herdlock/guard/holder.h"

namespace herdlock::ops {
namespace {

bool mayBeSwapped(const LockReport& lock) {
    return lock.verdict() == Verdict::Leftover || lock.verdict() == Verdict::Failed;
}

class Rebuild {
public:
    Rebuild(Session& session, const Builder& builder, Origin& origin, const RebuildJob& job, LockSite site,
            Subject subject)
        : m_session(session),
          m_builder(builder),
          m_origin(origin),
          m_job(job),
          m_subject(std::move(subject)),
          m_key(displayText(job.key)),
          m_site(std::move(site)) {}

    Attempt run(const std::stop_token& cancel) {
        auto taken = checkNotAnotherLock(m_session, m_job.key)
                         .and_then([this] { return checkCached(); })
                         .and_then([this] { return checkOtherConventions(); })
                         .and_then([this] { return takeLock(); });
        // Again, because another holder may have finished between our look and our lock.
        const auto wanted =
            taken.and_then([this](const auto&) { return m_job.onlyIfDue ? checkCached() : Planned<void>(); });
        Attempt attempt = wanted ? underLock(**taken, cancel) : wanted.error();
        if (taken && m_subject.lock == m_site.lock) {
            taken->reset();
            attempt.outcome.message += wake();
        }
        if (m_swapped) {
            const QString released =
                attempt.outcome.succeeded()
                    ? QObject::tr("Released %1.").arg(displayText(m_site.lock))
                    : QObject::tr("Released %1, but callers that poll for %2 wait until it is regenerated.")
                          .arg(displayText(m_site.lock), m_key);
            attempt.outcome.message.prepend(released + " ");
        }
        return attempt;
    }

private:
    using Taken = Planned<std::unique_ptr<Holder>>;

    [[nodiscard]] Inspector& values() const {
        return *m_session.databases().at(m_site.valueDatabase).inspector;
    }

    QString wake() {
        return wakeWaiters(m_session, *m_builder.locking().convention, m_site.lock, m_site.lockDatabase);
    }

    /// Our lock excludes nobody who goes by another name, so such a holder is at least not raced knowingly.
    Planned<void> checkOtherConventions() {
        if (m_job.replacing) {
            return {};
        }
        for (const std::string& name :
             m_session.locks().namesGuarding(m_job.key).value_or(std::vector<std::string>())) {
            if (const auto lock = name == m_site.lock ? std::nullopt
                                                      : m_session.locks().lookOnce(name).value_or(std::nullopt);
                lock && !mayBeSwapped(*lock) && !lock->isOnlyPossible() &&
                (!lock->valueDatabase || lock->evidence.isValueMissing())) {
                return busy(*lock);
            }
        }
        return {};
    }

    Planned<void> checkCached() {
        return values()
            .head(m_job.key, formatSampleLength)
            .map_error(Outcome::of)
            .and_then([this](const std::optional<Head>& cached) -> Planned<void> {
                if (m_job.onlyIfDue && cached && !cached->facts.hidesTtl &&
                    !isDue(cached->facts.ttl, m_builder.resolved().refreshAt) &&
                    !endsWithin(cached->facts.ttl, m_job.lastFor, m_builder.recipe().settings)) {
                    return refusal(Outcome::Kind::Fresh,
                                   QObject::tr("%1 has been rebuilt by someone else.").arg(m_key));
                }
                m_state = KeyState::of(m_job.key, cached, m_job.family.get());
                return m_builder.checkBeforeRunning(m_job.key, m_state.cached, m_state.sample);
            });
    }

    // On any failure the lock is simply released: a back-off would make the application's callers fail
    // over an operator's mistake.
    Attempt underLock(Holder& holder, const std::stop_token& cancel) {
        // The source keeps its own timeout, which it can name; the lease only adds its loss.
        std::stop_source stop;
        const std::stop_callback onCancel(cancel, [&] { stop.request_stop(); });
        const std::stop_callback onLoss(holder.stopToken(), [&] {
            if (holder.isLost()) {
                stop.request_stop();
            }
        });
        m_started = m_subject.clock().now();
        Attempt attempt =
            m_builder.recipe().isTrigger() ? trigger(stop.get_token()) : generate(holder, stop.get_token());
        if (attempt.originError && holder.isLost()) {
            attempt = fenced();
        }
        attempt.askedOrigin = true;
        attempt.took = m_subject.clock().since(m_started);
        return attempt;
    }

    Attempt generate(Holder& holder, const std::stop_token& stop) {
        const auto value = m_builder.generate(m_origin, m_job.key, m_state.sample, stop);
        if (!value) {
            return blame(value.error());
        }
        if (const auto readable =
                m_state.sample ? m_builder.checkFormat(m_job.key, m_state.sample, Format::of(*value, true))
                               : Planned<void>();
            !readable) {
            return readable.error();
        }
        auto choice = TtlChoice::of(m_builder.recipe().settings, m_state.cached, m_job.family.get());
        choice.least = std::max(choice.least, std::min(m_job.lastFor.value_or(0ms), choice.ttl.value_or(0ms)));
        const Ttl ttl = choice.draw(m_subject.resolved(), m_subject.clock().chance());
        const auto published = holder.publish(*value, ttl);
        if (!published) {
            return Outcome::of(published.error());
        }
        if (*published == Published::Fenced) {
            return fenced();
        }
        Attempt attempt = regenerated(displaySize(value->bytes.size()),
                                      choice.basis == TtlChoice::Basis::Named
                                          ? lifeOf(ttl)
                                          : QString("%1 (%2)").arg(lifeOf(ttl), choice.reason()));
        attempt.outcome.message += noteOnFormat();
        return attempt;
    }

    static QString lifeOf(Ttl ttl) {
        return ttl ? QObject::tr("kept for %1").arg(displayText(*ttl)) : QObject::tr("without expiry");
    }

    /// If the format could not be checked.
    [[nodiscard]] QString noteOnFormat() const {
        if (m_state.sample || !m_builder.needsSample()) {
            return {};
        }
        return " " + (m_job.family && m_job.family->problem
                          ? QObject::tr("Its format was not checked, because its family could not be read.")
                          : QObject::tr("Its format was not checked, because no similar key is cached."));
    }

    /// A pin breaks on any write, even one of the same bytes, which is how we know that the application wrote.
    Attempt trigger(const std::stop_token& stop) {
        Inspector& inspector = values();
        const auto pin = inspector.pin(m_job.key);
        if (!pin) {
            return Outcome::of(pin.error());
        }
        if (const auto answer = m_builder.ask(m_origin, m_job.key, stop); !answer) {
            return blame(answer.error());
        }
        // The trigger may only have queued the work.
        const Millis patience = m_builder.recipe().expect.value_or(1s);
        const Instant answered = m_subject.clock().now();
        do {
            const auto untouched = (*pin)->intact();
            const auto facts = untouched.and_then(
                [&](bool) { return inspector.facts({&m_job.key, 1}, Detail::Expiry).front(); });
            if (!facts) {
                return Outcome::of(facts.error());
            }
            if (const auto& stored = *facts; stored && !*untouched) {
                return regenerated(QObject::tr("stored by the application"),
                                   stored->hidesTtl ? QObject::tr("kept for an unknown time")
                                                    : lifeOf(stored->ttl));
            }
        } while (m_subject.clock().since(answered) < patience &&
                 m_subject.clock().sleepFor(pollPause(m_subject.clock().since(answered), 0.5), stop));
        if (stop.stop_requested()) {
            return blame(Error{ErrorCode::Cancelled,
                               QObject::tr("The wait for the application was cancelled.").toStdString()});
        }
        QString cause = QObject::tr("The trigger ran, but the application did not store %1 within %2.")
                            .arg(m_key, displayText(patience));
        if (m_builder.recipe().writer == Writer::Application) {
            cause += " " + QObject::tr("If it takes the lock by itself, leave the locking to it.");
        }
        return blame(Error{ErrorCode::GeneratorFailed, cause.toStdString()});
    }

    Taken takeLock() {
        if (m_site.lock != m_subject.lock) {
            return clearWayForApplication().and_then([this] { return acquire(); });
        }
        if (m_job.replacing) {
            // A lock that has cleared by itself is no reason to stop.
            if (auto taken = takeOver(*m_job.replacing); taken || taken.error().kind != Outcome::Kind::Gone) {
                return taken;
            }
        }
        return acquire();
    }

    Taken acquire() {
        if (auto taken = Holder::acquire(m_subject).map_error(Outcome::of); !taken || *taken) {
            return taken;
        }
        const auto lock = inTheWay(m_subject.lock);
        if (const auto& database = m_site.lockDatabase) {
            return refusal(
                Outcome::Kind::Busy,
                QObject::tr(
                    "%1 was not regenerated, because its lock is held. Connect to database %2 to see it.")
                    .arg(m_key, QString::number(*database)));
        }
        if (!lock) {
            return refusal(
                Outcome::Kind::Busy,
                QObject::tr(
                    "%1 was not regenerated: %2 was taken just now, or holds something other than a lock.")
                    .arg(m_key, displayText(m_subject.lock)));
        }
        return mayBeSwapped(*lock) ? takeOver({*lock, false}) : busy(*lock);
    }

    /// The application cannot take its lock while an old one lies there.
    Planned<void> clearWayForApplication() {
        const auto lock = m_job.replacing ? m_job.replacing->lock : inTheWay(m_site.lock);
        if (!lock) {
            return {};
        }
        if (!m_job.replacing && !mayBeSwapped(*lock)) {
            return busy(*lock);
        }
        const auto left =
            swapLock(m_session, m_job.replacing.value_or(ReleasePlan{*lock, false}), std::nullopt);
        const auto why = left ? *left : Outcome::of(left.error());
        m_swapped = !why;
        if (m_swapped) {
            wake();
        }
        return why && why->kind != Outcome::Kind::Gone ? tl::unexpected(*why) : Planned<void>();
    }

    /// Looked at closely only if it is about to be swapped.
    std::optional<LockReport> inTheWay(const std::string& name) {
        if (m_site.lockDatabase) {
            return std::nullopt;
        }
        const auto lock = m_session.locks().lookOnce(name).value_or(std::nullopt);
        return lock && mayBeSwapped(*lock) && !lock->identity().instance
                   ? m_session.locks().look(name).value_or(std::nullopt)
                   : lock;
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

    static Attempt blame(const OriginError& error) {
        Attempt attempt = Outcome::of(error);
        attempt.originError = error;
        return attempt;
    }

    [[nodiscard]] Outcome regenerated(const QString& what, const QString& life) const {
        return {Outcome::Kind::Regenerated,
                QObject::tr("Regenerated %1 in %2: %3, %4.")
                    .arg(m_key, displayText(m_subject.clock().since(m_started)), what, life)};
    }

    [[nodiscard]] tl::unexpected<Outcome> busy(const LockReport& lock) const {
        return refusal(Outcome::Kind::Busy, QObject::tr("%1 was not regenerated, because its lock is held. %2")
                                                .arg(m_key, ReleasePlan{lock, false}.summary(lock.seen)));
    }

    [[nodiscard]] Outcome fenced() const {
        return {Outcome::Kind::Fenced,
                QObject::tr("%1 was not stored: meanwhile its lock was lost, or the key was invalidated.")
                    .arg(m_key)};
    }

    Session& m_session;
    const Builder& m_builder;
    Origin& m_origin;
    const RebuildJob& m_job;
    Subject m_subject;
    QString m_key;
    LockSite m_site; ///< Its lock is the one that we take, unless the application locks by itself.
    KeyState m_state;
    Instant m_started;
    bool m_swapped = false;
};

} // namespace

Attempt rebuild(Session& session, const Builder& builder, Origin& origin, const RebuildJob& job,
                const std::stop_token& cancel) {
    const auto site = LockSite::of(session, builder, job.key, job.replacing ? &job.replacing->lock : nullptr);
    auto subject = site.subjectOf(session, builder, job.key);
    Attempt attempt = subject ? Rebuild(session, builder, origin, job, site, std::move(*subject)).run(cancel)
                              : subject.error();
    attempt.outcome.message = session.masks().in(attempt.outcome.message);
    return attempt;
}

} // namespace herdlock::ops
