#include "herdlock/guard/read_through.h"

#include "herdlock/guard/generation.h"
#include "herdlock/guard/lock_attempt.h"
#include "herdlock/guard/waiter.h"
#include "herdlock/store/either_stop.h"
#include "herdlock/store/text.h"

namespace herdlock {
namespace {

using Participant = SingleFlight::Participant;
using Source = Fetched::Source;

/// Leaves out the question for the TTL where that was answered a moment ago.
Result<CacheRead> firstLook(const Scope& scope, std::string_view key, Window window) {
    Store& store = *scope.client->store;
    if (!window || !scope.recentTtls) {
        return look(store, key, window);
    }
    const Instant now = scope.client->clock->now();
    if (scope.recentTtls->showsFresh(key, window, now)) {
        return look(store, key, std::nullopt);
    }
    auto read = look(store, key, window);
    if (read && read->value) {
        scope.recentTtls->record(key, read->ttl, now);
    }
    return read;
}

/// The winner's work: generates, publishes, and tells the flight.
Result<Fetched> generate(Holder& holder, Participant& participant, const Generator& generator,
                         const std::stop_token& cancel) {
    // Nobody should wait for a generation that will be fenced off.
    const std::stop_callback onLoss(holder.stopToken(), [&] { participant.abandon(); });
    SingleFlight& flights = holder.subject().flights();
    const Ticket begun = flights.ticket();
    auto value = holder.generate(generator, cancel);
    if (!value) {
        if (cancel.stop_requested()) {
            // A caller that walks away says nothing about the origin's health.
            holder.release();
        } else {
            holder.fail(&value.error());
            participant.complete(failure(value), SingleFlight::everyone);
        }
        return failure(value);
    }
    const Ticket finished = flights.ticket();
    const auto published = holder.publish(*value);
    Result<Fetched> fetched =
        Fetched{std::move(*value), published == Published::Stored ? Source::Generated : Source::Unstored};
    if (!published) {
        fetched->problem = published.error();
        participant.complete(fetched, begun);
    } else if (*published == Published::Stored) {
        participant.complete(fetched, finished);
    }
    return fetched;
}

/// A fetch that did not find a fresh value.
class ReadThrough {
public:
    ReadThrough(const Subject& subject, Window window, Background& background, const Generator& generator,
                const std::stop_token& cancel)
        : m_subject(subject),
          m_window(window),
          m_background(background),
          m_generator(generator),
          m_cancel(cancel) {}

    Result<Fetched> run(Result<CacheRead> read) {
        for (;; read = look(m_subject.store(), m_subject.key, m_window)) {
            if (Ending attempt = tryWith(std::move(read))) {
                return std::move(*attempt);
            }
        }
    }

private:
    /// Nothing means: start again.
    using Ending = std::optional<Result<Fetched>>;

    Ending tryWith(Result<CacheRead> read) {
        if (!read && !carriesOnAfter(read.error())) {
            return failure(read);
        }
        if (read && read->fresh) {
            return served({std::move(*read)});
        }
        if (isGeneratingHere(m_subject)) {
            return read && read->value ? served({std::move(*read)}) : deadlock();
        }
        if (m_subject.policy().strategy == Strategy::None) {
            return unguarded(read);
        }
        Participant participant = m_subject.flights().join(m_subject.key);
        if (!participant.isLeader()) {
            return read && read->value ? served({std::move(*read)}) : follow(participant);
        }
        return read ? lead(participant, std::move(*read)) : generateLocally(participant, read.error());
    }

    Ending follow(Participant& participant) {
        if (!participant.startWaiting()) {
            return deadlock();
        }
        // The leader may be waiting for the permit that this thread holds. Admit it now, or both deadlock.
        if (m_client.localGenerations.hasThisThread()) {
            participant.hurry();
        }
        if (const auto waited = m_waiter.await(participant.ended(), "another thread is still fetching it");
            !waited) {
            return failure(waited);
        }
        const Result<Fetched>* shared = participant.resultFor(m_arrival);
        if (shared == nullptr) {
            return std::nullopt;
        }
        return shared->map([&](const Fetched& fetched) {
            m_subject.note(Event::Waited, m_waiter.elapsed());
            return Fetched{fetched.value,
                           fetched.source == Source::Unstored ? Source::Unstored : Source::Waited,
                           fetched.problem};
        });
    }

    Ending lead(Participant& participant, CacheRead read) {
        const std::size_t cap = m_subject.policy().backgroundRefreshes;
        const bool inBackground = read.value && cap > 0;
        const auto slot = inBackground ? m_background.reserve(cap) : nullptr;
        if (inBackground && !slot) {
            return served({std::move(read)});
        }
        for (bool lostBefore = false;; lostBefore = true) {
            auto attempt = attemptLock(m_subject, m_window, std::exchange(read, {}));
            if (!attempt) {
                return giveUp(participant, attempt.error());
            }
            if (attempt->holder && lostBefore) {
                m_subject.note(Event::TookOver, m_waiter.elapsed());
            }
            if (attempt->holder && attempt->read.value && slot) {
                refreshInBackground(slot, std::move(attempt->holder), std::move(participant));
                return served(std::move(*attempt));
            }
            if (attempt->holder) {
                return win(*attempt, participant);
            }
            if (attempt->read.value) {
                return served(std::move(*attempt));
            }
            auto found = m_waiter.awaitHolder();
            if (!found) {
                return giveUp(participant, found.error());
            }
            if (found->value) {
                Result<Fetched> fetched = served({{std::move(found->value)}});
                participant.complete(fetched, found->asOf);
                return fetched;
            }
        }
    }

