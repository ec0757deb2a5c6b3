#include "ui/health/overview_page.h"

#include "diagnosis/health/repair.h"
#include "ui/actions/regenerate_dialog.h"
#include "ui/actions/release_dialog.h"
#include "ui/actions/release_many_dialog.h"
#include "ui/locks/declare_dialog.h"

namespace herdlock::ui {

OverviewPage::OverviewPage(std::shared_ptr<ops::Session> session, MonitorFeed& monitor,
                           ActivityList& activities, KeptWarm isKeptWarm, QThreadPool& pool, QWidget* parent)
    : Page("overview", parent),
      m_session(std::move(session)),
      m_monitor(monitor),
      m_activities(activities),
      m_isKeptWarm(std::move(isKeptWarm)),
      m_pool(pool),
      m_findings(new FindingList(std::bind_front(&OverviewPage::remediesFor, this))),
      m_nodes(new NodeTable),
      m_feed(m_session, pool, *this,
             [this] { return ops::HistoryQuery{chartedSpan(), ops::HistoryQuery::Parts::Figures}; }) {
    m_caption->setText(tr("Without Herdlock's own look-ups"));
    m_splitter->setHandleWidth(14);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(m_findings);
    m_splitter->addWidget(newRightSide());
    m_splitter->setStretchFactor(1, 1);
    m_splitter->setSizes({350, 764});
    auto* frame = new QVBoxLayout(this);
    frame->setContentsMargins(20, 16, 20, 14);
    frame->addWidget(m_splitter);

    connect(&m_monitor, &MonitorFeed::updated, this, &OverviewPage::showHealth);
    connect(m_ranges, &Segments::changed, this, &OverviewPage::readStoredFigures);
    // If they cannot be read they cannot be saved either, and a finding says why.
    connect(&m_feed, &HistoryFeed::read, this, [this](const auto& timeline) {
        if (timeline) {
            m_stored = (*timeline)->history.series;
            showHealth();
        }
    });
    connect(m_views, &Segments::changed, this, &OverviewPage::showHealth);
    connect(m_forecast, &ForecastCard::listRequested, this, [this](const ops::KeySelection& keys) {
        emit databaseRequested(largestDatabase());
        emit listRequested(keys);
    });
}

QWidget* OverviewPage::newRightSide() {
    auto* figures = new QVBoxLayout;
    figures->setContentsMargins({});
    figures->addWidget(m_server);
    for (QLayout* view : std::initializer_list<QLayout*>{newCharts(), figures}) {
        QScrollArea* scroller = scrolling(view);
        scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
        m_right->addWidget(scroller);
    }
    auto* heading = new QHBoxLayout;
    heading->setSpacing(14);
    heading->addWidget(m_views);
    heading->addWidget(m_caption, 1);
    heading->addStretch();
    heading->addWidget(m_ranges);
    auto* side = new QWidget;
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins({});
    column->setSpacing(10);
    column->addLayout(heading);
    column->addWidget(m_right, 1);
    return side;
}

QLayout* OverviewPage::newCharts() {
    using enum ops::FigureId;
    constexpr int columns = 3;
    for (const ops::FigureId id : {HitRate, Commands, Memory, Evictions, Expiries, RoundTrip}) {
        m_cards.push_back(new HistoryCard(Measure(id), m_series));
    }
    m_cards.push_back(new HistoryCard(Measure::locks(), m_series));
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

    auto* column = new QVBoxLayout;
    column->setContentsMargins({});
    column->setSpacing(10);
    column->addLayout(grid, 1);
    column->addWidget(m_nodes);
    return column;
}

void OverviewPage::restoreLayout(const QVariantList& saved) {
    m_splitter->restoreState(saved.value(0).toByteArray());
    m_ranges->choose(saved.value(1).toInt());
}

ops::TimeSpan OverviewPage::chartedSpan() const {
    constexpr auto ranges = std::to_array<Millis>({5min, 1h, 6h, 24h, 7 * 24h, 30 * 24h});
    const WallTime now = m_session->clock()->wallNow();
    return {now - ranges.at(static_cast<std::size_t>(m_ranges->chosen())), now};
}

void OverviewPage::readStoredFigures() {
    if (const ops::TimeSpan span = chartedSpan(); span.length() != m_stored.span.length()) {
        m_stored = ops::Series::over(span);
        m_stored.gaps = {{span}};
    }
    m_feed.reload();
    showHealth();
}

void OverviewPage::showHealth() {
    if (!isVisible()) {
        return;
    }
    const Clock& clock = *m_session->clock();
    const ops::CacheSnapshot& snapshot = m_monitor.snapshot();
    const bool showsCharts = m_views->chosen() == 0;
    const ops::HealthHistory& live = *snapshot.history;
    m_findings->display(snapshot.findings, snapshot.hasSeenAll(), snapshot.omissions());
    m_findings->setObstacle(snapshot.severity() ? m_monitor.obstacleTo(ops::Operation::Rebuild) : QString());
    m_right->setCurrentIndex(m_views->chosen());
    m_caption->setVisible(showsCharts);
    m_ranges->setVisible(showsCharts);
    if (showsCharts) {
        m_series = m_stored;
        m_series.moveTo(chartedSpan());
        m_series.completeFrom(live);
        for (HistoryCard* card : m_cards) {
            card->display(live.current());
        }
        const std::uint32_t database = largestDatabase();
        m_forecast->setTitle(snapshot.databases.size() > 1 ? tr("Expiry forecast, database %1").arg(database)
                                                           : tr("Expiry forecast"));
        m_forecast->display(snapshot.in(database).forecast, clock.now());
        m_nodes->display(live.nodes());
    } else {
        m_server->display(live.nodes(), snapshot.url.kind);
    }
    emit statusChanged();
}

std::uint32_t OverviewPage::largestDatabase() const {
    const auto& databases = m_monitor.snapshot().databases;
    const auto largest = std::ranges::max_element(databases, {}, [](const auto& each) {
        const auto& sweep = each.second.sweep;
        return sweep && sweep->summary ? sweep->summary->keysSwept : std::nullopt;
    });
    return largest == databases.end() ? m_session->database() : largest->first;
}

Remedy OverviewPage::leadingTo(const QString& title, const char* name, std::uint32_t database,
                               std::function<void()> request) {
    return {title, name, [this, database, request = std::move(request)] {
                emit databaseRequested(database);
                request();
            }};
}

std::vector<Remedy> OverviewPage::remediesFor(const ops::Finding& finding) {
    using enum ops::Finding::Kind;
    const bool writable = can(ops::Operation::Rebuild);
    const auto session = sessionOf(finding);
    const Remedy figures{tr("Figures"), "showFigures", [this, node = finding.subjects.value(0)] {
                             m_views->choose(1);
                             m_server->choose(node);
                         }};
    const Remedy families =
        leadingTo(tr("Show families"), "showFamilies", largestDatabase(), [this] { emit familiesRequested(); });
    switch (finding.kind) {
    case StaleLock:
    case BlockingLock:
    case LockWithoutExpiry:
        return remediesForLocks(finding);
    case WatchedKeyMissing:
        return remediesForWatched(finding);
    case Stampede:
        return remediesForStampede(finding);
    case ExpiryCliff: {
        const ops::KeySelection keys = finding.selection.value_or(ops::KeySelection());
        const Remedy list =
            leadingTo(tr("List"), "listKeys", session->database(), [this, keys] { emit listRequested(keys); });
        const Remedy warm =
            leadingTo(tr("Warm with jitter…"), "warmCliff", session->database(),
                      [this, session, keys] { emit warmRequested(KeySupply::of(session, keys)); });
        return writable ? std::vector{warm, list} : std::vector{list};
    }
    case KeysLost:
    case HitRateCollapse: {
        const auto* loss = std::get_if<ops::Finding::Loss>(&finding.facts);
        const std::uint32_t database =
            loss == nullptr || loss->databases.empty() ? largestDatabase() : loss->databases.front();
        return std::vector(writable ? 1 : 0, leadingTo(tr("Warm keys…"), "warmKeys", database,
                                                       [this] { emit warmRequested(std::nullopt); }));
    }
    case MemoryNearLimit:
    case Evictions:
        return {families, figures};
    case ClientsNearLimit:
    case NoWrites:
    case SlowCommands:
    case Replication:
        return std::vector(finding.code == ops::Finding::Code::NoConnectionLeft ? 0 : 1, figures);
    case Misplacement:
        return {{tr("Correct…"), "correct", [this, url = finding.url] { emit correctionRequested(url); }}};
    case NodeDown:
    case BusyScript:
    case SpareDown:
    case ShortLease:
    case NotRecorded:
    case Unseen:
        break;
    }
    return {};
}

std::vector<Remedy> OverviewPage::remediesForStampede(const ops::Finding& finding) {
    const std::uint32_t database = sessionOf(finding)->database();
    const std::string key = finding.names.front();
    const Remedy show{tr("Show"), "showActivity", [this, key] { emit activityRequested(key); }};
    if (m_isKeptWarm(database, key)) {
        return {leadingTo(tr("Being kept warm"), "showUpdater", database,
                          [this] { emit warmRequested(std::nullopt); }),
                show};
    }
    const Remedy keep =
        leadingTo(tr("Keep warm…"), "keepKeyWarm", database, [this, key] { emit keepWarmRequested(key); });
    return can(ops::Operation::Rebuild) ? std::vector{keep, show} : std::vector{show};
}

std::vector<Remedy> OverviewPage::remediesForLocks(const ops::Finding& finding) {
    const auto session = sessionOf(finding);
    const bool isOne = finding.names.size() == 1;
    const Remedy show{tr("Show"), "showLock",
                      [this, session, name = isOne ? std::optional(finding.names.front()) : std::nullopt] {
                          emit lockRequested(session->database(), name);
                      }};
    const ops::Repair repair = repairFor(finding, can(ops::Operation::Rebuild));
    const auto& first = std::get<ops::LockReport>(finding.facts);
    if (repair != ops::Repair::Declare && !can(ops::Operation::Release)) {
        return {show};
    }
    switch (repair) {
    case ops::Repair::Declare:
        return {{tr("Declare…"), "declare",
                 [this, session, name = first.name] {
                     (new DeclareDialog(session, m_monitor, m_activities, m_pool, name, this))->open();
                 }},
                show};
    case ops::Repair::ReleaseAll:
        return {{tr("Release all %L1…").arg(finding.names.size()), "releaseStale",
                 [this, session, locks = m_monitor.locksIn(*session), names = finding.names] {
                     releaseAll(session, *locks, names);
                 }},
                show};
    case ops::Repair::ReleaseAndRegenerate:
        return {{tr("Repair…"), "repair",
                 [this, session, first] {
                     m_activities.confirm(new RegenerateDialog(
                         session, m_pool, first.identity().guards.value_or(""), first, this));
                 }},
                show};
    case ops::Repair::Release:
        return {{tr("Release…"), "release",
                 [this, session, first] { m_activities.confirm(new ReleaseDialog(session, first, this)); }},
                show};
    case ops::Repair::None:
        break;
    }
    return {show};
}

void OverviewPage::releaseAll(const std::shared_ptr<ops::Session>& session, const ops::LockIndex& locks,
                              const std::vector<std::string>& names) {
    std::vector<ops::LockReport> releasable;
    for (const std::string& name : names) {
        if (const ops::LockReport* lock = locks.named(name); lock != nullptr && lock->hasSafeRelease()) {
            releasable.push_back(*lock);
        }
    }
    m_activities.confirm(new ReleaseManyDialog(session, std::move(releasable), this));
}

std::vector<Remedy> OverviewPage::remediesForWatched(const ops::Finding& finding) {
    const auto session = sessionOf(finding);
    const std::string key = finding.names.front();
    const Remedy show =
        leadingTo(tr("Show"), "showKey", session->database(), [this, key] { emit keyRequested(key); });
    if (!can(ops::Operation::Rebuild)) {
        return {show};
    }
    if (finding.names.size() > 1) {
        const ops::KeyList missing{finding.names, tr("the watched keys that are missing")};
        return {leadingTo(tr("Warm them…"), "warmKeys", session->database(),
                          [this, missing] { emit warmRequested(KeySupply::of(missing)); })};
    }
    return {{tr("Regenerate…"), "regenerate",
             [this, session, key] {
                 m_activities.confirm(new RegenerateDialog(session, m_pool, key, std::nullopt, this));
             }},
            show};
}

QString OverviewPage::status() const {
    const auto sweep = m_monitor.snapshot().sweep();
    if (!sweep || !sweep->summary) {
        return sweep ? tr("The last sweep failed") : tr("Sweeping the keys…");
    }
    const Clock& clock = *m_session->clock();
    QStringList parts{describeSweep(*sweep->summary, clock.since(sweep->finished))};
    if (const auto forecast = m_monitor.snapshot().in(largestDatabase()).forecast.value_or(nullptr)) {
        parts += (forecast->isEstimate() ? tr("forecast from a sample, %1 ago") : tr("forecast from %1 ago"))
                     .arg(ops::displayText(
                         std::chrono::floor<std::chrono::seconds>(clock.since(forecast->taken()))));
    }
    return parts.join(" · ");
}

} // namespace herdlock::ui
