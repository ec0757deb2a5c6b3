#include "ui/health/node_table.h"

#include "diagnosis/health/figures.h"

namespace herdlock::ui {

NodeTable::NodeTable()
    : CellsTable({{tr("State"), 92},
                  {tr("Node")},
                  {tr("Up for"), 92, Qt::AlignRight},
                  {tr("Keys"), 88, Qt::AlignRight},
                  {tr("Memory"), 152, Qt::AlignRight},
                  {tr("Hit rate"), 68, Qt::AlignRight},
                  {tr("Trip"), 68, Qt::AlignRight}},
                 tr("Nodes")) {
    setCompact(1);
    setMinimumWidth(660);
    addCopyAction(tr("Copy name"), 1);
}

void NodeTable::display(const std::vector<ops::NodeHealth>& nodes) {
    Rows rows;
    std::ptrdiff_t missing = 0; // They go first.
    for (const ops::NodeHealth& node : nodes) {
        const auto& stats = node.stats;
        if (!stats) {
            rows.insert(rows.begin() + missing++, {node.name.toStdString(),
                                                   {{ops::stateText(stats.error()),
                                                     Tone::Bad,
                                                     Cell::Form::Pill,
                                                     {},
                                                     ops::displayText(stats.error())},
                                                    {node.name}}});
            continue;
        }
        const ops::HealthSample sample = sampleOf(node);
        const auto cellOf = [&](ops::FigureId id) { return Cell{figure(id).text(figure(id).of(sample))}; };
        const auto uptime = stats->uptime;
        const auto keys = stats->keys;
        QString about = node.name + "\n" + QString::fromStdString(stats->product);
        if (const auto clients = stats->clients) {
            about += "\n" + tr("Connections: %L1").arg(*clients);
        }
        rows.push_back({node.name.toStdString(),
                        {{tr("Up"), Tone::Good, Cell::Form::Pill},
                         {.text = node.name, .toolTip = about},
                         {uptime ? ops::displayText(*uptime) : "–"},
                         {keys ? QLocale().toString(qulonglong{*keys}) : "–"},
                         {memoryText(sample)},
                         cellOf(ops::FigureId::HitRate),
                         cellOf(ops::FigureId::RoundTrip)}});
    }
    setCompact(std::clamp(static_cast<int>(rows.size()), 1, 5));
    setRows(std::move(rows));
}

} // namespace herdlock::ui
