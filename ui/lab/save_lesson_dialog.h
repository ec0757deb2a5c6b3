#pragma once

#include "training/lab/lesson.h"
#include "ui/common/banner.h"
#include "ui/common/form.h"
#include "ui/common/job_runner.h"

#include <QLineEdit>

namespace herdlock::ui {

/// Asks for the words that make a lesson of a setup, and saves it among the trainer's own.
class SaveLessonDialog : public QDialog {
    Q_OBJECT

public:
    SaveLessonDialog(ops::lab::Setup setup, const QStringList& leads, ops::Home home, QThreadPool& pool,
                     QWidget* parent);

    void accept() override;

signals:
    void saved(const QString& path);

private:
    ops::lab::Setup m_setup;
    ops::Home m_home;
    JobRunner m_writer;
    QLineEdit* m_title = new QLineEdit;
    QLineEdit* m_question = new QLineEdit;
    QLineEdit* m_answer = new QLineEdit;
    std::array<QComboBox*, 2> m_leads{newChoiceBox(), newChoiceBox()};
    Banner* m_problem = new Banner;
};

} // namespace herdlock::ui
