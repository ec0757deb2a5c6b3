#include "ui/common/form.h"

#include "ui/common/label.h"
#include "ui/common/theme.h"

#include <QApplication>

namespace herdlock::ui {

Form::Form() {
    setVerticalSpacing(8);
    setHorizontalSpacing(16);
}

void Form::addField(const QString& label, QWidget* field, const char* objectName) {
    field->setObjectName(objectName);
    addRow(label, field);
    // Qt sets a label at the top of a padded field, not level with its text.
    if (QWidget* caption = labelForField(field);
        caption != nullptr && qobject_cast<QLabel*>(field) == nullptr) {
        field->ensurePolished();
        caption->setMinimumHeight(std::min(field->sizeHint().height(), caption->fontMetrics().height() + 16));
    }
}

QPlainTextEdit* newTextBox(int lines, const QString& hint) {
    auto* box = new QPlainTextEdit;
    box->setProperty("look", "field");
    box->setFont(fixedFont());
    box->setPlaceholderText(hint);
    box->setTabChangesFocus(true);
    box->setFixedHeight(lines * box->fontMetrics().lineSpacing() + 20);
    return box;
}

QComboBox* newChoiceBox() {
    auto* box = new WithoutWheel<QComboBox>;
    box->setFocusPolicy(Qt::StrongFocus);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    return box;
}

void fillScroller(QScrollArea& scroller, QLayout* content) {
    QFrame* frame = newFrame("clear");
    frame->setLayout(content);
    scroller.setWidget(frame);
    scroller.setWidgetResizable(true);
    scroller.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller.viewport()->setAutoFillBackground(false);
    scroller.setFocusPolicy(Qt::NoFocus);
    // Qt follows only Tab, and not a mnemonic. After a click, nothing may move from under the pointer.
    QObject::connect(qApp, &QApplication::focusChanged, frame, [&scroller, frame](QWidget*, QWidget* focused) {
        if (focused != nullptr && frame->isAncestorOf(focused) && focused->visibleRegion().isEmpty()) {
            scroller.ensureWidgetVisible(focused);
        }
    });
}

QScrollArea* scrolling(QLayout* content) {
    auto* scroller = new QScrollArea;
    fillScroller(*scroller, content);
    return scroller;
}

QVBoxLayout* dialogColumn(QDialog* dialog, int width) {
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* column = new QVBoxLayout(dialog);
    column->setContentsMargins(24, 20, 24, 20);
    column->setSpacing(12);
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->addStrut(width);
    return column;
}

QHBoxLayout* dialogButtons(QDialog* dialog, QPushButton* confirm) {
    QPushButton* cancel = newButton(Form::tr("Cancel"), "cancel");
    auto* row = new QHBoxLayout;
    row->addStretch();
    row->addWidget(cancel);
    row->addWidget(confirm);
    confirm->setParent(dialog);
    confirm->setDefault(true);
    QObject::connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
    QObject::connect(confirm, &QPushButton::clicked, dialog, &QDialog::accept);
    return row;
}

} // namespace herdlock::ui
