#include "ui/shell/shortcuts_dialog.h"

#include "ui/common/fact_list.h"
#include "ui/common/form.h"

#include <QCoreApplication>

namespace herdlock::ui {

ShortcutsDialog::ShortcutsDialog(QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Keyboard shortcuts"));

    auto* list = new FactList;
    list->setFacts(
        {{"Ctrl+K", tr("Go to a cache, a page or a key, or find an action")},
         {"Ctrl+0", tr("All caches. There, M switches the monitoring of one on or off")},
         {tr("Ctrl+1 to 7"), tr("Overview, Locks, Keys, Warming, Recipes, Audit, Lab")},
         {"Ctrl+8",
          tr("Timeline. In its charts, Shift+Left and Right pick a span, Enter zooms in and Escape goes back")},
         {"Ctrl+9", tr("Activity")},
         {"Ctrl+F", tr("Filter. Enter there opens the key or lock of exactly that name")},
         {"F5", tr("Refresh now")},
         {tr("Space"), tr("Pause or resume the list, or a warm run")},
         {"Ctrl+C", tr("Copy the selected names")},
         {"Ctrl+R", tr("Regenerate a key; release and regenerate a lock; edit a recipe")},
         {"Ctrl+D", tr("Invalidate a key; release a lock; delete a recipe")},
         {"Ctrl+Shift+D", tr("Release the stale locks that are selected or listed")},
         {"Ctrl+B", tr("Watch a key, or stop")},
         {"Ctrl+L", tr("Declare what keys like this one are")},
         {"Ctrl+Z", tr("Undo a release, on the Audit page")},
         {tr("Left, Right"), tr("Read a chart. Enter lists the keys of a forecast's bar")},
         {"Ctrl+G", tr("Warm keys, retry those that failed, or start and stop a lesson")},
         {"F11", tr("Present the lab. Page Up and Page Down then change the lesson")},
         {"Ctrl+O", tr("Open a file of keys to warm")},
         {"Ctrl+T", tr("Try a recipe, in its editor")},
         {"Ctrl+N, Ctrl+E", tr("New connection; edit or save this one")},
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
