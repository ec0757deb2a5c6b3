#include "ui/shell/shortcuts_dialog.h"

#include "ui/common/fact_list.h"
#include "ui/common/form.h"

#include <QCoreApplication>

namespace herdlock::ui {

ShortcutsDialog::ShortcutsDialog(QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Keyboard shortcuts"));

    auto* list = new FactList;
    list->setFacts({{"Ctrl+1, 2, 3", tr("Locks, Keys, Audit")},
                    {"Ctrl+F", tr("Filter. Enter there opens the key or lock of exactly that name")},
                    {"F5", tr("Refresh now")},
                    {tr("Space"), tr("Pause or resume the list")},
                    {"Ctrl+C", tr("Copy the selected name")},
                    {"Ctrl+R", tr("Regenerate a key; release and regenerate a lock")},
                    {"Ctrl+D", tr("Invalidate a key; release a lock")},
                    {"Ctrl+N", tr("New connection")},
                    {"Ctrl+W", tr("Disconnect")},
                    {"Ctrl+Q", tr("Quit")}});
    QPushButton* close = newButton(tr("Close"), "close");
    close->setDefault(true);
    connect(close, &QPushButton::clicked, this, &QDialog::accept);

    QVBoxLayout* column = dialogColumn(this, 520);
    column->addWidget(new Label(windowTitle(), "title"));
    column->addWidget(list);
    column->addWidget(new Label("Herdlock " + QCoreApplication::applicationVersion(), "small"));
    column->addWidget(close, 0, Qt::AlignRight);
}

} // namespace herdlock::ui
