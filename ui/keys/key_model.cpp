#include "ui/keys/key_model.h"

#include "ui/locks/verdict_look.h"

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
        return {ops::shown(key), current ? Tone::Plain : Tone::Muted, Cell::Form::Name};
    }
    if (field == ops::KeyColumn::Lock) {
        return lockCell(key);
    }
    if (!current) {
        return {field == ops::KeyColumn::Ttl ? tr("gone") : QString(), Tone::Muted};
    }
    if (field == ops::KeyColumn::Type) {
        return {ops::shown(nameOf(current->type)), Tone::Muted};
    }
    if (field == ops::KeyColumn::Size) {
        return {.text = current->size ? ops::shownSize(*current->size) : tr("unknown"),
                .toolTip = tr("Memory on the server, its overhead included")};
    }
    return ttlCell(key, current->ttlAt(m_session->clock()->now()));
}

Cell KeyModel::ttlCell(std::string_view key, Ttl ttl) const {
    if (!ttl || *ttl == 0ms) {
        return {ttl ? tr("expired") : ops::shownCountdown(ttl), Tone::Muted};
    }
    const Millis window = m_session->refreshWindowOf(key);
    if (*ttl > window || m_session->lockNames().keyOf(key)) {
        return {ops::shownCountdown(ttl)};
    }
    return {.text = tr("due · %1").arg(ops::shownCountdown(ttl)),
            .tone = Tone::Warning,
            .toolTip = tr("Inside its refresh window of %1").arg(ops::shown(window))};
}

Cell KeyModel::lockCell(std::string_view key) const {
    if (const ops::LockReport* lock = m_locks->guarding(key)) {
        return {titleOf(lock->verdict()),
                toneOf(lock->verdict()),
                Cell::Form::Pill,
                {},
                tr("Locked by %1").arg(lock->holderText())};
    }
    return {m_locks->named(key) == nullptr ? QString() : tr("is a lock"), Tone::Muted};
}

} // namespace herdlock::ui
