#pragma once

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QWheelEvent>

namespace herdlock::ui {

/// Labelled fields, one to a row.
class Form : public QFormLayout {
    Q_OBJECT

public:
    Form();

    void addField(const QString& label, QWidget* field, const char* objectName);
};

/// A field of this many lines of fixed-width text. Tab leaves it.
QPlainTextEdit* newTextBox(int lines, const QString& hint);
/// For a form that scrolls: the wheel passes over it without changing it.
template <class Control>
class WithoutWheel : public Control {
public:
    using Control::Control;

protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

/// WithoutWheel, and as narrow as its form needs.
QComboBox* newChoiceBox();
/// Lets `content` scroll up and down when there is no room for it.
QScrollArea* scrolling(QLayout* content);
void fillScroller(QScrollArea& scroller, QLayout* content);

/// Gives a dialog its column, which follows the size of its contents and is at least this wide.
QVBoxLayout* dialogColumn(QDialog* dialog, int width);
/// Cancel and `confirm` at the right of a row, wired to the dialog's reject() and accept().
QHBoxLayout* dialogButtons(QDialog* dialog, QPushButton* confirm);

} // namespace herdlock::ui
