#include "ui/keys/key_actions.h"

#include "ui/actions/invalidate_dialog.h"
#include "ui/actions/regenerate_dialog.h"
#include "ui/locks/declare_dialog.h"

#include <QAction>

namespace herdlock::ui {

KeyActions::KeyActions(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, ActivityList& activities,
                       QThreadPool& pool, QWidget* page)
    : QObject(page), m_session(std::move(session)), m_monitor(monitor) {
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
    m_actions.invalidate =
        newAction(tr("Invalidate…"), "invalidate", "Ctrl+D", [this, &activities, &pool, page] {
            activities.confirm(new InvalidateDialog(m_session, pool, m_key, page));
        });
    m_actions.watch = newAction({}, "watch", "Ctrl+B", [this, &monitor] {
        monitor.setWatched(m_session->database(), m_key, !monitor.in(*m_session).isWatched(m_key));
    });
    m_actions.declare =
        newAction(tr("Declare its family…"), "declare", "Ctrl+L", [this, &monitor, &activities, &pool, page] {
            (new DeclareDialog(m_session, monitor, activities, pool, m_key, page))->open();
        });
    connect(&monitor, &MonitorFeed::watchRefused, this,
            [&activities](const QString& why) { activities.notify(Tone::Bad, why); });
    setKey(std::nullopt);
}

void KeyActions::addTo(QWidget& table) const {
    table.addActions({m_actions.regenerate, m_actions.invalidate, m_actions.watch, m_actions.declare});
}

void KeyActions::setKey(const std::optional<std::string>& key) {
    m_key = key.value_or("");
    // A lock is released, by its instance, on the Locks page.
    const ops::LockReport* lock = m_monitor.locksIn(*m_session)->named(m_key);
    const bool isValue =
        key && (lock == nullptr || lock->isOnlyPossible()) && ops::checkNotALock(m_session->lockNames(), m_key);
    const bool isSecret = m_session->masks().hides(m_key);
    const bool writable = isValue && !m_session->profile().readOnly;
    m_actions.regenerate->setEnabled(writable && ops::checkRebuildable(m_session->lockNames(), m_key));
    m_actions.invalidate->setEnabled(writable);
    m_actions.watch->setText(m_monitor.in(*m_session).isWatched(m_key) ? tr("Unwatch") : tr("Watch"));
    m_actions.watch->setEnabled(key && !isSecret);
    m_actions.declare->setEnabled(key && !isSecret);
}

} // namespace herdlock::ui
