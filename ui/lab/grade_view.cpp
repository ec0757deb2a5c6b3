#include "ui/lab/grade_view.h"

#include "base/process/command_line.h"
#include "training/grading/grader.h"
#include "ui/common/theme.h"
#include "ui/lab/canvas.h"

namespace herdlock::ui {

GradeView::GradeView(QThreadPool& pool) : m_runner(pool) {
    QFrame* detail = newFrame("card");
    auto* story = new QVBoxLayout(detail);
    story->setContentsMargins(18, 16, 18, 14);
    story->setSpacing(12);
    story->addWidget(m_description);
    story->addWidget(m_message);
    story->addWidget(m_empty, 1);
    story->addWidget(m_chart, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(20, 16, 20, 14);
    column->setSpacing(10);
    column->addLayout(buildControls());
    column->addWidget(new Label(
        tr("Each copy of the command reads HERDLOCK_KEY through the cache at HERDLOCK_LAB_HOST and HERDLOCK_LAB_PORT, and prints the value. On a miss it fetches the URL in HERDLOCK_LAB_ORIGIN, and stores the body for HERDLOCK_TTL seconds."),
        "muted"));
    column->addWidget(m_problem);
    auto* results = new QHBoxLayout;
    results->setSpacing(14);
    results->addWidget(buildScenarios());
    results->addWidget(detail, 1);
    column->addLayout(results, 1);
    setFocusProxy(m_command);
    showGrades();
}

QLayout* GradeView::buildControls() {
    m_command->setObjectName("command");
    m_command->setAccessibleName(tr("Command"));
    m_command->setPlaceholderText(tr("A command, such as: python3 naive_redis.py"));
    m_command->setFont(fixedFont());
    m_backend->setObjectName("gradedBackend");
    m_backend->setAccessibleName(tr("Backend"));
    m_backend->addItems({lab::titleOf(ServerKind::Redis), lab::titleOf(ServerKind::Memcached)});
    m_clients->setObjectName("copies");
    m_clients->setAccessibleName(tr("Copies that run at once"));
    for (const int copies : {2, 5, 10, 20, lab::GradingSetup::mostClients}) {
        m_clients->addItem(tr("%1 copies").arg(copies), copies);
    }
    m_clients->setCurrentIndex(m_clients->findData(lab::GradingSetup().clients));
    auto* row = new QHBoxLayout;
    for (QWidget* control : std::initializer_list<QWidget*>{m_command, m_backend, m_clients, m_start}) {
        row->addWidget(control, control == m_command ? 1 : 0);
    }
    connect(m_start, &QPushButton::clicked, this, &GradeView::toggleGrading);
    connect(m_command, &QLineEdit::returnPressed, this, &GradeView::toggleGrading);
    connect(m_backend, &QComboBox::activated, this, [this] {
        m_grades.clear();
        showGrades();
    });
    return row;
}

QWidget* GradeView::buildScenarios() {
    QFrame* card = newFrame("card");
    card->setFixedWidth(250);
    auto* grid = new QGridLayout(card);
    const QStringList titles{tr("Cold key"),      tr("Expiry"),       tr("Slow origin"), tr("Killed holder"),
                             tr("Paused holder"), tr("Origin error"), tr("Cache down")};
    for (int row = 0; const lab::Scenario scenario : lab::allScenarios) {
        QPushButton* button = newButton(titles.at(row), qPrintable(nameOf(scenario)), "tab");
        button->setCheckable(true);
        button->setChecked(row == 0);
        m_scenarios.addButton(button, row);
        grid->addWidget(button, row, 0, Qt::AlignLeft);
        grid->addWidget(m_results.emplace_back(new Badge), row++, 1, Qt::AlignRight | Qt::AlignVCenter);
    }
    grid->setRowStretch(grid->rowCount(), 1);
    connect(&m_scenarios, &QButtonGroup::idToggled, this, &GradeView::showGrades);
    return card;
}

void GradeView::toggleGrading() {
    m_problem->clear();
    const auto command = ops::splitCommand(m_command->text());
    if (m_runner.isBusy()) {
        m_runner.drop();
    } else if (m_command->text().trimmed().isEmpty()) {
        m_problem->say(Tone::Bad, tr("Type the command that runs your client."));
    } else if (!command) {
        m_problem->say(Tone::Bad, ops::displayText(command.error()));
    } else {
        m_grades.clear();
        const lab::GradingSetup setup{*command, backend(), m_clients->currentData().toInt()};
        m_runner.run(
            [this, setup](Job& job) {
                return gradeClient(
                    setup, [&](const lab::Grade& grade) { job.post([this, grade] { take(grade); }); },
                    job.stopToken());
            },
            [this](const Result<void>& graded) {
                m_problem->say(Tone::Bad, graded ? QString() : ops::displayText(graded.error()));
                showGrades();
            });
    }
    showGrades();
}

void GradeView::take(const lab::Grade& grade) {
    const bool isFirstFailure = !grade.passed && std::ranges::all_of(m_grades, &lab::Grade::passed);
    m_grades.push_back(grade);
    if (isFirstFailure) {
        m_scenarios.button(static_cast<int>(m_grades.size()) - 1)->setChecked(true);
    }
    showGrades();
}

void GradeView::showGrades() {
    const bool isBusy = m_runner.isBusy();
    m_start->setText(isBusy ? tr("Stop") : tr("Grade"));
    m_command->setReadOnly(isBusy);
    m_backend->setEnabled(!isBusy);
    m_clients->setEnabled(!isBusy);
    for (std::size_t place = 0; place < m_results.size(); ++place) {
        Pill pill{isBusy ? tr("…") : QString(), Tone::Muted, false};
        if (place < m_grades.size()) {
            pill = m_grades[place].passed ? Pill{tr("Passed"), Tone::Good} : Pill{tr("Failed"), Tone::Bad};
        }
        m_results[place]->setPill(pill);
    }
    const auto chosen = static_cast<std::size_t>(std::max(m_scenarios.checkedId(), 0));
    const bool isGraded = chosen < m_grades.size();
    const lab::Grade grade = isGraded ? m_grades[chosen] : lab::Grade();
    m_description->display(descriptionOf(lab::allScenarios.at(chosen)));
    m_message->say(grade.passed ? Tone::Good : Tone::Bad, grade.message);
    m_chart->setCopies(grade.copies);
    m_chart->setVisible(isGraded);
    m_empty->setHidden(isGraded);
    m_empty->explain(isBusy ? tr("Grading…") : tr("Not graded yet"),
                     isBusy ? tr("All scenarios together can take a minute or two.")
                            : tr("Type the command of a client in any language, and press Grade."));
    emit statusChanged();
}

QString GradeView::status() const {
    if (m_grades.empty()) {
        return m_runner.isBusy() ? tr("Grading on private servers…") : tr("Nothing is running.");
    }
    const QString passed = tr("%1 of %2 scenarios passed")
                               .arg(std::ranges::count_if(m_grades, &lab::Grade::passed))
                               .arg(m_grades.size());
    return m_grades.size() == lab::allScenarios.size() ? passed
                                                       : tr("%1, and %2 are not graded yet")
                                                             .arg(passed)
                                                             .arg(lab::allScenarios.size() - m_grades.size());
}

} // namespace herdlock::ui
