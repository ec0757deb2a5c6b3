#include "ui/locks/locks_page.h"

#include "ui/actions/regenerate_dialog.h"
#include "ui/actions/release_dialog.h"
#include "ui/actions/release_many_dialog.h"
#include "ui/locks/declare_dialog.h"

#include <QHeaderView>

namespace herdlock::ui {

LocksPage::LocksPage(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, ActivityList& activities,
                     QThreadPool& pool, QWidget* parent)
    : ListPage("locks", tr("Filter locks (Ctrl+F)"), parent),
      m_session(std::move(session)),
      m_monitor(monitor),
      m_shown(monitor.sharedSnapshot()),
      m_model(new LockModel(m_session->clock(), this)),
      m_table(new LiveTable(m_model, tr("Locks"))) {
    createActions(activities, pool);
    m_detail = new LockDetail(m_repair, m_release, m_declare);
    m_problemsOnly->setCheckable(true);
    m_table->enableSorting(LockModel::VerdictField);
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    assemble({m_table, m_detail, m_figures, newTools(), newFootnote()});
    showTable(m_finished);
    showTable(m_table);

    connect(&m_monitor, &MonitorFeed::locksRead, this, &LocksPage::takeUpdate);
    connect(&m_monitor, &MonitorFeed::serverRead, this, &LocksPage::showSelection);
    connect(m_views, &Segments::changed, this, &LocksPage::switchTable);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &LocksPage::showSelection);
    connect(m_table, &LiveTable::pickingEnded, this, &LocksPage::takeUpdate);
    connect(m_table->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &LocksPage::arrange);
    connect(m_problemsOnly, &QPushButton::toggled, this, &LocksPage::arrange);
    connect(&filter(), &QLineEdit::textChanged, this, &LocksPage::arrange);
    connect(&filter(), &QLineEdit::returnPressed, this,
            [this] { m_monitor.follow(m_session->database(), ops::parseKey(filter().text())); });
    connect(m_table, &LiveTable::rowPicked, this, [this](int row) {
        // So that it stays listed while it is looked at, and can be released.
        if (const auto& [lock, isFamily, gone] = m_model->at(row);
            !isFamily && (lock->family || !lock->evidence.unchanged)) {
            m_monitor.follow(lock->database, lock->name);
        }
    });
    connect(m_detail, &LockDetail::recipeRequested, this, [this](const QString& name) {
        emit databaseRequested(selected()->lock->database);
        emit recipeRequested(name);
    });
    connect(m_detail, &LockDetail::sampleRequested, this,
            [this] { reveal(selected()->lock->database, selected()->lock->name); });
    connect(m_detail, &LockDetail::guardedKeyRequested, this, [this] {
        const auto lock = selected()->lock;
        emit databaseRequested(lock->database);
        emit keyRequested(lock->identity().guards.value_or(""));
    });
    arrange();
}

QWidget* LocksPage::newTools() {
    auto* tools = new QWidget;
    auto* row = new QHBoxLayout(tools);
    row->setContentsMargins({});
    row->addWidget(m_views);
    row->addWidget(m_problemsOnly);
    return tools;
}

QWidget* LocksPage::newFootnote() {
    auto* footnote = new QWidget;
    auto* row = new QHBoxLayout(footnote);
    row->setContentsMargins({});
    row->setSpacing(14);
    row->addWidget(m_coverage, 1);
    auto* deep = new QCheckBox(tr("Dee&p sweep"));
    deep->setObjectName("deep");
    deep->setToolTip(tr(
        "Also find locks by the shape of their values, whatever their names. This reads samples of the short values, and on Redis a sweep costs about three times as much."));
    connect(deep, &QCheckBox::toggled, this, [this](bool on) {
        m_monitor.setDepth(on ? ops::LockTracker::Depth::AlsoByValue : ops::LockTracker::Depth::ByName);
    });
    row->addWidget(deep);
    row->addWidget(buttonFor(m_releaseStale));
    return footnote;
}

void LocksPage::createActions(ActivityList& activities, QThreadPool& pool) {
    m_repair = m_table->addAction(
        tr("Release and regenerate…"), QKeySequence("Ctrl+R"), this, [this, &activities, &pool] {
            const ops::LockReport& lock = *selected()->lock;
            activities.confirm(
                new RegenerateDialog(sessionOf(lock), pool, lock.identity().guards.value_or(""), lock, this));
        });
    m_repair->setObjectName("repair");
    m_release = m_table->addAction(tr("Release only…"), QKeySequence("Ctrl+D"), this, [this, &activities] {
        activities.confirm(new ReleaseDialog(sessionOf(*selected()->lock), *selected()->lock, this));
    });
    m_release->setObjectName("release");
    m_declare = m_table->addAction(tr("Declare…"), QKeySequence("Ctrl+L"), this, [this, &activities, &pool] {
        (new DeclareDialog(sessionOf(*selected()->lock), m_monitor, activities, pool, selected()->lock->name,
                           this))
            ->open();
    });
    m_declare->setObjectName("declare");
    m_declare->setToolTip(tr("Say whether keys like this are locks, and how long they may be held"));
    m_releaseStale = m_table->addAction({}, QKeySequence("Ctrl+Shift+D"), this, [this, &activities] {
        std::vector<ops::LockReport> locks;
        std::ranges::transform(staleLocks(), std::back_inserter(locks), [](const auto* lock) { return *lock; });
        if (!locks.empty()) {
            activities.confirm(new ReleaseManyDialog(sessionOf(locks.front()), locks, this));
        }
    });
    m_releaseStale->setObjectName("releaseStale");
    m_table->addCopyAction(tr("Copy name"), LockModel::NameField);
}

