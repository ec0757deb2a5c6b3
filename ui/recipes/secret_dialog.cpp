#include "ui/recipes/secret_dialog.h"

#include "base/keychain/keychain.h"
#include "catalog/sources/secrets.h"
#include "ui/common/form.h"

namespace herdlock::ui {

SecretDialog::SecretDialog(QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Store a secret"));
    QVBoxLayout* column = dialogColumn(this, 460);
    column->addWidget(new Label(windowTitle(), "title"));
    column->addWidget(new Label(tr(
        "It goes into the desktop's keychain, in place of any of the same name. The recipe holds only its name, so the file is safe to share.")));
    auto* form = new Form;
    column->addLayout(form);
    form->addField(tr("&Name"), m_name, "name");
    form->addField(tr("&Secret"), m_secret, "secret");
    m_secret->setEchoMode(QLineEdit::Password);
    column->addWidget(m_problem);
    column->addLayout(dialogButtons(this, newButton(tr("Store"), "confirm", "primary")));
}

void SecretDialog::accept() {
    const QString name = m_name->text().trimmed();
    if (const auto named = ops::checkSecretName(name); !named || m_secret->text().isEmpty()) {
        m_problem->say(Tone::Bad, named ? tr("Type the secret.") : ops::displayText(named.error()));
        return;
    }
    ops::keychain::write(ops::keychain::entryOfSecret(name), m_secret->text().toStdString(), this,
                         [this, name](const Result<void>& kept) {
                             if (kept) {
                                 emit stored("{keychain:" + name + "}");
                                 done(Accepted);
                             } else {
                                 m_problem->say(Tone::Bad,
                                                tr("%1 Use an environment variable instead, as {env:NAME}.")
                                                    .arg(ops::displayText(kept.error())));
                             }
                         });
}

} // namespace herdlock::ui
