#pragma once

#include "catalog/profiles/login.h"

#include <QCheckBox>
#include <QDialog>
#include <QLineEdit>

namespace herdlock::ui {

class PasswordDialog : public QDialog {
    Q_OBJECT

public:
    /// `error` is what the server said to the last try, if anything.
    PasswordDialog(const ops::Profile& profile, ops::Login login, const QString& errorText, QWidget* parent);

    [[nodiscard]] std::string password() const { return m_password->text().toStdString(); }
    [[nodiscard]] bool shouldRemember() const { return m_remember->isChecked(); }

private:
    QLineEdit* m_password = new QLineEdit;
    QCheckBox* m_remember = new QCheckBox(tr("Keep it in the keychain"));
};

} // namespace herdlock::ui