    Ending win(LockAttempt& attempt, Participant& participant) {
        auto fetched = generate(*attempt.holder, participant, m_generator, m_cancel);
        if (fetched) {
            return fetched;
        }
        if (auto& old = attempt.read.value) {
            return Fetched{std::move(*old), Source::Cache, fetched.error()};
        }
        // A generator that gave up because its lease went has not failed: a successor may finish the job.
        const bool retry = attempt.holder->isLost() && !m_waiter.isOver() && !m_cancel.stop_requested();
        return retry ? Ending() : fetched;
    }

    void refreshInBackground(const std::shared_ptr<Background::WorkerSlot>& slot,
                             std::unique_ptr<Holder> holder, Participant participant) {
        struct Refresh {
            Generator generator;
            std::unique_ptr<Holder> holder; ///< Keeps the client alive for the participant.
            Participant participant;
        };
        participant.handTo({});
        m_background.start(
            slot, m_subject.clock(),
            [refresh = std::make_shared<Refresh>(Refresh{
                 m_generator, std::move(holder), std::move(participant)})](const std::stop_token& closing) {
                refresh->participant.handTo(std::this_thread::get_id());
                // The observer hears how it ends.
                std::ignore = generate(*refresh->holder, refresh->participant, refresh->generator, closing);
            });
    }

    Result<Fetched> giveUp(Participant& participant, const Error& error) {
        if (carriesOnAfter(error)) {
            return generateLocally(participant, error);
        }
        // The followers have limits and policies of their own, but the origin is the same for all.
        if (error.code == ErrorCode::GeneratorFailed) {
            participant.complete(tl::unexpected(error), SingleFlight::everyone);
        }
        return tl::unexpected(error);
    }

    bool carriesOnAfter(const Error& error) {
        return m_subject.scope->noteIfOutage(m_subject.key, error) &&
               m_subject.policy().outage == Outage::GenerateLocally;
    }

    Result<Fetched> generateLocally(Participant& participant, const Error& outage) {
        Clock& clock = m_subject.clock();
        if (const auto rested = m_client.localBackOffs.check(m_subject.key, clock.now()); !rested) {
            return failure(rested);
        }
        ConcurrencyLimiter::Permit permit(m_client.localGenerations, m_subject.policy().localGenerations);
        const std::stop_callback onHurry(participant.hurried(), [&] { permit.jumpQueue(); });
        if (!permit.admitted().stop_requested()) {
            const auto waited = m_waiter.await(permit.admitted(),
                                               "while the cache is out, only a few keys are generated at once");
            if (!waited) {
                return failure(waited);
            }
        }
        auto fetched = generateWithoutLock([&] { participant.abandon(); }).map([&](Value value) {
            return Fetched{std::move(value), Source::Unstored, outage};
        });
        if (!fetched && m_cancel.stop_requested()) {
            return fetched;
        }
        if (!fetched) {
            m_client.localBackOffs.begin(m_subject.key, fetched.error(), clock.now(),
                                         m_subject.policy().backOff);
        }
        participant.complete(fetched, SingleFlight::everyone);
        return fetched;
    }

    Result<Fetched> unguarded(const Result<CacheRead>& read) {
        return generateWithoutLock([] {}).map([&](Value value) {
            const Write write{value, m_subject.resolved().valueTtl(m_subject.clock().chance())};
            const auto stored =
                read.and_then([&](const CacheRead&) { return m_subject.store().set(m_subject.key, write); });
            if (!stored) {
                return Fetched{std::move(value), Source::Unstored, stored.error()};
            }
            m_subject.note(Event::Generated, m_waiter.elapsed());
            return Fetched{std::move(value), Source::Generated};
        });
    }

    /// With no lease to end it, the longest generation needs a timer of its own.
    Result<Value> generateWithoutLock(const std::function<void()>& onOverdue) {
        Clock& clock = m_subject.clock();
        std::stop_source overdue;
        const auto timer = clock.start(
            [&, limit = clock.now() + m_subject.policy().longestGeneration](const std::stop_token& finished) {
                if (clock.sleepUntil(limit, finished)) {
                    overdue.request_stop();
                    onOverdue();
                }
            });
        return runGenerator(m_subject, m_generator, EitherStop(m_cancel, overdue.get_token()).token())
            .or_else([&](const Error& error) { m_subject.note(Event::Failed, m_waiter.elapsed(), &error); });
    }

    [[nodiscard]] Result<Fetched> deadlock() const {
        return failure(ErrorCode::Deadlock, "Generating " + quote(m_subject.key) +
                                                " needs its own value, directly or through other keys.");
    }

    /// Hands out the value that a turn has seen.
    Result<Fetched> served(LockAttempt attempt) {
        const bool waited = m_waiter.hasWaited();
        m_subject.note(waited ? Event::Waited : Event::Hit, m_waiter.elapsed());
        return Fetched{std::move(attempt.read.value).value_or(Value()), waited ? Source::Waited : Source::Cache,
                       std::move(attempt.problem)};
    }

    const Subject& m_subject;
    Client& m_client = *m_subject.scope->client;
    Window m_window;
    Background& m_background;
    const Generator& m_generator;
    const std::stop_token& m_cancel;
    Ticket m_arrival = m_subject.flights().ticket();
    Waiter m_waiter{m_subject, m_cancel};
};

} // namespace

Result<Fetched> readThrough(const std::shared_ptr<Scope>& scope, Background& background, std::string_view key,
                            const Generator& generator, const std::stop_token& cancel) {
    const Window window = scope->drawWindow(key);
    auto read = firstLook(*scope, key, window);
    if (read && read->fresh) {
        scope->counters.note({Event::Hit, key});
        return Fetched{std::move(read->value).value_or(Value())};
    }
    return Subject::of(scope, key).and_then([&](const Subject& subject) {
        return ReadThrough(subject, window, background, generator, cancel).run(std::move(read));
    });
}

} // namespace herdlock
