#pragma once

#include <QDialog>
#include <QScrollArea>

namespace herdlock::ui {

/// The middle of a dialog. It is as tall as its content, and scrolls where that would push the buttons off the
/// screen.
class DialogBody : public QScrollArea {
    Q_OBJECT

public:
    DialogBody(QLayout* content, QDialog* dialog);

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void fit();
};

} // namespace herdlock::ui
