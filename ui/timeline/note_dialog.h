#pragma once

#include "monitor/session/session.h"
#include "ui/common/banner.h"
#include "ui/common/job_runner.h"

#include <QDialog>
#include <QLineEdit>

namespace herdlock::ui {

/// Adds a note to a cache's timeline.
class NoteDialog : public QDialog {
    Q_OBJECT

public:
    /// Without a time, it is the moment of saving.
    NoteDialog(std::shared_ptr<ops::Session> session, QThreadPool& pool, std::optional<WallTime> time,
               QWidget* parent);

    /// Saves, and closes only if that worked.
    void accept() override;

private:
    std::shared_ptr<ops::Session> m_session;
    JobRunner m_writer;
    QLineEdit* m_text = new QLineEdit;
    QLineEdit* m_time = new QLineEdit;
    Banner* m_problem = new Banner;
    QPushButton* m_save = newButton(tr("Add"), "confirm", "primary");
};

} // namespace herdlock::ui
