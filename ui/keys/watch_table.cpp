#include "ui/keys/watch_table.h"

#include "ui/keys/key_cells.h"

namespace herdlock::ui {

WatchTable::WatchTable()
    : CellsTable({{tr("Key")},
                  {tr("State"), 116},
                  {tr("Size"), 96, Qt::AlignRight},
                  {tr("TTL"), 140, Qt::AlignRight},
                  {tr("Lock"), 116}},
                 tr("Watched keys")) {
    addCopyAction(tr("Copy name"), 0);
}

void WatchTable::display(const ops::Session& session, const MonitorFeed& monitor, const QString& filter) {
    Rows rows;
    for (const auto& [name, found, lock, lockProblem] : monitor.in(session).watched) {
        std::vector<Cell> cells{{session.masks().displayText(name), Tone::Plain, Cell::Form::Name},
                                {},
                                {},
                                {},
                                lock ? lockCell(*lock) : Cell()};
        if (lockProblem) {
            cells[4] = {.text = tr("unknown"), .tone = Tone::Muted, .toolTip = ops::displayText(*lockProblem)};
        }
        if (const auto row = found.value_or(std::nullopt)) {
            cells[1] = {tr("Cached"), Tone::Good, Cell::Form::Pill};
            cells[2] = sizeCell(row->size);
            cells[3] = ttlCell(session, name, *row);
        } else {
            cells[1] =
                found ? Cell{tr("Missing"), Tone::Bad, Cell::Form::Pill}
                      : Cell{tr("Unknown"), Tone::Muted, Cell::Form::Pill, {}, ops::displayText(found.error())};
        }
        if (cells.front().text.contains(filter, Qt::CaseInsensitive)) {
            rows.push_back({name, std::move(cells)});
        }
    }
    if (const auto& problem = monitor.snapshot().watchListProblem) {
        emptyState().explain(tr("The watch list cannot be read"), ops::displayText(*problem));
    } else {
        emptyState().explain(
            monitor.in(session).watched.empty() ? tr("No key is watched") : tr("No watched key matches"),
            tr("Type a key's full name above and press Enter. It is then checked every second with its lock, even where listing is forbidden, and the Overview says when it is missing."));
    }
    setRows(std::move(rows));
}

} // namespace herdlock::ui
