#pragma once

#include "ops/session.h"

#include <QTimer>

namespace herdlock::ui {

/// Repeats work in the background, resting so long that it keeps to its part of the session's load limit.
class Chore : public QObject {
    Q_OBJECT

public:
    /// In hundredths of the limit. The rest is for the figures, watched keys and the rows on screen.
    enum class Part { Sweeps = 50, ShownPage = 20, LockPolls = 15 };

    /// `session` must outlive it.
    Chore(const ops::Session& session, Part part);

    void begin();
    /// Emits due() once it has rested, for `least` at any rate.
    void end(Millis least);
    [[nodiscard]] Millis rest() const;

signals:
    void due();

private:
    void check();

    const ops::Session& m_session;
    Part m_part;
    Instant m_changed; ///< When it last began or ended.
    std::chrono::nanoseconds m_busyBefore{};
    std::chrono::nanoseconds m_cost{};
    Millis m_least = 1s;
    QTimer m_timer;
};

} // namespace herdlock::ui
