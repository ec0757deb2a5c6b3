#include "ui/keys/key_model.h"

#include "ui/keys/key_cells.h"

namespace herdlock::ui {

KeyModel::KeyModel(std::shared_ptr<ops::Session> session, QObject* parent)
    : LiveModel({{tr("Key")},
                 {tr("Type"), 76},
                 {tr("Size"), 96, Qt::AlignRight},
                 {tr("TTL"), 140, Qt::AlignRight},
                 {tr("Lock"), 116}},
                parent),
      m_session(std::move(session)) {}

void KeyModel::setView(std::shared_ptr<const KeyView> view) {
    replaceRows(view->order.size(), [&] {
        m_view = std::move(view);
        m_corrections.clear();
    });
}

std::optional<int> KeyModel::rowOf(const std::string& name) const {
    // Two passes in memory order are far quicker than one in the order shown.
    const auto id = m_view->table.find(name);
    const auto found = id ? std::ranges::find(m_view->order, *id) : m_view->order.end();
    return found == m_view->order.end() ? std::nullopt
                                        : std::optional(static_cast<int>(found - m_view->order.begin()));
}

Cell KeyModel::cellAt(int row, int column) const {
    const std::string_view key = scanned(row).name;
    const auto correction = m_corrections.find(key);
    const auto current = correction == m_corrections.end() ? scanned(row) : correction->second;
    const auto field = static_cast<ops::KeyColumn>(column);
    if (field == ops::KeyColumn::Name) {
        return {m_session->masks().displayText(key), current ? Tone::Plain : Tone::Muted, Cell::Form::Name};
    }
    if (field == ops::KeyColumn::Lock) {
        return lockStateOf(key);
    }
    if (!current) {
        return {field == ops::KeyColumn::Ttl ? tr("gone") : QString(), Tone::Muted};
    }
    if (field == ops::KeyColumn::Type) {
        return {ops::displayText(nameOf(current->type)), Tone::Muted};
    }
    if (field == ops::KeyColumn::Size) {
        return sizeCell(current->size);
    }
    return ttlCell(*m_session, key, *current);
}

Cell KeyModel::lockStateOf(std::string_view key) const {
    if (const ops::LockReport* lock = m_locks->guarding(key)) {
        return lockCell(*lock);
    }
    if (const ops::LockReport* lock = m_locks->named(key)) {
        return {lock->isOnlyPossible() ? tr("may be a lock") : tr("is a lock"), Tone::Muted};
    }
    return {};
}

} // namespace herdlock::ui
