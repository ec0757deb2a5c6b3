#include "ui/fleet/fleet_model.h"

#include "catalog/profiles/login.h"
#include "diagnosis/health/figures.h"
#include "diagnosis/health/finding_text.h"
#include "monitor/reports/fleet_report.h"
#include "ui/health/severity_look.h"

namespace herdlock::ui {
namespace {

using Row = FleetModel::Row;

bool needsPassword(const Row& row) {
    return row.problem && ops::Login::refusedIn(*row.problem);
}

Pill statusOf(const Row& row) {
    if (!row.profile) {
        return {FleetModel::tr("Broken file"), Tone::Accent};
    }
    if (needsPassword(row)) {
        return {FleetModel::tr("Password"), Tone::Accent};
    }
    if (const auto severity = row.severity()) {
        return pillOf(*severity);
    }
    if (row.isWell()) {
        return {FleetModel::tr("Healthy"), Tone::Good};
    }
    return {row.snapshot || row.profile->isMonitored ? FleetModel::tr("Looking…") : FleetModel::tr("Not seen"),
            Tone::Muted};
}

Cell nameCell(const Row& row) {
    if (!row.profile) {
        return {row.name};
    }
    QStringList notes{row.profile->url.kind == ServerKind::Redis ? "Redis" : "memcached"};
    if (row.snapshot && !row.profile->isMonitored) {
        notes = {FleetModel::tr("open now")};
    }
    if (!row.profile->group.isEmpty()) {
        notes.prepend(row.profile->group);
    }
    return {.text = row.name, .toolTip = row.name + "\n" + row.profile->address(), .note = notes.join(" · ")};
}

Cell findingCell(const Row& row) {
    const auto say = [](const QString& text, Tone tone) { return Cell{text, tone, Cell::Form::TwoLines}; };
    if (!row.profile) {
        return say(ops::displayText(row.profile.error()), Tone::Plain);
    }
    if (row.problem) {
        const QString problem = ops::displayText(*row.problem);
        return say(needsPassword(row) ? FleetModel::tr("Click to enter its password. %1").arg(problem)
                                      : problem,
                   Tone::Plain);
    }
    if (!row.snapshot) {
        return say(
            row.profile->isMonitored
                ? QString()
                : FleetModel::tr("Herdlock does not contact it until you open it, or switch on Monitor."),
            Tone::Muted);
    }
    if (!row.severity()) {
        return say(row.isWell() ? FleetModel::tr("No problem was found.")
                                : FleetModel::tr("The first sweep of the keys is under way."),
                   Tone::Muted);
    }
    QStringList sentences;
    for (const ops::Finding& finding : row.snapshot->findings) {
        if (finding.severity != ops::Finding::Severity::Notice) {
            sentences += textOf(finding).sentence;
        }
    }
    return {.text = sentences.front(),
            .form = Cell::Form::TwoLines,
            .toolTip = sentences.join('\n'),
            .tag = sentences.size() > 1 ? FleetModel::tr("+%L1").arg(sentences.size() - 1) : QString()};
}

Cell locksCell(const ops::HealthSample& now) {
    if (!now.locks) {
        return {"–", Tone::Muted};
    }
    const QStringList parts = ops::locksText(*now.locks);
    const bool hasStale = now.locks->at(static_cast<std::size_t>(ops::Verdict::Stale)) > 0;
    const Tone usual = *now.locks == ops::VerdictCounts() ? Tone::Muted : Tone::Plain;
    return {.text = parts.front(),
            .tone = hasStale ? Tone::Bad : usual,
            .toolTip = parts.join(", "),
            .note = parts.mid(1).join(", ")};
}

/// The last hour, or as much of it as has been seen, with `top` at the top.
QList<QPointF> curveOf(const ops::HealthHistory& history, const ops::Figure& figure,
                       std::optional<double> top) {
    const auto& fine = history.samples(0);
    const auto& coarse = history.samples(1);
    const auto& samples = coarse.size() > 20 ? coarse : fine;
    QList<QPointF> curve;
    double highest = 0;
    for (const ops::HealthSample& sample : samples) {
        const auto value = figure.of(sample);
        if (value || sample.broken) {
            const double span = std::max<double>(
                static_cast<double>((samples.back().start - samples.front().start).count()), 1);
            curve.emplace_back(static_cast<double>((sample.start - samples.front().start).count()) / span,
                               sample.broken ? qQNaN() : value.value_or(0));
            highest = std::fmax(highest, curve.back().y());
        }
    }
    for (QPointF& point : curve) {
        point.ry() /= std::max({top.value_or(highest * 1.25), highest, 1e-9});
    }
    return curve;
}

Cell figureCell(const ops::HealthHistory& history, ops::FigureId id) {
    const ops::HealthSample now = history.current();
    const auto value = now.broken ? std::nullopt : figure(id).of(now);
    const bool isMemory = id == ops::FigureId::Memory;
    const auto top = isMemory ? figure(ops::FigureId::MemoryLimit).of(now) : 1;
    Cell cell{.text = figure(id).text(value),
              .tone = value ? Tone::Plain : Tone::Muted,
              .curve = curveOf(history, figure(id), top)};
    if (isMemory && value && top) {
        cell.text = FleetModel::tr("%1 · %2%").arg(cell.text).arg(qRound(*value * 100 / *top));
        cell.toolTip = memoryText(now);
    }
    return cell;
}

} // namespace

std::optional<ops::Finding::Severity> Row::severity() const {
    if (!profile || problem) {
        return ops::Finding::Severity::Unknown;
    }
    return snapshot ? snapshot->severity() : std::nullopt;
}

FleetModel::FleetModel(QObject* parent)
    : LiveModel({{tr("Status"), 116},
                 {tr("Cache"), 170},
                 {tr("Worst finding")},
                 {tr("Locks"), 124},
                 {tr("Hit rate"), 96},
                 {tr("Memory"), 132},
                 {tr("Monitor"), 82}},
                parent) {}

std::vector<Row> FleetModel::rowsOf(const Fleet& fleet) {
    std::vector<Row> rows;
    for (const auto& [name, member] : fleet.members()) {
        rows.push_back(
            {name, member.profile, member.problem, member.feed ? member.feed->sharedSnapshot() : nullptr});
    }
    return rows;
}

void FleetModel::setRows(std::vector<Row> rows, bool holdsStill) {
    std::ranges::stable_sort(rows, {}, [](const Row& row) {
        return std::tuple(ops::urgencyOf(row.severity()), !row.snapshot,
                          row.profile ? row.profile->group : QString());
    });
    if (holdsStill) {
        std::ranges::stable_sort(
            rows, {}, [this](const Row& row) { return rowOf(row.name.toStdString()).value_or(rowCount()); });
    }
    replaceRows(rows.size(), [&] { m_rows = std::move(rows); });
}

Cell FleetModel::cellAt(int row, int column) const {
    const Row& cache = at(row);
    switch (column) {
    case StatusField:
        return {statusOf(cache).text, statusOf(cache).tone, Cell::Form::Pill};
    case NameField:
        return nameCell(cache);
    case FindingField:
        return findingCell(cache);
    case LocksField:
        return cache.snapshot ? locksCell(cache.snapshot->history->current()) : Cell();
    case HitRateField:
    case MemoryField:
        return cache.snapshot
                   ? figureCell(*cache.snapshot->history,
                                column == HitRateField ? ops::FigureId::HitRate : ops::FigureId::Memory)
                   : Cell();
    default:
        break;
    }
    if (!cache.profile) {
        return {};
    }
    const bool isOn = cache.profile->isMonitored;
    return {isOn ? tr("On") : tr("Off"),
            isOn ? Tone::Plain : Tone::Muted,
            Cell::Form::Switch,
            {},
            tr("Whether Herdlock monitors it in the background while this window is open (M)")};
}

} // namespace herdlock::ui
