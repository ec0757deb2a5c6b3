#pragma once

#include "ui/common/banner.h"

#include <QDialog>
#include <QLineEdit>

namespace herdlock::ui {

/// Asks for the URL of a sitemap or another list of keys.
class ListUrlDialog : public QDialog {
    Q_OBJECT

public:
    explicit ListUrlDialog(QWidget* parent);

    [[nodiscard]] QString url() const { return m_url->text().trimmed(); }
    void accept() override;

private:
    QLineEdit* m_url = new QLineEdit;
    Banner* m_problem = new Banner;
};

} // namespace herdlock::ui
