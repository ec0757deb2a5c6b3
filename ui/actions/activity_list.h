#pragma once

#include "ui/actions/action_dialog.h"

#include <QThreadPool>

namespace herdlock::ui {

/// Runs confirmed writes, and shows each one's progress and then its outcome. It outlives connections,
/// so no outcome is lost by switching to another.
class ActivityList : public QWidget {
    Q_OBJECT

public:
    explicit ActivityList(QThreadPool& pool);

    /// Opens the dialog, and runs what it confirms.
    void confirm(ActionDialog* dialog);
    void run(const Operation& operation);
    /// Asks whether to undo these releases. `session` is null if it has been closed.
    void undo(const std::shared_ptr<ops::Session>& session, const std::vector<qint64>& auditIds);
    /// A message that stays until it is dismissed or the next write starts.
    void notify(Tone tone, const QString& text);
    void dismissFinished();

    [[nodiscard]] bool isBusy() const { return m_running > 0; }
    void cancelAll() { emit cancelling(QPrivateSignal()); }

signals:
    /// A write has ended, well or badly.
    void finished();
    void cancelling(QPrivateSignal);
    void dismissing(QPrivateSignal);

private:
    class Notice;

    Notice* addNotice();

    QThreadPool& m_pool;
    QVBoxLayout* m_column = new QVBoxLayout(this);
    int m_running = 0;
};

} // namespace herdlock::ui
