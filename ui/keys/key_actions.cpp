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
    setKey(std::nullopt, KeyType::Unknown);
}

void KeyActions::addTo(QWidget& table) const {
    table.addActions({m_actions.regenerate, m_actions.invalidate, m_actions.watch, m_actions.declare});
}

QString KeyActions::obstacleTo(ops::Operation operation, KeyType type) const {
    const ops::LockNames names = m_session->lockNames();
    if (const ops::LockReport* lock = m_monitor.locksIn(*m_session)->named(m_key);
        lock != nullptr && !lock->isOnlyPossible()) {
        return tr("This key is a lock, not a value. The Locks page says whether it is stuck.");
    }
    if (const auto isValue = ops::checkNotALock(names, m_key); !isValue) {
        return m_session->masks().globBehind(m_key)
                   ? isValue.error().message
                   : tr("This key is named like a lock, so Herdlock does not change it. If it is data, declare its family.");
    }
    if (const QString ofCache = m_monitor.obstacleTo(operation);
        !ofCache.isEmpty() || operation != ops::Operation::Rebuild) {
        return ofCache;
    }
    if (const auto rebuildable = ops::checkRebuildable(names, m_key); !rebuildable) {
        return m_session->masks().in(rebuildable.error().message);
    }
    const auto recipes = m_session->recipes().current();
    const ops::Recipe* recipe = recipes->find(m_key);
    return isCollection(type) && (recipe == nullptr || !recipe->isTrigger())
               ? tr("Herdlock cannot write a Redis %1. To regenerate it, add a recipe with a trigger.")
                     .arg(ops::displayText(nameOf(type)))
               : QString();
}

void KeyActions::setKey(const std::optional<std::string>& key, KeyType type) {
    m_key = key.value_or("");
    const bool isSecret = m_session->masks().hides(m_key);
    m_obstacle = key ? obstacleTo(ops::Operation::Rebuild, type) : QString();
    m_actions.regenerate->setEnabled(key && m_obstacle.isEmpty());
    m_actions.invalidate->setEnabled(key && obstacleTo(ops::Operation::Invalidate, type).isEmpty());
    m_actions.watch->setText(m_monitor.in(*m_session).isWatched(m_key) ? tr("Unwatch") : tr("Watch"));
    m_actions.watch->setEnabled(key && !isSecret);
    m_actions.declare->setEnabled(key && !isSecret);
}

} // namespace herdlock::ui
