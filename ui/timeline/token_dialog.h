#pragma once

#include "ui/common/banner.h"

#include <QDialog>
#include <QLineEdit>
#include <QUrl>

namespace herdlock::ui {

/// Puts a watcher's token into the desktop's keychain.
class TokenDialog : public QDialog {
    Q_OBJECT

public:
    TokenDialog(QUrl watcher, QWidget* parent);

    /// Closes once the keychain has taken it.
    void accept() override;

private:
    QUrl m_watcher;
    QLineEdit* m_token = new QLineEdit;
    Banner* m_problem = new Banner;
};

} // namespace herdlock::ui
