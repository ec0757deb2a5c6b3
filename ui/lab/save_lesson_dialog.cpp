#include "ui/lab/save_lesson_dialog.h"

namespace herdlock::ui {

SaveLessonDialog::SaveLessonDialog(ops::lab::Setup setup, const QStringList& leads, ops::Home home,
                                   QThreadPool& pool, QWidget* parent)
    : QDialog(parent), m_setup(std::move(setup)), m_home(std::move(home)), m_writer(pool) {
    setWindowTitle(tr("Save as a lesson"));
    m_question->setPlaceholderText(tr("For the class, before the run"));
    m_answer->setPlaceholderText(tr("Shown after the run"));
    m_leads.back()->addItem(tr("nothing more"), QString());
    for (qsizetype place = 0; QComboBox * box : m_leads) {
        for (const QString& figure : ops::lab::leadingFigures()) {
            box->addItem(ops::lab::plainTitleOf(figure), figure);
        }
        box->setCurrentIndex(std::max(box->findData(leads.value(place++)), 0));
    }
    auto* form = new Form;
    form->addField(tr("&Title"), m_title, "title");
    form->addField(tr("&Question"), m_question, "question");
    form->addField(tr("&Answer"), m_answer, "answer");
    form->addField(tr("&Lead with"), m_leads.front(), "firstLead");
    form->addField(tr("A&nd with"), m_leads.back(), "secondLead");
    QVBoxLayout* column = dialogColumn(this, 560);
    column->addWidget(new Label(windowTitle(), "title"));
    column->addWidget(new Label(
        tr("The lesson keeps the lanes, the settings, and the trouble that was made in the run."), "muted"));
    column->addLayout(form);
    column->addWidget(m_problem);
    column->addLayout(dialogButtons(this, newButton(tr("Save"), "confirm", "primary")));
}

void SaveLessonDialog::accept() {
    if (m_title->text().trimmed().isEmpty()) {
        m_problem->say(Tone::Bad, tr("A lesson needs a title."));
        return;
    }
    ops::lab::Lesson lesson{
        .title = m_title->text().simplified(),
        .question = m_question->text().simplified(),
        .point = m_answer->text().simplified(),
        .leads = {m_leads.front()->currentData().toString(), m_leads.back()->currentData().toString()},
        .setup = m_setup};
    lesson.leads.removeAll(QString());
    lesson.leads.removeDuplicates();
    if (!m_writer.isBusy()) {
        m_writer.run([lesson, home = m_home](Job&) { return lesson.saveIn(home); },
                     [this](const Result<QString>& path) {
                         if (path) {
                             emit saved(*path);
                             QDialog::accept();
                         } else {
                             m_problem->say(Tone::Bad, ops::displayText(path.error()));
                         }
                     });
    }
}

} // namespace herdlock::ui
