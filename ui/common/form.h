#pragma once

#include <QDialog>
#include <QFormLayout>
#include <QPushButton>

namespace herdlock::ui {

/// Labelled fields, one to a row.
class Form : public QFormLayout {
    Q_OBJECT

public:
    Form();

    void addField(const QString& label, QWidget* field, const char* objectName);
};

/// Gives a dialog its column, which follows the size of its contents and is at least this wide.
QVBoxLayout* dialogColumn(QDialog* dialog, int width);
/// Cancel and `confirm` at the right of a row, wired to the dialog's reject() and accept().
QHBoxLayout* dialogButtons(QDialog* dialog, QPushButton* confirm);

} // namespace herdlock::ui
