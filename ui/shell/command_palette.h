#pragma once

#include <QDialog>
#include <QLineEdit>
#include <QTreeWidget>

#include <functional>

class QMenuBar;

namespace herdlock::ui {

struct Command {
    QString title;
    QString hint; ///< What kind of thing it is, or its shortcut.
    std::function<void()> run;
};

/// One for each entry that is enabled, except the one that opens the palette.
std::vector<Command> commandsIn(const QMenuBar& menus, const QAction& opener);
/// One for each button that can be pressed now, and that its text alone tells from the others.
std::vector<Command> commandsOn(const QWidget& page);

/// Finds a command by the words of its title. A command does only what its button or its menu entry would do.
class CommandPalette : public QDialog {
    Q_OBJECT

public:
    /// If there is `openKey`, the last choice takes what was typed as the name of a key.
    CommandPalette(std::vector<Command> commands, std::function<void(const QString&)> openKey, QWidget* parent);

    void accept() override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void list();

    std::vector<Command> m_commands;
    std::function<void(const QString&)> m_openKey;
    std::vector<Command> m_listed;
    QLineEdit* m_search = new QLineEdit;
    QTreeWidget* m_list = new QTreeWidget;
};

} // namespace herdlock::ui
