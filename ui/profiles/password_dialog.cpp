#include "ui/profiles/password_dialog.h"

#include "ui/common/banner.h"
#include "ui/common/form.h"

namespace herdlock::ui {

PasswordDialog::PasswordDialog(const ops::Profile& profile, ops::Login login, const QString& errorText,
                               QWidget* parent)
    : QDialog(parent) {
    setWindowTitle(tr("Password"));
    auto* problem = new Banner;
    QVBoxLayout* column = dialogColumn(this, 440);
    column->addWidget(new Label(login.question(profile), "title"));
    column->addWidget(problem);
    column->addWidget(m_password);
    column->addWidget(m_remember);
    column->addLayout(dialogButtons(this, newButton(tr("Connect"), "connect", "primary")));

    problem->say(Tone::Warning, errorText);
    m_password->setObjectName("password");
    m_password->setAccessibleName(tr("Password"));
    m_password->setEchoMode(QLineEdit::Password);
    // Only a saved profile that says it has a password is looked up there.
    m_remember->setVisible(!profile.name.isEmpty() && login.isNeeded(profile));
}

} // namespace herdlock::ui
