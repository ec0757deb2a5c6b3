#include "ui/shell/command_palette.h"

#include "ui/common/form.h"

#include <QCoreApplication>
#include <QHeaderView>
#include <QMenuBar>
#include <QPointer>
#include <QRegularExpression>

namespace herdlock::ui {
namespace {

QString withoutMnemonic(const QString& text) {
    static const QRegularExpression mnemonic("&(.)");
    return text.section('\t', 0, 0).replace(mnemonic, "\\1");
}

void addCommands(const QAction& heading, const QAction& opener, std::vector<Command>& commands) {
    for (QAction* entry : heading.menu()->actions()) {
        if (entry != &opener && !entry->isSeparator() && entry->isEnabled() && entry->menu() == nullptr) {
            commands.push_back({withoutMnemonic(heading.text()) + ": " + withoutMnemonic(entry->text()),
                                entry->shortcut().toString(QKeySequence::NativeText),
                                [entry] { entry->trigger(); }});
        }
    }
}

} // namespace

std::vector<Command> commandsIn(const QMenuBar& menus, const QAction& opener) {
    std::vector<Command> commands;
    for (const QAction* top : menus.actions()) {
        addCommands(*top, opener, commands);
        for (const QAction* entry : top->menu()->actions()) {
            if (entry->menu() != nullptr) {
                addCommands(*entry, opener, commands);
            }
        }
    }
    return commands;
}

std::vector<Command> commandsOn(const QWidget& page) {
    auto buttons = page.findChildren<QPushButton*>();
    buttons.removeIf([](const QPushButton* each) {
        return !each->isVisible() || !each->isEnabled() || each->text().isEmpty();
    });
    std::vector<Command> commands;
    for (QPushButton* button : std::as_const(buttons)) {
        if (std::ranges::count(buttons, button->text(), &QPushButton::text) == 1) {
            // The page is live, so the button may have gone, or stand for something else by then.
            const auto press = [alive = QPointer(button), text = button->text()] {
                if (alive != nullptr && alive->isVisible() && alive->text() == text) {
                    alive->click();
                }
            };
            commands.push_back({withoutMnemonic(button->text()), CommandPalette::tr("On this page"), press});
        }
    }
    return commands;
}

CommandPalette::CommandPalette(std::vector<Command> commands, std::function<void(const QString&)> openKey,
                               QWidget* parent)
    : QDialog(parent), m_commands(std::move(commands)), m_openKey(std::move(openKey)) {
    setWindowTitle(tr("Go to"));
    m_search->setObjectName("search");
    m_search->setAccessibleName(windowTitle());
    m_search->setPlaceholderText(m_openKey ? tr("A cache, a page, an action, or the name of a key")
                                           : tr("A cache, a page or an action"));
    m_search->installEventFilter(this);
    m_list->setObjectName("commands");
    m_list->setAccessibleName(tr("Choices"));
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->setFixedHeight(340);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    QVBoxLayout* column = dialogColumn(this, 520);
    column->addWidget(m_search);
    column->addWidget(m_list);
    connect(m_search, &QLineEdit::textChanged, this, &CommandPalette::list);
    connect(m_search, &QLineEdit::returnPressed, this, &CommandPalette::accept);
    connect(m_list, &QTreeWidget::itemClicked, this, &CommandPalette::accept);
    list();
}

void CommandPalette::list() {
    const QString typed = m_search->text().trimmed();
    const QStringList words = typed.split(' ', Qt::SkipEmptyParts);
    m_listed.clear();
    std::ranges::copy_if(m_commands, std::back_inserter(m_listed), [&](const Command& command) {
        return std::ranges::all_of(
            words, [&](const QString& word) { return command.title.contains(word, Qt::CaseInsensitive); });
    });
    // "locks" means the page of that name, before any action that mentions locks.
    std::ranges::stable_partition(m_listed, [&](const Command& command) {
        return command.title.section(": ", -1).compare(typed, Qt::CaseInsensitive) == 0;
    });
    if (m_openKey && !typed.isEmpty()) {
        m_listed.push_back({tr("Open the key %1").arg(typed), tr("Key"), std::bind_front(m_openKey, typed)});
    }
    m_list->clear();
    for (const Command& command : m_listed) {
        auto* item = new QTreeWidgetItem(m_list, {command.title, command.hint});
        item->setForeground(1, palette().placeholderText());
        item->setSizeHint(0, {0, fontMetrics().height() + 10});
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    m_list->setCurrentItem(m_list->topLevelItem(0));
}

bool CommandPalette::eventFilter(QObject* watched, QEvent* event) {
    constexpr std::array<int, 4> moves{Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown};
    if (event->type() == QEvent::KeyPress &&
        std::ranges::count(moves, static_cast<QKeyEvent*>(event)->key()) != 0) {
        return QCoreApplication::sendEvent(m_list, event);
    }
    return QDialog::eventFilter(watched, event);
}

void CommandPalette::accept() {
    if (const int row = m_list->currentIndex().row(); row >= 0) {
        // Once this dialog has closed, so that one which the command opens gets the focus.
        QMetaObject::invokeMethod(parent(), m_listed.at(static_cast<std::size_t>(row)).run,
                                  Qt::QueuedConnection);
        QDialog::accept();
    }
}

} // namespace herdlock::ui
