#pragma once

#include "training/grading/grade.h"

#include <QWidget>

namespace herdlock::ui {

/// What each copy of a graded command did in one scenario, along the time.
class GradeChart : public QWidget {
    Q_OBJECT

public:
    GradeChart();

    void setCopies(std::vector<ops::lab::CopyRecord> copies);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<ops::lab::CopyRecord> m_copies;
};

} // namespace herdlock::ui
