#include "ui/keys/key_actions.h"

#include "ui/actions/invalidate_dialog.h"
#include "ui/actions/regenerate_dialog.h"
#include "ui/keys/convention_dialog.h"

#include <QAction>

namespace herdlock::ui {

KeyActions::KeyActions(std::shared_ptr<ops::Session> session, LockMonitor& locks, WatchMonitor& watches,
                       ActivityList& activities, QThreadPool& pool, QWidget* page)
    : QObject(page), m_session(std::move(session)), m_locks(locks), m_watches(watches) {
    const auto newAction = [this](const QString& text, const char* name, const char* shortcut, auto act) {
        auto* action = new QAction(text, this);
        action->setObjectName(name);
        action->setShortcut(QKeySequence(shortcut));
        connect(action, &QAction::triggered, this, act);
        return action;
    };
    m_actions.regenerate =
        newAction(tr("Regenerate…"), "regenerate", "Ctrl+R", [this, &activities, &pool, page] {
            activities.confirm(new RegenerateDialog(m_session, pool, m_key, std::nullopt, page));
        });
    m_actions.invalidate = newAction(tr("Invalidate…"), "invalidate", "Ctrl+D", [this, &activities, page] {
        activities.confirm(new InvalidateDialog(m_session, m_key, page));
    });
    m_actions.watch = newAction({}, "watch", "Ctrl+B",
                                [this, &watches] { watches.setWatched(m_key, !watches.isWatched(m_key)); });
    m_actions.treatAsLocks = newAction(
        tr("Treat keys like this as locks…"), "treatAsLocks", "Ctrl+L",
        [this, &locks, &activities, &pool, page] {
            auto* dialog = new ConventionDialog(m_session, pool, m_key, page);
            connect(dialog, &ConventionDialog::saved, this, [this, &locks, &activities](const QString& name) {
                activities.notify(
                    Tone::Good,
                    tr("Such keys are now listed as locks. To change that, edit or delete %1/%2.toml.")
                        .arg(m_session->conventions().directory(), name));
                locks.refresh();
            });
            dialog->open();
        });
    connect(&watches, &WatchMonitor::refused, this,
            [&activities](const QString& why) { activities.notify(Tone::Bad, why); });
    setKey(std::nullopt);
}

void KeyActions::addTo(QWidget& table) const {
    table.addActions({m_actions.regenerate, m_actions.invalidate, m_actions.watch, m_actions.treatAsLocks});
}

void KeyActions::setKey(const std::optional<std::string>& key) {
    m_key = key.value_or("");
    // A lock is released, by its instance, on the Locks page.
    const bool isValue =
        key && m_locks.board()->named(m_key) == nullptr && ops::checkNotALock(m_session->lockNames(), m_key);
    const bool isSecret = m_session->masks().hides(m_key);
    const bool writable = isValue && !m_session->profile().readOnly;
    m_actions.regenerate->setEnabled(writable && ops::checkRebuildable(m_session->lockNames(), m_key));
    m_actions.invalidate->setEnabled(writable);
    m_actions.watch->setText(m_watches.isWatched(m_key) ? tr("Unwatch") : tr("Watch"));
    m_actions.watch->setEnabled(key && !isSecret);
    m_actions.treatAsLocks->setEnabled(isValue && !isSecret);
}

} // namespace herdlock::ui
