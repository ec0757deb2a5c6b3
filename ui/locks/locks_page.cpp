#include "ui/locks/locks_page.h"

#include "ui/actions/regenerate_dialog.h"
#include "ui/actions/release_dialog.h"

#include <QHeaderView>

namespace herdlock::ui {

LocksPage::LocksPage(std::shared_ptr<ops::Session> session, LockMonitor& monitor, ActivityList& activities,
                     QThreadPool& pool)
    : Page("locks", tr("Filter locks (Ctrl+F)")),
      m_session(std::move(session)),
      m_monitor(monitor),
      m_board(monitor.board()),
      m_model(new LockModel(m_session->clock(), this)),
      m_table(new LiveTable(m_model, tr("Locks"))) {
    createActions(activities, pool);
    m_detail = new LockDetail(m_repair, m_release, m_session->profile().readOnly);
    m_problemsOnly->setCheckable(true);
    m_table->enableSorting(LockModel::VerdictField);
    assemble({m_table, m_detail, m_figures, m_problemsOnly});

    connect(&m_monitor, &LockMonitor::updated, this, &LocksPage::takeUpdate);
    connect(m_table, &LiveTable::pickingEnded, this, &LocksPage::arrange);
    connect(m_table->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &LocksPage::arrange);
    connect(m_problemsOnly, &QPushButton::toggled, this, &LocksPage::arrange);
    connect(&filter(), &QLineEdit::textChanged, this, &LocksPage::arrange);
    connect(&filter(), &QLineEdit::returnPressed, this,
            [this] { m_monitor.follow(ops::typed(filter().text())); });
    connect(m_table, &LiveTable::rowPicked, this, [this](int row) {
        showSelection();
        if (const ops::LockReport& lock = *m_model->at(row).lock; !lock.evidence.watched) {
            m_monitor.follow(lock.name);
        }
    });
    connect(m_detail, &LockDetail::recipeRequested, this, &LocksPage::recipeRequested);
    connect(m_detail, &LockDetail::guardedKeyRequested, this,
            [this] { emit keyRequested(selected()->lock->identity().guards.value_or("")); });
    arrange();
}

void LocksPage::createActions(ActivityList& activities, QThreadPool& pool) {
    m_repair = m_table->addAction(
        tr("Release and regenerate…"), QKeySequence("Ctrl+R"), this, [this, &activities, &pool] {
            const ops::LockReport& lock = *selected()->lock;
            activities.confirm(
                new RegenerateDialog(m_session, pool, lock.identity().guards.value_or(""), lock, this));
        });
    m_repair->setObjectName("repair");
    m_release = m_table->addAction(tr("Release only…"), QKeySequence("Ctrl+D"), this, [this, &activities] {
        activities.confirm(new ReleaseDialog(m_session, *selected()->lock, this));
    });
    m_release->setObjectName("release");
    m_table->addCopyAction(tr("Copy name"), LockModel::NameField);
}

void LocksPage::reveal(const std::string& lock) {
    filter().clear();
    m_problemsOnly->setChecked(false);
    if (const auto row = m_model->rowOf(lock)) {
        m_table->selectRow(*row);
    }
}

LockModel::View LocksPage::view() {
    const QHeaderView* header = m_table->horizontalHeader();
    const LockModel::Row* row = selected();
    return {.filter = filter().text(),
            .problemsOnly = m_problemsOnly->isChecked(),
            .sortedBy = static_cast<LockModel::Field>(header->sortIndicatorSection()),
            .descending = header->sortIndicatorOrder() == Qt::DescendingOrder,
            .selected = row == nullptr ? std::nullopt : std::optional(row->lock->name)};
}

const LockModel::Row* LocksPage::selected() const {
    const auto row = m_table->selectedRow();
    return row ? &m_model->at(*row) : nullptr;
}

void LocksPage::takeUpdate() {
    if (isPaused()) {
        return;
    }
    m_board = m_monitor.board();
    m_table->isPicking() ? m_model->updateInPlace(m_board, view()) : m_model->arrange(m_board, view());
    showBoard();
}

void LocksPage::arrange() {
    m_model->arrange(m_board, view());
    showBoard();
}

void LocksPage::showBoard() {
    // With a problem at the top, the repair is two clicks away.
    if (selected() == nullptr && m_model->rowCount() > 0 && m_model->at(0).lock->isProblem()) {
        m_table->selectRow(0);
    }
    showFigures();
    showEmptiness();
    showSelection();
    emit statusChanged();
}

void LocksPage::showFigures() {
    const auto& locks = m_board->snapshot().locks;
    const auto& sweep = m_monitor.lastSweep();
    // Unknown is not zero.
    const bool known = !locks.empty() || (sweep && sweep->summary);
    const auto figure = [&](const QString& title, qint64 count, bool alarming) {
        return Fact{title, known ? QLocale().toString(count) : "–", alarming ? Tone::Bad : Tone::Plain};
    };
    const auto blocks = [](const ops::LockReport& lock) { return lock.judgement.blocking; };
    const int stale = m_board->count(ops::Verdict::Stale);
    const auto oldest =
        std::ranges::max_element(locks, {}, [](const ops::LockReport& lock) { return lock.evidence.age; });
    m_figures->setFigures(
        {figure(tr("Locks held"), std::ssize(locks), false),
         figure(tr("Stale"), stale, stale > 0),
         figure(tr("Blocking users"), std::ranges::count_if(locks, blocks),
                std::ranges::any_of(locks, [&](const auto& lock) { return blocks(lock) && lock.isProblem(); })),
         {tr("Longest held"), oldest == locks.end() ? "–" : oldest->ageText()}});
}

void LocksPage::showEmptiness() {
    const auto& sweep = m_monitor.lastSweep();
    std::vector<Error> gaps = m_monitor.unreadable();
    EmptyState& empty = m_table->emptyState();
    if (!sweep) {
        empty.explain(tr("Looking for locks…"), tr("Nothing found yet."));
    } else if (!m_board->snapshot().locks.empty()) {
        empty.explain(filter().text().isEmpty() ? tr("No problems") : tr("No lock matches"),
                      tr("The filter hides every lock that is held."));
    } else if (sweep->summary && !sweep->summary->missingNodes.empty()) {
        empty.explain(tr("No locks on the nodes that answered"), tr("The other nodes may hold some."));
    } else if (sweep->summary) {
        empty.explain(tr("No locks are held"),
                      tr("No key is named like %1. A lock that lasts under a second can come and go unseen.")
                          .arg(ops::shown(m_session->profile().lockName.pattern())));
    } else {
        explainFailure(sweep->summary.error(),
                       tr("To follow one lock, type its full name above and press Enter."));
    }
    if (sweep && gaps.empty()) {
        gaps = gapsOf(sweep->summary, tr("It stops at %L1 locks.").arg(ops::LockTracker::mostLocks));
    }
    showGaps(gaps);
}

void LocksPage::showSelection() {
    const LockModel::Row* row = selected();
    const bool actionable = row != nullptr && !row->gone && !m_session->profile().readOnly;
    m_release->setEnabled(actionable);
    m_repair->setEnabled(actionable && row->lock->identity().guards);
    m_detail->display(row);
}

QString LocksPage::status() const {
    const auto& sweep = m_monitor.lastSweep();
    if (isPaused()) {
        return tr("Paused: these locks may have changed");
    }
    if (!sweep) {
        return tr("Sweeping for locks…");
    }
    QStringList parts{sweep->summary ? describeSweep(*sweep->summary, m_session->profile().url.endpoints.size(),
                                                     m_session->clock()->since(sweep->finished))
                                     : tr("The last sweep failed")};
    if (m_monitor.unreadable().empty()) {
        parts += tr("known locks checked every %1").arg(ops::shown(m_monitor.pollInterval()));
    }
    return parts.join(" · ");
}

} // namespace herdlock::ui
