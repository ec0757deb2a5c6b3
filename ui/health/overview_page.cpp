#include "ui/health/overview_page.h"

#include "diagnosis/health/repair.h"
#include "ui/actions/regenerate_dialog.h"
#include "ui/actions/release_dialog.h"
#include "ui/actions/release_many_dialog.h"
#include "ui/locks/declare_dialog.h"

namespace herdlock::ui {

OverviewPage::OverviewPage(std::shared_ptr<ops::Session> session, MonitorFeed& monitor,
                           ActivityList& activities, QThreadPool& pool, QWidget* parent)
    : Page("overview", parent),
      m_session(std::move(session)),
      m_monitor(monitor),
      m_history(*monitor.snapshot().history),
      m_activities(activities),
      m_pool(pool),
      m_findings(new FindingList(std::bind_front(&OverviewPage::remediesFor, this))),
      m_nodes(new NodeTable) {
    m_splitter->setHandleWidth(14);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(m_findings);
    QScrollArea* charts = scrolling(newCharts());
    charts->setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    m_splitter->addWidget(charts);
    m_splitter->setStretchFactor(1, 1);
    m_splitter->setSizes({350, 764});
    auto* frame = new QVBoxLayout(this);
    frame->setContentsMargins(20, 16, 20, 14);
    frame->addWidget(m_splitter);

    connect(&m_monitor, &MonitorFeed::updated, this, &OverviewPage::showHealth);
    connect(m_ranges, &Segments::changed, this, &OverviewPage::showHealth);
    connect(m_forecast, &ForecastCard::listRequested, this, &OverviewPage::listRequested);
}

QLayout* OverviewPage::newCharts() {
    using enum ops::FigureId;
    constexpr int columns = 3;
    for (const ops::FigureId id : {HitRate, Commands, Memory, Evictions, Expiries, RoundTrip}) {
        m_cards.push_back(new FigureCard(id, m_history));
    }
    m_cards.push_back(new LocksCard(m_history));
    auto* grid = new QGridLayout;
    grid->setSpacing(10);
    for (int place = 0; HistoryCard * card : m_cards) {
        grid->addWidget(card, place / columns, place % columns);
        grid->setColumnStretch(place++ % columns, 1);
        // One moment is read off all the charts at once.
        for (HistoryCard* other : m_cards) {
            connect(card, &ChartCard::pointed, other, &ChartCard::setPosition);
        }
    }
    grid->addWidget(m_forecast, 2, 1, 1, 2);
    for (const auto& [row, share] : {std::pair(0, 5), {1, 5}, {2, 6}}) {
        grid->setRowStretch(row, share);
    }

    auto* heading = new QHBoxLayout;
    heading->addWidget(new Label(tr("Without this window's own look-ups"), "small"), 1);
    heading->addWidget(m_ranges);
    auto* column = new QVBoxLayout;
    column->setContentsMargins({});
    column->setSpacing(10);
    column->addLayout(heading);
    column->addLayout(grid, 1);
    column->addWidget(m_nodes);
    return column;
}

void OverviewPage::restoreLayout(const QVariantList& saved) {
    m_splitter->restoreState(saved.value(0).toByteArray());
    m_ranges->choose(saved.value(1).toInt());
}

void OverviewPage::showHealth() {
    if (!isVisible()) {
        return;
    }
    const Clock& clock = *m_session->clock();
    m_history = *m_monitor.snapshot().history;
    m_findings->display(m_monitor.snapshot().findings, m_monitor.snapshot().hasSeenAll(),
                        m_monitor.locks()->snapshot().coverage.omissions(m_session->profile().url));
    for (HistoryCard* card : m_cards) {
        card->display(static_cast<std::size_t>(m_ranges->chosen()), clock.wallNow());
    }
    m_forecast->display(m_monitor.snapshot().forecast, clock.now());
    m_nodes->display(m_history.nodes());
    emit statusChanged();
}

std::vector<Remedy> OverviewPage::remediesFor(const ops::Finding& finding) {
    using enum ops::Finding::Kind;
    const bool writable = !m_session->profile().readOnly;
    switch (finding.kind) {
    case StaleLock:
    case BlockingLock:
    case LockWithoutExpiry:
        return remediesForLocks(finding);
    case WatchedKeyMissing:
        return remediesForWatched(finding);
    case ExpiryCliff: {
        const ops::KeySelection keys = finding.selection.value_or(ops::KeySelection());
        const Remedy list{tr("List"), "listKeys", [this, keys] { emit listRequested(keys); }};
        const Remedy warm{tr("Warm with jitter…"), "warmCliff",
                          [this, keys] { emit warmRequested(KeySupply::of(m_session, keys)); }};
        return writable ? std::vector{warm, list} : std::vector{list};
    }
    case ColdRestart:
    case HitRateCollapse:
        return writable ? std::vector<Remedy>{{tr("Warm keys…"), "warmKeys",
                                               [this] { emit warmRequested(std::nullopt); }}}
                        : std::vector<Remedy>();
    case Evictions:
        return {{tr("Show families"), "showFamilies", [this] { emit familiesRequested(); }}};
    case Misplacement:
        return {{tr("Correct…"), "correct", [this, url = finding.url] { emit correctionRequested(url); }}};
    case NodeDown:
    case NoWrites:
    case SpareDown:
    case ShortLease:
    case Unseen:
        break;
    }
    return {};
}

std::vector<Remedy> OverviewPage::remediesForLocks(const ops::Finding& finding) {
    const bool isOne = finding.names.size() == 1;
    const Remedy show{tr("Show"), "showLock",
                      [this, name = isOne ? std::optional(finding.names.front()) : std::nullopt] {
                          emit lockRequested(name);
                      }};
    const ops::Repair repair = repairFor(finding);
    const auto& first = std::get<ops::LockReport>(finding.facts);
    if (repair != ops::Repair::Declare && m_session->profile().readOnly) {
        return {show};
    }
    switch (repair) {
    case ops::Repair::Declare:
        return {{tr("Declare…"), "declare",
                 [this, name = first.name] {
                     (new DeclareDialog(m_session, m_monitor, m_activities, m_pool, name, this))->open();
                 }},
                show};
    case ops::Repair::ReleaseAll:
        return {{tr("Release all %L1…").arg(finding.names.size()), "releaseStale",
                 [this, locks = m_monitor.locks(), names = finding.names] { releaseAll(*locks, names); }},
                show};
    case ops::Repair::ReleaseAndRegenerate:
        return {{tr("Repair…"), "repair",
                 [this, first] {
                     m_activities.confirm(new RegenerateDialog(
                         m_session, m_pool, first.identity().guards.value_or(""), first, this));
                 }},
                show};
    case ops::Repair::Release:
        return {{tr("Release…"), "release",
                 [this, first] { m_activities.confirm(new ReleaseDialog(m_session, first, this)); }},
                show};
    case ops::Repair::None:
        break;
    }
    return {show};
}

void OverviewPage::releaseAll(const ops::LockIndex& locks, const std::vector<std::string>& names) {
    std::vector<ops::LockReport> releasable;
    for (const std::string& name : names) {
        if (const ops::LockReport* lock = locks.named(name); lock != nullptr && lock->hasSafeRelease()) {
            releasable.push_back(*lock);
        }
    }
    m_activities.confirm(new ReleaseManyDialog(m_session, std::move(releasable), this));
}

std::vector<Remedy> OverviewPage::remediesForWatched(const ops::Finding& finding) {
    const std::string key = finding.names.front();
    const Remedy show{tr("Show"), "showKey", [this, key] { emit keyRequested(key); }};
    if (m_session->profile().readOnly) {
        return {show};
    }
    if (finding.names.size() > 1) {
        const ops::KeyList missing{finding.names, tr("the watched keys that are missing")};
        return {
            {tr("Warm them…"), "warmKeys", [this, missing] { emit warmRequested(KeySupply::of(missing)); }}};
    }
    return {{tr("Regenerate…"), "regenerate",
             [this, key] {
                 m_activities.confirm(new RegenerateDialog(m_session, m_pool, key, std::nullopt, this));
             }},
            show};
}

QString OverviewPage::status() const {
    const auto& sweep = m_monitor.snapshot().sweep;
    if (!sweep || !sweep->summary) {
        return sweep ? tr("The last sweep failed") : tr("Sweeping the keys…");
    }
    const Clock& clock = *m_session->clock();
    QStringList parts{describeSweep(*sweep->summary, clock.since(sweep->finished))};
    if (const auto forecast = m_monitor.snapshot().forecast.value_or(nullptr)) {
        parts += (forecast->isEstimate() ? tr("forecast from a sample, %1 ago") : tr("forecast from %1 ago"))
                     .arg(ops::displayText(
                         std::chrono::floor<std::chrono::seconds>(clock.since(forecast->taken()))));
    }
    return parts.join(" · ");
}

} // namespace herdlock::ui
