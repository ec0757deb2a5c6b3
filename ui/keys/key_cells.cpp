#include "ui/keys/key_cells.h"

#include "ui/actions/verdict_look.h"

namespace herdlock::ui {

Cell sizeCell(std::optional<std::uint64_t> size) {
    return {.text = size ? ops::displaySize(*size) : QObject::tr("unknown"),
            .toolTip = QObject::tr("Memory on the server, its overhead included")};
}

Cell ttlCell(const ops::Session& session, std::string_view key, const ops::KeyRow& row) {
    if (row.hidesTtl) {
        return {ops::unknownTtl(), Tone::Muted};
    }
    const Ttl ttl = row.ttlAt(session.clock()->now());
    if (!ttl || *ttl == 0ms) {
        return {ttl ? QObject::tr("expired") : ops::displayCountdown(ttl), Tone::Muted};
    }
    const Millis window = session.refreshWindowOf(key);
    if (*ttl > window || session.lockNames().mayBeLock(key)) {
        return {ops::displayCountdown(ttl)};
    }
    return {.text = QObject::tr("due · %1").arg(ops::displayCountdown(ttl)),
            .tone = Tone::Warning,
            .toolTip = QObject::tr("Inside its refresh window of %1").arg(ops::displayText(window))};
}

Cell lockCell(const ops::LockReport& lock) {
    const Pill pill = pillOf(lock);
    return {pill.text,
            pill.tone,
            Cell::Form::Pill,
            {},
            lock.isOnlyPossible() ? QObject::tr("%1 may be its lock").arg(lock.title)
                                  : QObject::tr("Locked by %1").arg(lock.holderText())};
}

} // namespace herdlock::ui
