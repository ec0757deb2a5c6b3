#pragma once

#include "training/lab/lesson.h"
#include "ui/common/job_runner.h"

#include <QComboBox>

namespace herdlock::ui {

/// The built-in lessons, then the trainer's own, then a free experiment.
class LessonPicker : public QComboBox {
    Q_OBJECT

public:
    LessonPicker(ops::Home home, QThreadPool& pool);

    /// Nothing for a free experiment.
    [[nodiscard]] std::optional<ops::lab::Lesson> lesson() const;
    /// Reads the trainer's files again, and keeps the choice.
    void reload();

signals:
    void picked();
    /// Of a file that is no lesson.
    void refused(const QString& why);

private:
    void list(std::vector<ops::lab::Lesson> own);

    ops::Home m_home;
    JobRunner m_reader;
    std::vector<ops::lab::Lesson> m_lessons;
};

} // namespace herdlock::ui
