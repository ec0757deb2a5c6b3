#pragma once

#include "ui/common/banner.h"

#include <QDialog>
#include <QLineEdit>

namespace herdlock::ui {

/// Puts a secret into the desktop's keychain, for recipes to name as `{keychain:NAME}`.
class SecretDialog : public QDialog {
    Q_OBJECT

public:
    explicit SecretDialog(QWidget* parent);

    /// Closes once the keychain has taken it.
    void accept() override;

signals:
    void stored(const QString& placeholder);

private:
    QLineEdit* m_name = new QLineEdit;
    QLineEdit* m_secret = new QLineEdit;
    Banner* m_problem = new Banner;
};

} // namespace herdlock::ui
