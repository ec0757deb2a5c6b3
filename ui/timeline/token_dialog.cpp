#include "ui/timeline/token_dialog.h"

#include "base/keychain/keychain.h"
#include "monitor/history/remote_history.h"
#include "ui/common/form.h"

namespace herdlock::ui {

TokenDialog::TokenDialog(QUrl watcher, QWidget* parent) : QDialog(parent), m_watcher(std::move(watcher)) {
    setWindowTitle(tr("The watcher's token"));
    m_token->setEchoMode(QLineEdit::Password);
    auto* form = new Form;
    form->addField(tr("&Token"), m_token, "token");
    QVBoxLayout* column = dialogColumn(this, 460);
    column->addWidget(new Label(windowTitle(), "title"));
    column->addWidget(new Label(
        tr("It goes into the desktop's keychain, and is sent only to %1.").arg(m_watcher.authority())));
    column->addLayout(form);
    column->addWidget(m_problem);
    column->addLayout(dialogButtons(this, newButton(tr("Store"), "confirm", "primary")));
}

void TokenDialog::accept() {
    ops::keychain::write(ops::tokenEntryOf(m_watcher), m_token->text().trimmed().toStdString(), this,
                         [this](const Result<void>& kept) {
                             if (kept) {
                                 done(Accepted);
                             } else {
                                 m_problem->say(Tone::Bad, tr("%1 Set %2 instead, and start Herdlock again.")
                                                               .arg(ops::displayText(kept.error()),
                                                                    ops::tokenVariableOf(m_watcher)));
                             }
                         });
}

} // namespace herdlock::ui
