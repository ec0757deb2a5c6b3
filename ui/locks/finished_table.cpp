#include "ui/locks/finished_table.h"

#include <QDateTime>

namespace herdlock::ui {
namespace {

/// Its holder did not end it, though it was meant to.
bool wasLost(const ops::FinishedLock& lock) {
    using enum ops::FinishedLock::Ending;
    return lock.verdict && !lock.wasOnlyPossible &&
           (lock.ending == Evicted || (lock.ending == Expired && lock.verdict != ops::Verdict::Leftover));
}

std::vector<Cell> cellsOf(const ops::FinishedLock& lock) {
    const Cell ended{ops::dateTimeOf(lock.ended).toString("HH:mm:ss"), Tone::Muted};
    if (!lock.verdict) {
        const QString why =
            FinishedTable::tr("It had gone before it could be read, so only its name is known.");
        return {ended,
                {lock.endingText(), Tone::Muted, Cell::Form::Pill, {}, why},
                {lock.title, Tone::Muted, Cell::Form::Name},
                {.text = lock.holder, .tone = Tone::Muted, .toolTip = why},
                {FinishedTable::tr("never"), Tone::Muted},
                {lock.heldText()}};
    }
    const Tone usual = lock.ending == ops::FinishedLock::Ending::Released ? Tone::Good : Tone::Muted;
    return {ended,
            {lock.endingText(), wasLost(lock) ? Tone::Warning : usual, Cell::Form::Pill, {}, lock.convention},
            {lock.title, Tone::Plain, Cell::Form::Name},
            {lock.holder},
            {lock.wasOnlyPossible ? FinishedTable::tr("Possible") : titleOf(*lock.verdict),
             lock.verdict == ops::Verdict::Stale ? Tone::Bad : Tone::Muted},
            {lock.heldText()}};
}

} // namespace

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

void FinishedTable::display(const ops::CacheSnapshot& snapshot, const QString& filter, bool problemsOnly) {
    std::vector<const ops::FinishedLock*> locks;
    for (const auto& [number, database] : snapshot.databases) {
        std::ranges::transform(database.locks->snapshot().finished, std::back_inserter(locks),
                               [](const auto& lock) { return &lock; });
    }
    std::ranges::stable_sort(locks, std::greater(), &ops::FinishedLock::ended);
    Rows rows;
    for (const ops::FinishedLock* lock : locks) {
        const bool isProblem = lock->verdict == ops::Verdict::Stale || wasLost(*lock);
        if ((isProblem || !problemsOnly) &&
            (lock->title + '\n' + lock->holder).contains(filter, Qt::CaseInsensitive)) {
            rows.push_back(
                {std::to_string(lock->database) + " " + std::to_string(lock->number), cellsOf(*lock)});
            rows.back().cells.at(2).note =
                lock->database == snapshot.url.database ? QString() : tr("database %1").arg(lock->database);
        }
    }
    emptyState().explain(locks.empty() ? tr("No lock has finished yet") : tr("No lock matches"),
                         locks.empty() ? tr("Those that end while this connection is open are listed here.")
                                       : QString());
    setRows(std::move(rows));
}

} // namespace herdlock::ui
