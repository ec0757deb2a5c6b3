#include "herdlock/guard/updater.h"

#include "herdlock/guard/lock_attempt.h"
#include "herdlock/store/either_stop.h"

#include <algorithm>
#include <map>

namespace herdlock {

/// A schedule is an early refresh whose window opens when the value is `every` old.
struct ScheduledRecipe {
    void perform(const std::stop_token& stop) const {
        const Window window = subject.resolved().refreshAt;
        auto read = look(subject.store(), subject.key, window);
        if (read && read->fresh) {
            return;
        }
        const auto attempt = std::move(read).and_then(
            [&](CacheRead due) { return attemptLock(subject, window, std::move(due)); });
        if (!attempt) {
            subject.note(Event::Outage, {}, &attempt.error());
        } else if (Holder* holder = attempt->holder.get()) {
            if (const auto value = holder->generate(generator, stop)) {
                std::ignore = holder->publish(*value);
            } else if (!stop.stop_requested()) {
                holder->fail(&value.error());
            }
        }
    }

    Subject subject;
    Generator generator;
    Millis pause; ///< Between two looks.
};

class Updater::Scheduler {
public:
    Scheduler(std::shared_ptr<Client> client, Policy policy, Observer observer, unsigned threads)
        : m_client(std::move(client)), m_policy(std::move(policy)), m_observer(std::move(observer)) {
        m_policy.strategy = Strategy::Early;
        while (m_workers.size() < std::max(threads, 1U)) {
            m_workers.push_back(m_client->clock->start([this](const std::stop_token& stop) {
                work(EitherStop(stop, m_closing.get_token()).token());
            }));
        }
    }

    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    /// All workers are told before any is waited for.
    ~Scheduler() { m_closing.request_stop(); }

    Result<void> keep(std::string_view key, Millis every, Generator generator) {
        if (every <= 0ms || every >= m_policy.ttl) {
            return failure(ErrorCode::InvalidArgument, "The interval (" + durationText(every) +
                                                           ") must be above zero and shorter than the TTL (" +
                                                           durationText(m_policy.ttl) + ").");
        }
        Policy policy = m_policy;
        policy.refreshAt = policy.ttl - every;
        const Millis pause = std::clamp<Millis>(std::min(every, policy.ttl - every) / 10, 10ms, 5s);
        return Scope::of(m_client, policy, m_observer)
            .and_then([&](std::shared_ptr<Scope> scope) { return Subject::of(std::move(scope), key); })
            .map([&](Subject subject) {
                const auto entry = std::make_shared<const ScheduledRecipe>(
                    ScheduledRecipe{std::move(subject), std::move(generator), pause});
                assign(key, entry);
                const std::scoped_lock lock(m_mutex);
                enqueue(m_client->clock->now(), entry);
            });
    }

    /// Null forgets the key. Gives its former entry, so that no generator is destroyed under the mutex.
    std::shared_ptr<const ScheduledRecipe> assign(std::string_view key,
                                                  const std::shared_ptr<const ScheduledRecipe>& entry) {
        const std::scoped_lock lock(m_mutex);
        const auto former = m_scheduled.extract(std::string(key));
        if (entry) {
            m_scheduled.emplace(key, entry);
        }
        return former ? former.mapped() : nullptr;
    }

private:
    void work(const std::stop_token& closing) {
        Clock& clock = *m_client->clock;
        while (!closing.stop_requested()) {
            std::unique_lock lock(m_mutex);
            const Instant next = m_queue.empty() ? clock.now() + 1h : m_queue.begin()->first;
            if (next > clock.now()) {
                const EitherStop woken(closing, m_changed.get_token());
                lock.unlock();
                clock.sleepUntil(next, woken.token());
            } else if (const auto entry = m_queue.extract(m_queue.begin()).mapped().lock()) {
                lock.unlock();
                entry->perform(closing);
                lock.lock();
                enqueue(clock.now() + entry->pause, entry);
                lock.unlock();
            }
        }
    }

    void enqueue(Instant when, const std::shared_ptr<const ScheduledRecipe>& entry) {
        const auto queued = m_queue.emplace(when, entry);
        if (queued == m_queue.begin()) {
            std::exchange(m_changed, {}).request_stop();
        }
    }

    std::shared_ptr<Client> m_client;
    Policy m_policy;
    Observer m_observer;
    std::stop_source m_closing;

    std::mutex m_mutex;
    std::map<std::string, std::shared_ptr<const ScheduledRecipe>> m_scheduled;
    std::multimap<Instant, std::weak_ptr<const ScheduledRecipe>>
        m_queue; ///< Those that were replaced or forgotten lapse.
    std::stop_source m_changed;
    std::vector<std::unique_ptr<Worker>> m_workers;
};

Updater::Updater(std::shared_ptr<Client> client, const Policy& policy, Observer observer, unsigned threads)
    : m_rota(std::make_unique<Scheduler>(std::move(client), policy, std::move(observer), threads)) {}
Updater::Updater(Updater&& other) noexcept = default;
Updater& Updater::operator=(Updater&& other) noexcept = default;
Updater::~Updater() = default;

Result<void> Updater::keep(std::string_view key, Millis every, Generator generator) {
    return m_rota->keep(key, every, std::move(generator));
}

void Updater::forget(std::string_view key) {
    m_rota->assign(key, nullptr);
}

} // namespace herdlock
