#pragma once

#include "diagnosis/locks/lock_report.h"

#include <QWidget>

namespace herdlock::ui {

/// Two bars over the life of a lock: when its value was there, and how the lock was judged.
class Timeline : public QWidget {
    Q_OBJECT

public:
    Timeline();

    void setLock(const ops::LockReport& lock, bool hasEnded);
    /// How far back the bars reach.
    [[nodiscard]] Millis span() const { return m_span; }
    [[nodiscard]] QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<ops::TimelineMark> m_marks;
    std::optional<Instant> m_acquired; ///< Only our own locks tell.
    bool m_hasEnded = false;
    Instant m_end;
    Millis m_span = 1min;
};

} // namespace herdlock::ui
