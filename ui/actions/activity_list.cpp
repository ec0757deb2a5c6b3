#include "ui/actions/activity_list.h"

#include "ui/actions/outcome_look.h"
#include "ui/actions/restore_dialog.h"

#include <QProgressBar>
#include <QTimer>

namespace herdlock::ui {

/// One write's banner. Its button cancels while the write runs, and dismisses afterwards.
class ActivityList::Notice : public Banner {
public:
    explicit Notice(QThreadPool& pool) : runner(pool) {
        setObjectName("notice");
        m_progress->setRange(0, 0);
        m_progress->setFixedWidth(120);
        m_progress->setTextVisible(false);
        append(m_progress);
        append(m_undo);
        append(m_button);
        m_undo->hide();
        connect(m_button, &QPushButton::clicked, this, [this] {
            if (runner.isBusy()) {
                runner.requestStop();
            } else {
                dismissIfFinished();
            }
        });
    }

    void follow(const Operation& operation) {
        constexpr int steps = 1000;
        say(Tone::Accent, operation.title);
        if (operation.progress) {
            m_progress->setRange(0, steps);
            m_ticker.callOnTimeout(this, [this, operation] {
                const auto [text, share] = operation.progress();
                say(Tone::Accent, operation.title + " " + text);
                m_progress->setValue(qRound(share * steps));
            });
            m_ticker.start(250ms);
        }
    }

    void conclude(Tone tone, const QString& text) {
        m_ticker.stop();
        m_progress->hide();
        m_button->setText(ActivityList::tr("Dismiss"));
        say(tone, text);
    }

    QPushButton* offerUndo() {
        m_undo->show();
        return m_undo;
    }

    void dismissIfFinished() {
        if (!runner.isBusy()) {
            hide();
            deleteLater();
        }
    }

    JobRunner runner;

private:
    QTimer m_ticker;
    QProgressBar* m_progress = new QProgressBar;
    QPushButton* m_undo = newButton(ActivityList::tr("Undo…"), "undo", "segment");
    QPushButton* m_button = newButton(ActivityList::tr("Cancel"), "noticeButton", "segment");
};

ActivityList::ActivityList(QThreadPool& pool) : m_pool(pool) {
    m_column->setContentsMargins(20, 0, 20, 12);
    hide();
}

void ActivityList::confirm(ActionDialog* dialog) {
    connect(dialog, &ActionDialog::confirmed, this, &ActivityList::run);
    dialog->open();
}

void ActivityList::notify(Tone tone, const QString& text) {
    addNotice()->conclude(tone, text);
}

void ActivityList::dismissFinished() {
    emit dismissing(QPrivateSignal());
}

ActivityList::Notice* ActivityList::addNotice() {
    auto* notice = new Notice(m_pool);
    m_column->addWidget(notice);
    connect(this, &ActivityList::dismissing, notice, &Notice::dismissIfFinished);
    connect(this, &ActivityList::cancelling, &notice->runner, &JobRunner::requestStop);
    // Queued, because the notice is still in the layout while it is being destroyed.
    connect(
        notice, &QObject::destroyed, this, [this] { setVisible(m_column->count() > 0); }, Qt::QueuedConnection);
    show();
    return notice;
}

void ActivityList::undo(const std::shared_ptr<ops::Session>& session, const std::vector<qint64>& auditIds) {
    if (session) {
        confirm(new RestoreDialog(session, m_pool, auditIds, window()));
    } else {
        notify(Tone::Muted,
               tr("That connection is closed. Open it again, and undo the release on the Audit page."));
    }
}

void ActivityList::run(const Operation& operation) {
    dismissFinished();
    Notice* notice = addNotice();
    notice->follow(operation);
    ++m_running;
    notice->runner.run([apply = operation.apply](const Job& job) { return apply(job.stopToken()); },
                       [this, notice, session = operation.session](const ops::Outcome& outcome) {
                           notice->conclude(toneOf(outcome), outcome.message);
                           if (!outcome.undoable.empty()) {
                               connect(notice->offerUndo(), &QPushButton::clicked, this,
                                       [this, session, ids = outcome.undoable] { undo(session.lock(), ids); });
                           }
                           --m_running;
                           emit finished();
                       });
}

} // namespace herdlock::ui
