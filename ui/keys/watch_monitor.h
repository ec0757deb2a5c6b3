#pragma once

#include "ops/keys/watched_key.h"
#include "ui/common/job_runner.h"

#include <QTimer>

namespace herdlock::ui {

/// Looks at the watched keys and their locks every second, for as long as a connection is open.
class WatchMonitor : public QObject {
    Q_OBJECT

public:
    WatchMonitor(std::shared_ptr<ops::Session> session, QThreadPool& pool);

    [[nodiscard]] const std::vector<ops::WatchedKey>& keys() const { return m_keys; }
    /// Why the list cannot be read.
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    [[nodiscard]] bool isWatched(std::string_view key) const;
    void setWatched(const std::string& key, bool watched);

signals:
    void updated();
    void refused(const QString& why);

private:
    void poll();

    std::shared_ptr<ops::Session> m_session;
    QThreadPool& m_pool;
    std::vector<ops::WatchedKey> m_keys;
    std::optional<Error> m_problem;
    JobRunner m_poller;
    QTimer m_next;
};

} // namespace herdlock::ui
