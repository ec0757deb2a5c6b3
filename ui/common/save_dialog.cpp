#include "ui/common/save_dialog.h"

#include <QFileDialog>

namespace herdlock::ui {

void askWhereToSave(QWidget* parent, const QString& fileName, std::function<void(const QString&)> save) {
    const QString suffix = QFileInfo(fileName).suffix();
    auto* dialog = new QFileDialog(parent, QObject::tr("Export"), {}, "*." + suffix);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile(fileName);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(save));
    dialog->open();
}

} // namespace herdlock::ui
