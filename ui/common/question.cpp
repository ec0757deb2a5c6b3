#include "ui/common/question.h"

#include <QMessageBox>
#include <QPushButton>

namespace herdlock::ui {

void askQuestion(QWidget* parent, const QString& question, const QString& verb, std::function<void()> proceed) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, verb, question, QMessageBox::NoButton, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setDefaultButton(box->addButton(QMessageBox::tr("Cancel"), QMessageBox::RejectRole));
    QPushButton* confirm = box->addButton(verb, QMessageBox::AcceptRole);
    confirm->setObjectName("confirm");
    QObject::connect(confirm, &QPushButton::clicked, parent, std::move(proceed));
    box->open();
}

} // namespace herdlock::ui
