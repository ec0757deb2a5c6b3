#include "ui/timeline/note_dialog.h"

#include "actions/timeline/timeline.h"
#include "ui/common/form.h"

namespace herdlock::ui {

NoteDialog::NoteDialog(std::shared_ptr<ops::Session> session, QThreadPool& pool, std::optional<WallTime> time,
                       QWidget* parent)
    : QDialog(parent), m_session(std::move(session)), m_writer(pool) {
    setWindowTitle(tr("Add a note"));
    m_text->setPlaceholderText(tr("Such as: deployed 4.2"));
    m_time->setPlaceholderText(tr("Now. Or a time such as 03:10, or 20m for that long ago"));
    m_time->setText(time ? ops::displayDateTime(*time) : QString());
    auto* form = new Form;
    form->addField(tr("&Note"), m_text, "note");
    form->addField(tr("&When"), m_time, "when");
    QVBoxLayout* column = dialogColumn(this, 520);
    column->addWidget(new Label(windowTitle(), "title"));
    column->addLayout(form);
    column->addWidget(new Label(
        tr("It is kept on this machine until you remove it. Nothing on the server changes."), "muted"));
    column->addWidget(m_problem);
    column->addLayout(dialogButtons(this, m_save));
}

void NoteDialog::accept() {
    m_save->setEnabled(false);
    const auto save = [session = m_session, text = m_text->text(), when = m_time->text().trimmed()](Job&) {
        const WallTime now = session->clock()->wallNow();
        return (when.isEmpty() ? now : ops::parseTime(when, now)).and_then([&](WallTime time) {
            return addNote(session->home(), session->profile(), time, text, now);
        });
    };
    m_writer.run(save, [this](const Result<void>& saved) {
        m_save->setEnabled(true);
        m_problem->say(Tone::Bad, saved ? QString() : ops::displayText(saved.error()));
        if (saved) {
            done(Accepted);
        }
    });
}

} // namespace herdlock::ui
