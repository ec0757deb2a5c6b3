#pragma once

#include "base/files/home.h"
#include "diagnosis/history/episode_tracker.h"
#include "monitor/alerts/alert_file.h"
#include "monitor/alerts/outbox.h"
#include "monitor/alerts/webhook.h"
#include "monitor/engine/cache_snapshot.h"

#include <QSet>

namespace herdlock::ops {

/// Posts the warnings and critical findings of some caches as they open and resolve, each once.
///
/// It keeps episodes of its own, apart from the history, so that it goes on from what the webhook was told, and
/// also works on a full disk.
class Alerter {
public:
    struct Status {
        std::size_t waiting = 0;
        std::size_t failures = 0;
    };
    using Warn = std::function<void(const QString&)>;

    Alerter(Webhook webhook, const Home& home, std::shared_ptr<Clock> clock, Warn warn);

    /// For any thread. It does not block.
    void note(const QString& cache, const std::shared_ptr<const CacheSnapshot>& snapshot);
    [[nodiscard]] Status status() const { return {m_waiting, m_failures}; }

    /// Calls step() until `stop` fires. A post that is under way gets a moment to finish.
    void run(const std::stop_token& stop);
    /// Takes in what was noted, and posts one message if one is due.
    void step(const std::stop_token& abandon = {});

private:
    struct Noted {
        QString name;
        std::deque<std::shared_ptr<const CacheSnapshot>> snapshots;
    };
    struct Followed {
        explicit Followed(const QString& path) : file(path) {}

        AlertFile file;
        std::optional<EpisodeTracker> tracker; ///< Nothing while another watcher posts for this cache.
        QSet<QString> waiting;                 ///< The ids of its alerts in the outbox.
        Instant saveDue;
        bool isReadable = true;
        bool hasWarned = false;
    };

    void takeNoted();
    bool claim(Followed& cache, const QString& name);
    void enqueue(Followed& cache, Alert alert);
    void postWhatIsDue(const std::stop_token& abandon);
    void saveWhatIsDue();

    Webhook m_webhook;
    QString m_folder;
    std::shared_ptr<Clock> m_clock;
    Warn m_warn;
    std::map<QString, Followed> m_followed;
    Outbox m_outbox;
    bool m_hasDropped = false;
    std::atomic<std::size_t> m_waiting = 0;
    std::atomic<std::size_t> m_failures = 0;

    std::mutex m_mutex;
    std::map<QString, Noted> m_noted; ///< By the same key as m_followed.
};

} // namespace herdlock::ops
