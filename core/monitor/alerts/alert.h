#pragma once

#include "monitor/history/history_event.h"

namespace herdlock::ops {

/// One event that is to be posted.
struct Alert {
    /// `trusted` is as for chatText().
    static Alert of(const QString& cache, const HistoryEvent& event, const QStringList& trusted);
    static Alert fromJson(const QJsonObject& posted);

    /// As it is posted, and kept until then.
    [[nodiscard]] QJsonObject json() const;

    QString id{}; ///< The same at each try, so that a receiver can tell a repeat.
    QString cache{};
    HistoryEvent event{};
    QString text{};
};

/// Which of the waiting alerts go into the next message: the oldest, and those that make a storm with it.
std::vector<Alert> nextMessageAmong(const std::vector<Alert>& waiting);
/// One message for one alert, or for a storm of them.
QJsonObject messageOf(const std::vector<Alert>& alerts);

} // namespace herdlock::ops
