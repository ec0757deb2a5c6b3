#pragma once

#include <QDialog>

namespace herdlock::ui {

class ShortcutsDialog : public QDialog {
    Q_OBJECT

public:
    explicit ShortcutsDialog(QWidget* parent);
};

} // namespace herdlock::ui
