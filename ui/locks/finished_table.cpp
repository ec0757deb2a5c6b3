#include "ui/locks/finished_table.h"

#include <QDateTime>

namespace herdlock::ui {

FinishedTable::FinishedTable()
    : CellsTable({{tr("Ended"), 80},
                  {tr("How"), 116},
                  {tr("Lock")},
                  {tr("Holder"), 170},
                  {tr("Last seen"), 88},
                  {tr("Held for"), 96, Qt::AlignRight}},
                 tr("Finished locks")) {
    addCopyAction(tr("Copy name"), 2);
}

void FinishedTable::display(const std::deque<ops::FinishedLock>& locks, const QString& filter,
                            bool problemsOnly) {
    using Ending = ops::FinishedLock::Ending;
    Rows rows;
    for (const ops::FinishedLock& lock : locks) {
        const bool wasStuck = lock.verdict == ops::Verdict::Stale;
        const bool wasLost =
            lock.verdict && (lock.ending == Ending::Evicted ||
                             (lock.ending == Ending::Expired && lock.verdict != ops::Verdict::Leftover));
        if ((problemsOnly && !wasStuck && !wasLost) ||
            !(lock.title + '\n' + lock.holder).contains(filter, Qt::CaseInsensitive)) {
            continue;
        }
        const Tone usual = lock.ending == Ending::Released && lock.verdict ? Tone::Good : Tone::Muted;
        const QString story =
            lock.verdict ? lock.convention
                         : tr("It had gone before it could be read, so only its name says that it was a lock.");
        rows.push_back(
            {std::to_string(lock.number),
             {{QDateTime::fromMSecsSinceEpoch(lock.ended.time_since_epoch().count()).toString("HH:mm:ss"),
               Tone::Muted},
              {lock.endingText(), wasLost ? Tone::Warning : usual, Cell::Form::Pill, {}, story},
              {lock.title, lock.verdict ? Tone::Plain : Tone::Muted, Cell::Form::Name},
              lock.verdict ? Cell{lock.holder}
                           : Cell{.text = tr("perhaps no lock"), .tone = Tone::Muted, .toolTip = story},
              lock.verdict ? Cell{titleOf(*lock.verdict), wasStuck ? Tone::Bad : Tone::Muted}
                           : Cell{tr("never"), Tone::Muted},
              {lock.heldText()}}});
    }
    emptyState().explain(locks.empty() ? tr("No lock has finished yet") : tr("No lock matches"),
                         locks.empty() ? tr("Those that end while this connection is open are listed here.")
                                       : QString());
    setRows(std::move(rows));
}

} // namespace herdlock::ui
