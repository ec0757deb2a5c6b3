#include "herdlock/guard/read_through.h"

#include "herdlock/store/text.h"

namespace herdlock {
namespace {

using Source = Fetched::Source;

class ReadThrough {
public:
    ReadThrough(const Subject& subject, const Generator& generator, const std::stop_token& cancel)
        : m_subject(subject), m_policy(subject.terms.policy), m_generator(generator), m_cancel(cancel) {}

    Result<Fetched> run() {
        if (m_policy.strategy == Strategy::None) {
            return unguarded();
        }
        for (Source source = Source::Cache;; source = Source::Waited) {
            auto turn = takeTurn(m_subject);
            if (!turn) {
                return withoutServer(turn.error());
            }
            if (turn->holder) {
                auto fetched = generate(*turn);
                // A generator that gave up because its lease went has not failed: a successor may finish the
                // job.
                if (fetched || !turn->holder->isLost() || waitIsOver()) {
                    return fetched;
                }
            } else if (auto& value = turn->value) {
                return Fetched{std::move(*value), source, std::move(turn->problem)};
            }
            if (const auto waited = wait(); !waited) {
                return failure(waited);
            }
        }
    }

private:
    Result<Fetched> generate(Turn& turn) {
        Holder& holder = *turn.holder;
        auto value = holder.generate(m_generator, m_cancel);
        if (!value) {
            // A caller that walks away says nothing about the origin's health.
            m_cancel.stop_requested() ? holder.release() : holder.fail();
            return turn.value ? Result<Fetched>(Fetched{std::move(*turn.value), Source::Cache, value.error()})
                              : failure(value);
        }
        const auto published = holder.publish(*value);
        if (!published) {
            return Fetched{std::move(*value), Source::Unstored, published.error()};
        }
        return Fetched{std::move(*value),
                       *published == Published::Stored ? Source::Generated : Source::Unstored};
    }

    /// Pauses until the next turn, unless there is a reason not to have one.
    Result<void> wait() {
        // If the lock cannot be read, the next turn will meet the same trouble and report it.
        const auto lock = m_subject.store->read(m_subject.lock).value_or(std::nullopt);
        const auto token = lock ? LockToken::parse(lock->value.bytes) : std::nullopt;
        const std::string holder = token ? token->holder() : "another client";
        if (token && token->state == LockToken::State::Failed) {
            return failure(ErrorCode::GeneratorFailed, "Generating " + quote(m_subject.key) +
                                                           " failed a moment ago on " + holder +
                                                           ", and the origin is being spared.");
        }
        if (m_policy.strategy == Strategy::Status) {
            return failure(ErrorCode::NotFound,
                           quote(m_subject.key) + " is not cached yet: " + holder + " is generating it.");
        }
        if (waitIsOver()) {
            return failure(ErrorCode::WaitOver, "Waited " + durationText(m_policy.waitLimit) + " for " +
                                                    quote(m_subject.key) + ", and its lock is still held by " +
                                                    holder + ".");
        }
        const Millis waited = m_subject.clock->since(m_started);
        if (!m_subject.clock->sleepFor(std::min(pollPause(waited, drawChance()), m_policy.waitLimit - waited),
                                       m_cancel)) {
            return failure(ErrorCode::Cancelled, "The wait was cancelled.");
        }
        return {};
    }

    [[nodiscard]] bool waitIsOver() const { return m_subject.clock->since(m_started) >= m_policy.waitLimit; }

    Result<Fetched> unguarded() {
        auto present = m_subject.store->read(m_subject.key);
        if (!present) {
            return withoutServer(present.error());
        }
        if (auto& entry = *present) {
            return Fetched{std::move(entry->value)};
        }
        return runGenerator(m_generator, m_cancel).map([&](Value value) {
            const auto stored =
                m_subject.store->set(m_subject.key, {value, m_subject.terms.valueTtl(drawChance())});
            return stored ? Fetched{std::move(value), Source::Generated}
                          : Fetched{std::move(value), Source::Unstored, stored.error()};
        });
    }

    Result<Fetched> withoutServer(const Error& error) {
        if (error.code != ErrorCode::Unreachable || m_policy.outage == Outage::Fail) {
            return tl::unexpected(error);
        }
        return runGenerator(m_generator, m_cancel).map([&](Value value) {
            return Fetched{std::move(value), Source::Unstored, error};
        });
    }

    const Subject& m_subject;
    const Policy& m_policy;
    const Generator& m_generator;
    const std::stop_token& m_cancel;
    Instant m_started = m_subject.clock->now();
};

} // namespace

Result<Turn> takeTurn(const Subject& subject) {
    Turn turn;
    // Notes what the key holds now, and says whether that will do.
    const auto look = [&] {
        return subject.store->read(subject.key).map([&](std::optional<Entry> entry) {
            turn.value = entry ? std::optional(std::move(entry->value)) : std::nullopt;
            return entry && !subject.terms.isDue(entry->ttl);
        });
    };
    const auto contend = [&](std::unique_ptr<Holder> holder) -> Result<void> {
        if (!holder) {
            return {};
        }
        // Another holder may have published between our read and our lock.
        return look().map([&](bool fresh) { turn.holder = fresh ? nullptr : std::move(holder); });
    };
    const auto taken = look().and_then(
        [&](bool fresh) { return fresh ? Result<void>() : Holder::acquire(subject).and_then(contend); });
    if (!taken) {
        if (!turn.value) {
            return failure(taken);
        }
        // Only the lock is out of reach, so the present value still serves.
        turn.problem = taken.error();
    }
    return turn;
}

Result<Fetched> readThrough(const Subject& subject, const Generator& generator, const std::stop_token& cancel) {
    return ReadThrough(subject, generator, cancel).run();
}

} // namespace herdlock
