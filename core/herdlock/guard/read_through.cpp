#include "herdlock/guard/read_through.h"

#include "herdlock/guard/generation.h"
#include "herdlock/guard/lock_attempt.h"
#include "herdlock/guard/waiter.h"
#include "herdlock/store/either_stop.h"
#include "herdlock/store/text.h"

namespace herdlock {
namespace {

using Seat = SingleFlight::Seat;
using Source = Fetched::Source;

/// The winner's work: generates, publishes, and tells the flight.
Result<Fetched> generate(Holder& holder, Seat& seat, const Generator& generator,
                         const std::stop_token& cancel) {
    // Nobody should wait for a generation that will be fenced off.
    const std::stop_callback onLoss(holder.stopToken(), [&] { seat.abandon(); });
    SingleFlight& flights = holder.subject().flights();
    const Ticket begun = flights.ticket();
    auto value = holder.generate(generator, cancel);
    if (!value) {
        if (cancel.stop_requested()) {
            // A caller that walks away says nothing about the origin's health.
            holder.release();
        } else {
            holder.fail(&value.error());
            seat.land(failure(value), SingleFlight::everyone);
        }
        return failure(value);
    }
    const Ticket finished = flights.ticket();
    const auto published = holder.publish(*value);
    Result<Fetched> fetched =
        Fetched{std::move(*value), published == Published::Stored ? Source::Generated : Source::Unstored};
    if (!published) {
        fetched->problem = published.error();
        seat.land(fetched, begun);
    } else if (*published == Published::Stored) {
        seat.land(fetched, finished);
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

    Result<Fetched> run(Result<Sight> sight) {
        for (;; sight = look(m_subject.store(), m_subject.key, m_window)) {
            if (Attempt attempt = tryWith(std::move(sight))) {
                return std::move(*attempt);
            }
        }
    }

private:
    /// Nothing means: start again.
    using Attempt = std::optional<Result<Fetched>>;

    Attempt tryWith(Result<Sight> sight) {
        if (!sight && !carriesOnAfter(sight.error())) {
            return failure(sight);
        }
        if (sight && sight->fresh) {
            return served({std::move(*sight)});
        }
        if (isGeneratingHere(m_subject)) {
            return sight && sight->value ? served({std::move(*sight)}) : deadlock();
        }
        if (m_subject.policy().strategy == Strategy::None) {
            return unguarded(sight);
        }
        Seat seat = m_subject.flights().board(m_subject.key);
        if (!seat.isPilot()) {
            return sight && sight->value ? served({std::move(*sight)}) : ride(seat);
        }
        return sight ? fly(seat, std::move(*sight)) : generateLocally(seat, sight.error());
    }

    Attempt ride(Seat& seat) {
        if (!seat.startWaiting()) {
            return deadlock();
        }
        // In an outage, its pilot may be queueing for the place that this thread has.
        if (m_client.localGenerations.hasThisThread()) {
            seat.urge();
        }
        if (const auto waited = m_waiter.await(seat.ended(), "another thread is still fetching it"); !waited) {
            return failure(waited);
        }
        const Result<Fetched>* shared = seat.resultFor(m_arrival);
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

    Attempt fly(Seat& seat, Sight sight) {
        const std::size_t cap = m_subject.policy().backgroundRefreshes;
        const bool inBackground = sight.value && cap > 0;
        const auto berth = inBackground ? m_background.reserve(cap) : nullptr;
        if (inBackground && !berth) {
            return served({std::move(sight)});
        }
        for (bool lostBefore = false;; lostBefore = true) {
            auto turn = takeTurn(m_subject, m_window, std::exchange(sight, {}));
            if (!turn) {
                return giveUp(seat, turn.error());
            }
            if (turn->holder && lostBefore) {
                m_subject.note(Event::TookOver, m_waiter.elapsed());
            }
            if (turn->holder && turn->sight.value && berth) {
                refreshInBackground(berth, std::move(turn->holder), std::move(seat));
                return served(std::move(*turn));
            }
            if (turn->holder) {
                return win(*turn, seat);
            }
            if (turn->sight.value) {
                return served(std::move(*turn));
            }
            auto found = m_waiter.awaitHolder();
            if (!found) {
                return giveUp(seat, found.error());
            }
            if (found->value) {
                Result<Fetched> fetched = served({{std::move(found->value)}});
                seat.land(fetched, found->asOf);
                return fetched;
            }
        }
    }

    Attempt win(Turn& turn, Seat& seat) {
        auto fetched = generate(*turn.holder, seat, m_generator, m_cancel);
        if (fetched) {
            return fetched;
        }
        if (auto& old = turn.sight.value) {
            return Fetched{std::move(*old), Source::Cache, fetched.error()};
        }
        // A generator that gave up because its lease went has not failed: a successor may finish the job.
        const bool retry = turn.holder->isLost() && !m_waiter.isOver() && !m_cancel.stop_requested();
        return retry ? Attempt() : fetched;
    }

    void refreshInBackground(const std::shared_ptr<Background::Berth>& berth, std::unique_ptr<Holder> holder,
                             Seat seat) {
        struct Refresh {
            Generator generator;
            std::unique_ptr<Holder> holder; ///< Keeps the client alive for the seat.
            Seat seat;
        };
        seat.handTo({});
        m_background.start(
            berth, m_subject.clock(),
            [refresh = std::make_shared<Refresh>(Refresh{m_generator, std::move(holder), std::move(seat)})](
                const std::stop_token& closing) {
                refresh->seat.handTo(std::this_thread::get_id());
                // The observer hears how it ends.
                std::ignore = generate(*refresh->holder, refresh->seat, refresh->generator, closing);
            });
    }

    Result<Fetched> giveUp(Seat& seat, const Error& error) {
        if (carriesOnAfter(error)) {
            return generateLocally(seat, error);
        }
        // The passengers have limits and policies of their own, but the origin is the same for all.
        if (error.code == ErrorCode::GeneratorFailed) {
            seat.land(tl::unexpected(error), SingleFlight::everyone);
        }
        return tl::unexpected(error);
    }

    bool carriesOnAfter(const Error& error) {
        return m_subject.scope->noteIfOutage(m_subject.key, error) &&
               m_subject.policy().outage == Outage::GenerateLocally;
    }

    Result<Fetched> generateLocally(Seat& seat, const Error& outage) {
        Clock& clock = m_subject.clock();
        if (const auto rested = m_client.localBackOffs.check(m_subject.key, clock.now()); !rested) {
            return failure(rested);
        }
        Turnstile::Place place(m_client.localGenerations, m_subject.policy().localGenerations);
        const std::stop_callback onUrge(seat.urged(), [&] { place.jumpQueue(); });
        if (!place.admitted().stop_requested()) {
            const auto waited = m_waiter.await(place.admitted(),
                                               "while the cache is out, only a few keys are generated at once");
            if (!waited) {
                return failure(waited);
            }
        }
        auto fetched = generateWithoutLock([&] { seat.abandon(); }).map([&](Value value) {
            return Fetched{std::move(value), Source::Unstored, outage};
        });
        if (!fetched && m_cancel.stop_requested()) {
            return fetched;
        }
        if (!fetched) {
            m_client.localBackOffs.begin(m_subject.key, fetched.error(), clock.now(),
                                         m_subject.policy().backOff);
        }
        seat.land(fetched, SingleFlight::everyone);
        return fetched;
    }

    Result<Fetched> unguarded(const Result<Sight>& sight) {
        return generateWithoutLock([] {}).map([&](Value value) {
            const Write write{value, m_subject.terms().valueTtl(m_subject.clock().chance())};
            const auto stored =
                sight.and_then([&](const Sight&) { return m_subject.store().set(m_subject.key, write); });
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
    Result<Fetched> served(Turn turn) {
        const bool waited = m_waiter.hasWaited();
        m_subject.note(waited ? Event::Waited : Event::Hit, m_waiter.elapsed());
        return Fetched{std::move(turn.sight.value).value_or(Value()), waited ? Source::Waited : Source::Cache,
                       std::move(turn.problem)};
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
    auto sight = look(*scope->client->store, key, window);
    if (sight && sight->fresh) {
        scope->tally.note({Event::Hit, key});
        return Fetched{std::move(sight->value).value_or(Value())};
    }
    return Subject::of(scope, key).and_then([&](const Subject& subject) {
        return ReadThrough(subject, window, background, generator, cancel).run(std::move(sight));
    });
}

} // namespace herdlock