void LocksPage::reveal(std::uint32_t database, const std::optional<std::string>& lock) {
    m_views->choose(0);
    const ops::LockReport* report = lock ? m_shown->in(database).locks->named(*lock) : nullptr;
    filter().setText(report != nullptr && report->family ? report->family->title : QString());
    m_problemsOnly->setChecked(!lock);
    if (const auto row = lock ? m_model->rowOf(LockModel::rowName(database, *lock)) : std::nullopt) {
        m_table->setCurrentIndex(m_model->index(*row, 0));
    }
}

void LocksPage::switchTable() {
    showTable(showsFinished() ? m_finished : m_table);
    showLocks();
}

// Those of one database, since each has its own confirmation.
std::vector<const ops::LockReport*> LocksPage::staleLocks() const {
    std::vector<const ops::LockReport*> stale;
    for (auto [row, end] : m_table->selectedCount() > 1 ? m_table->selectedSpans()
                                                        : std::vector{std::pair(0, m_model->rowCount())}) {
        for (; row < end; ++row) {
            if (const auto& [lock, isFamily, gone] = m_model->at(row);
                !gone && lock->verdict() == ops::Verdict::Stale && lock->hasSafeRelease() &&
                (stale.empty() || stale.front()->database == lock->database)) {
                stale.push_back(lock.get());
            }
        }
    }
    return stale;
}

LockModel::View LocksPage::view() {
    const QHeaderView* header = m_table->horizontalHeader();
    const LockModel::Row* row = selected();
    return {.filter = filter().text(),
            .problemsOnly = m_problemsOnly->isChecked(),
            .sortedBy = static_cast<LockModel::Field>(header->sortIndicatorSection()),
            .descending = header->sortIndicatorOrder() == Qt::DescendingOrder,
            .selected = row == nullptr ? std::nullopt : std::optional(row->name())};
}

const LockModel::Row* LocksPage::selected() const {
    const auto row = m_table->selectedRow();
    return row ? &m_model->at(*row) : nullptr;
}

void LocksPage::takeUpdate() {
    if (isPaused()) {
        return;
    }
    m_shown = m_monitor.sharedSnapshot();
    if (m_table->isPicking() || m_table->selectedCount() > 1) {
        m_model->updateInPlace(m_shown, view());
    } else {
        m_model->arrange(m_shown, view());
    }
    showLocks();
}

void LocksPage::arrange() {
    m_model->arrange(m_shown, view());
    showLocks();
}

void LocksPage::showLocks() {
    // With a problem at the top, the repair is two clicks away.
    if (preselects() && isVisible() && m_table->selectedCount() == 0 && m_model->rowCount() > 0 &&
        m_model->at(0).lock->isProblem()) {
        m_table->setCurrentIndex(m_model->index(0, 0));
    }
    if (showsFinished() && !m_finished->isPicking()) {
        m_finished->display(*m_shown, filter().text(), m_problemsOnly->isChecked());
    }
    showCoverage();
    showFigures();
    showEmptiness();
    showSelection();
    emit statusChanged();
}

void LocksPage::showFigures() {
    const auto locks = m_shown->locks();
    const auto sweep = m_monitor.snapshot().sweep();
    // Unknown is not zero.
    const bool known = !locks.empty() || (sweep && sweep->summary);
    const auto figure = [&](const QString& title, qint64 count, bool alarming) {
        return Fact{title, known ? QLocale().toString(count) : "–", alarming ? Tone::Bad : Tone::Plain};
    };
    const auto blocks = [](const ops::LockReport* lock) { return lock->judgement.blocking; };
    const auto stale = std::ranges::count(locks, ops::Verdict::Stale, &ops::LockReport::verdict);
    qint64 held = 0;
    qint64 possible = 0;
    const ops::LockReport* oldest = nullptr;
    for (const ops::LockReport* each : locks) {
        const ops::LockReport& lock = *each;
        if (!lock.isOnlyPossible()) {
            ++held;
            oldest = oldest != nullptr && oldest->evidence.age() >= lock.evidence.age() ? oldest : &lock;
        } else if (!lock.family) {
            ++possible;
        } else if (m_shown->in(lock.database).locks->firstOf(*lock.family) == &lock) {
            possible += static_cast<qint64>(lock.family->locks);
        }
    }
    m_figures->setFigures(
        {figure(tr("Locks held"), held, false),
         figure(tr("Stale"), stale, stale > 0),
         figure(
             tr("Value missing"), std::ranges::count_if(locks, blocks),
             std::ranges::any_of(locks, [&](const auto* lock) { return blocks(lock) && lock->isProblem(); })),
         {tr("Longest held"), oldest == nullptr ? "–" : oldest->ageText()},
         figure(tr("Possible locks"), possible, false)});
}

