#include "ui/connections/password_dialog.h"

#include "ui/common/banner.h"

namespace herdlock::ui {

PasswordDialog::PasswordDialog(const ops::Profile& profile, const QString& complaint, QWidget* parent)
    : QDialog(parent) {
    setWindowTitle(tr("Password"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* problem = new Banner;
    QPushButton* cancel = newButton(tr("Cancel"), "cancel");
    QPushButton* confirm = newButton(tr("Connect"), "connect", "primary");
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(confirm);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(24, 20, 24, 20);
    column->setSpacing(12);
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->addStrut(440);
    column->addWidget(new Label(tr("Password for %1").arg(profile.title()), "title"));
    column->addWidget(problem);
    column->addWidget(m_password);
    column->addWidget(m_remember);
    column->addLayout(buttons);

    problem->say(Tone::Warning, complaint);
    m_password->setObjectName("password");
    m_password->setAccessibleName(tr("Password"));
    m_password->setEchoMode(QLineEdit::Password);
    // Only a saved profile that says it has a password is looked up there.
    m_remember->setVisible(!profile.name.isEmpty() && profile.hasPassword);
    confirm->setDefault(true);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(confirm, &QPushButton::clicked, this, &QDialog::accept);
}

} // namespace herdlock::ui
