#pragma once

#include "ui/common/banner.h"
#include "ui/common/empty_state.h"
#include "ui/common/form.h"
#include "ui/common/job_runner.h"
#include "ui/lab/grade_chart.h"

#include <QButtonGroup>
#include <QLineEdit>

namespace herdlock::ui {

/// Grades a trainee's own client, and draws what its copies did in each scenario.
class GradeView : public QWidget {
    Q_OBJECT

public:
    explicit GradeView(QThreadPool& pool);

    [[nodiscard]] ServerKind backend() const {
        return m_backend->currentIndex() == 0 ? ServerKind::Redis : ServerKind::Memcached;
    }
    [[nodiscard]] QString status() const;

signals:
    void statusChanged();

private:
    QLayout* buildControls();
    QWidget* buildScenarios();
    void toggleGrading();
    void take(const ops::lab::Grade& grade);
    void showGrades();

    JobRunner m_runner;
    std::vector<ops::lab::Grade> m_grades; ///< In the order of the scenarios.
    QLineEdit* m_command = new QLineEdit;
    QComboBox* m_backend = new QComboBox;
    QComboBox* m_clients = new QComboBox;
    QPushButton* m_start = newButton({}, "grade", "primary");
    Banner* m_problem = new Banner;
    QButtonGroup m_scenarios;
    std::vector<Badge*> m_results;
    Label* m_description = new Label;
    Banner* m_message = new Banner;
    EmptyState* m_empty = new EmptyState;
    GradeChart* m_chart = new GradeChart;
};

} // namespace herdlock::ui