void LocksPage::showEmptiness() {
    const auto sweep = m_monitor.snapshot().sweep();
    std::vector<Error> gaps = m_monitor.snapshot().unreadable();
    EmptyState& empty = m_table->emptyState();
    if (!sweep) {
        empty.explain(tr("Looking for locks…"), tr("Nothing found yet."));
    } else if (!m_shown->locks().empty()) {
        empty.explain(filter().text().isEmpty() ? tr("No problems") : tr("No lock matches"),
                      tr("The filter hides every lock that is held."));
    } else if (sweep->summary && !sweep->summary->gaps.empty()) {
        empty.explain(tr("No locks on the nodes that answered"), tr("The other nodes may hold some."));
    } else if (sweep->summary) {
        empty.explain(
            gaps.empty() ? tr("No locks were found") : tr("Some keys could not be read"),
            tr("To list a lock that has a name of its own, pick it on the Keys page and choose Declare its family."));
    } else {
        explainFailure(empty, sweep->summary.error(),
                       tr("To follow one lock, type its full name above and press Enter."));
    }
    if (sweep && gaps.empty()) {
        gaps = gapsOf(sweep->summary, tr("It stops at %L1 locks.").arg(ops::mostLocks));
    }
    for (const QString& fault : m_session->lockNames().brokenFiles()) {
        gaps.push_back({ErrorCode::InvalidArgument, fault.toStdString()});
    }
    showGaps(gaps);
}

void LocksPage::showCoverage() {
    const auto& whyNoEvents = m_monitor.snapshot().hearing.whyNoLockEvents;
    QStringList sentences{whyNoEvents ? tr("A lock that comes and goes between two sweeps may be missed.")
                                      : tr("The server reports each lock as it is taken.")};
    m_coverage->setToolTip(whyNoEvents ? plainToolTip(*whyNoEvents) : QString());
    if (const auto sweep = m_monitor.snapshot().sweep(); sweep && sweep->summary) {
        sentences += ops::notLookedAt(m_shown->omissions());
    }
    m_coverage->display(sentences.join(' '));
}

void LocksPage::showSelection() {
    const LockModel::Row* row = showsFinished() ? nullptr : selected();
    const bool writable = m_monitor.obstacleTo(ops::Operation::Release).isEmpty();
    const bool isOne = row == nullptr || (!row->isFamily && row->lock->hasSafeRelease());
    const bool actionable = row != nullptr && !row->gone && writable;
    const bool repairable = row == nullptr || row->lock->isRepairable();
    m_release->setEnabled(actionable);
    m_release->setText(repairable ? tr("Release only…") : tr("Release…"));
    m_release->setVisible(isOne);
    const QString obstacle =
        m_monitor.obstacleTo(repairable ? ops::Operation::Rebuild : ops::Operation::Release);
    m_detail->setObstacle(isOne ? obstacle : QString());
    m_repair->setEnabled(actionable && obstacle.isEmpty());
    m_repair->setVisible(isOne && repairable);
    // Its token says all that a declaration could.
    m_declare->setVisible(row != nullptr &&
                          !(row->lock->identity().token && row->lock->identity().token->renews));

    const int picked = m_table->selectedCount();
    const std::size_t stale = staleLocks().size();
    m_releaseStale->setText(tr("Release %L1 stale…").arg(stale));
    m_releaseStale->setVisible(writable && !showsFinished() && stale >= (picked > 1 ? 1U : 2U));
    if (showsFinished()) {
        m_detail->explain(
            tr("Finished locks"),
            tr("The last %L1 are kept. A time is exact if the server reported both the start and the end of the lock.")
                .arg(ops::FinishedLocks::capacity));
    } else if (picked > 1) {
        m_detail->explain(
            tr("%L1 locks selected").arg(picked),
            tr("You can release the stale ones together. A lock that somebody has taken again is left alone."));
    } else {
        m_detail->explain(tr("No lock selected"),
                          tr("Select one to see who holds it, and whether it is stuck."));
    }
    m_detail->display(row);
}

QString LocksPage::status() const {
    const auto sweep = m_monitor.snapshot().sweep();
    if (isPaused()) {
        return tr("Paused: these locks may have changed");
    }
    if (!sweep) {
        return tr("Sweeping for locks…");
    }
    QStringList parts{sweep->summary
                          ? describeSweep(*sweep->summary, m_session->clock()->since(sweep->finished))
                          : tr("The last sweep failed")};
    if (m_monitor.snapshot().unreadable().empty()) {
        parts += tr("known locks checked every %1").arg(ops::displayText(m_monitor.snapshot().pollInterval));
    }
    return parts.join(" · ");
}

} // namespace herdlock::ui
