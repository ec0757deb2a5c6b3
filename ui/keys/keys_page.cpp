#include "ui/keys/keys_page.h"

#include "ops/keys/key_scan.h"
#include "ui/actions/invalidate_dialog.h"
#include "ui/actions/regenerate_dialog.h"

#include <QHeaderView>

namespace herdlock::ui {

KeysPage::KeysPage(std::shared_ptr<ops::Session> session, const LockMonitor& locks, ActivityList& activities,
                   QThreadPool& pool)
    : Page("keys", tr("Filter keys (Ctrl+F)")),
      m_session(std::move(session)),
      m_locks(locks),
      m_loader(m_session, locks, pool),
      m_corrector(pool),
      m_model(new KeyModel(m_session, this)),
      m_table(new LiveTable(m_model, tr("Keys"))) {
    createActions(activities, pool);
    m_detail = new KeyDetail(m_session, locks, pool, m_regenerate, m_invalidate);
    m_table->enableSorting(static_cast<int>(ops::KeyColumn::Name));
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    assemble({.table = m_table, .detail = m_detail, .tool = buttonFor(m_warm)});

    connect(&m_loader, &KeyLoader::arranged, this, &KeysPage::takeView);
    connect(m_table, &LiveTable::pickingEnded, this, &KeysPage::showWaitingView);
    connect(m_table, &LiveTable::rowPicked, this, [this](int row) { openKey(m_model->nameAt(row)); });
    connect(m_table->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &KeysPage::applyQuery);
    connect(&filter(), &QLineEdit::textChanged, this, &KeysPage::applyQuery);
    connect(&filter(), &QLineEdit::returnPressed, this, [this] {
        if (!filter().text().isEmpty()) {
            reveal(ops::typed(filter().text()));
        }
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &KeysPage::updateActions);
    connect(m_detail, &KeyDetail::lockRequested, this, &KeysPage::lockRequested);
    connect(m_detail, &KeyDetail::recipeRequested, this, &KeysPage::recipeRequested);
    // A large cache is not scanned again for one write: the rows on screen are corrected instead.
    connect(&activities, &ActivityList::finished, this, [this] {
        constexpr ops::RowId smallCache = 50'000;
        m_model->keyCount() < smallCache ? refresh() : m_detail->reload();
    });
    m_ticker.callOnTimeout(this, &KeysPage::tick);
    m_ticker.start(1s);
    showEmptiness();
}

void KeysPage::createActions(ActivityList& activities, QThreadPool& pool) {
    m_regenerate =
        m_table->addAction(tr("Regenerate…"), QKeySequence("Ctrl+R"), this, [this, &activities, &pool] {
            activities.confirm(
                new RegenerateDialog(m_session, pool, m_detail->key().value_or(""), std::nullopt, this));
        });
    m_regenerate->setObjectName("regenerate");
    m_invalidate = m_table->addAction(tr("Invalidate…"), QKeySequence("Ctrl+D"), this, [this, &activities] {
        activities.confirm(new InvalidateDialog(m_session, m_detail->key().value_or(""), this));
    });
    m_invalidate->setObjectName("invalidate");
    m_warm = m_table->addAction({}, QKeySequence("Ctrl+G"), this, &KeysPage::requestWarming);
    m_warm->setObjectName("warmKeys");
    m_table->addCopyAction(tr("Copy name"), static_cast<int>(ops::KeyColumn::Name));
}

void KeysPage::refresh() {
    m_loader.rescan();
    m_detail->reload();
}

void KeysPage::reveal(const std::string& key) {
    m_table->clearSelection();
    openKey(key);
    filter().setText(ops::shown(key));
    applyQuery();
}

void KeysPage::openKey(const std::string& key) {
    m_detail->setKey(key);
    updateActions();
}

void KeysPage::updateActions() {
    const int selected = m_table->selectedCount();
    const auto& key = m_detail->key();
    // A lock is released, by its instance, on the Locks page.
    const bool writable = key && selected < 2 && !m_session->profile().readOnly &&
                          ops::checkNotALock(m_session->lockNames(), *key);
    m_regenerate->setEnabled(writable);
    m_invalidate->setEnabled(writable);
    m_warm->setText(selected > 1 ? tr("Warm %L1 selected…").arg(selected) : tr("Warm all listed…"));
    m_warm->setEnabled(m_model->rowCount() > 0);
}

void KeysPage::requestWarming() {
    const bool bySelection = m_table->selectedCount() > 1;
    const auto spans = bySelection ? m_table->selectedSpans() : std::vector{std::pair(0, m_model->rowCount())};
    QString title = bySelection ? tr("the selection on the Keys page") : tr("the list on the Keys page");
    if (!bySelection && !filter().text().isEmpty()) {
        title = tr("the listed keys with '%1'").arg(filter().text());
    }
    emit warmRequested(
        {title, [view = m_model->view(), names = m_session->lockNames(), spans, title](const std::stop_token&) {
             ops::KeyList list{.from = title};
             for (auto [row, end] : spans) {
                 for (; row < end && list.keys.size() <= ops::mostWarmKeys; ++row) {
                     if (const auto key = view->table.name(view->order[static_cast<std::size_t>(row)]);
                         !names.keyOf(key)) {
                         list.keys.emplace_back(key);
                     }
                 }
             }
             return list;
         }});
}

void KeysPage::applyQuery() {
    const QHeaderView* header = m_table->horizontalHeader();
    m_loader.setQuery({.filter = ops::typed(filter().text()),
                       .column = static_cast<ops::KeyColumn>(header->sortIndicatorSection()),
                       .descending = header->sortIndicatorOrder() == Qt::DescendingOrder});
}

void KeysPage::takeView(const std::shared_ptr<const KeyView>& view, KeyLoader::Cause cause) {
    m_waiting = view;
    if (cause == KeyLoader::Cause::NewQuery) {
        if (m_table->selectedCount() > 1) {
            m_table->clearSelection();
        }
        m_model->setView(std::exchange(m_waiting, nullptr));
        m_table->scrollToTop();
    } else if (!m_table->isPicking() || m_model->rowCount() == 0) {
        showWaitingView();
    }
    if (const auto& key = m_detail->key();
        key && !m_table->selectedRow() && cause == KeyLoader::Cause::NewQuery) {
        m_table->selectRow(m_model->rowOf(*key).value_or(-1));
    }
    showEmptiness();
}

void KeysPage::showWaitingView() {
    // Rows stay as they are under a selection of several, so that it means what it did when it was made.
    if (m_waiting && !isPaused() && m_table->selectedCount() < 2) {
        m_model->setView(std::exchange(m_waiting, nullptr));
        updateActions();
    }
}

void KeysPage::showEmptiness() {
    const auto& scan = m_loader.lastScan();
    EmptyState& empty = m_table->emptyState();
    if (!scan) {
        empty.explain(tr("Looking for keys…"), tr("Nothing found yet."));
    } else if (m_model->keyCount() > 0) {
        empty.explain(tr("No key matches"),
                      tr("Press Enter in the filter to open a key of exactly that name, and regenerate it."));
    } else if (scan->summary && !scan->summary->missingNodes.empty()) {
        empty.explain(tr("No keys on the nodes that answered"), tr("The other nodes may hold some."));
    } else if (scan->summary) {
        const std::string& prefix = m_session->profile().url.prefix;
        empty.explain(tr("No keys"), prefix.empty()
                                         ? tr("This cache is empty.")
                                         : tr("No key starts with the prefix %1").arg(ops::shown(prefix)));
    } else {
        explainFailure(scan->summary.error(), tr("To open one key, type its full name above and press Enter."));
    }
    showGaps(scan ? gapsOf(scan->summary, tr("It stops at %L1 keys.").arg(ops::mostKeys))
                  : std::vector<Error>());
    updateActions();
    emit statusChanged();
}

void KeysPage::tick() {
    const bool live = isVisible() && !isPaused();
    m_loader.setActive(live);
    if (live) {
        m_model->setLocks(m_locks.board());
        m_detail->check();
        correctVisibleRows();
    }
}

void KeysPage::correctVisibleRows() {
    const auto& scan = m_loader.lastScan();
    const bool fresh = scan && !m_waiting && m_session->clock()->since(scan->finished) < 3s;
    if (fresh || m_corrector.isBusy()) {
        return;
    }
    std::vector<std::string> keys;
    for (auto [row, end] = m_table->visibleRows(); row < end; ++row) {
        keys.push_back(m_model->nameAt(row));
    }
    const auto work = [session = m_session, keys](Job&) {
        KeyModel::Corrections corrections;
        for (std::size_t i = 0; const auto& facts : session->inspector().facts(keys, Detail::Full)) {
            const std::string& key = keys[i++];
            if (const auto present = facts.value_or(std::nullopt)) {
                corrections[key] = ops::KeyRow::of({}, *present, session->clock()->now());
            } else if (facts) {
                corrections[key] = std::nullopt;
            }
        }
        return corrections;
    };
    m_corrector.run(
        work, [this](KeyModel::Corrections corrections) { m_model->setCorrections(std::move(corrections)); });
}

QString KeysPage::status() const {
    const auto& scan = m_loader.lastScan();
    const QString listed = std::cmp_equal(m_model->rowCount(), m_model->keyCount())
                               ? tr("%L1 listed").arg(m_model->keyCount())
                               : tr("%L1 of %L2 listed").arg(m_model->rowCount()).arg(m_model->keyCount());
    if (isPaused()) {
        return tr("Paused: these keys may have changed") + " · " + listed;
    }
    if (!scan) {
        return tr("Scanning… %1 so far").arg(listed);
    }
    QStringList parts{scan->summary ? describeSweep(*scan->summary, m_session->profile().url.endpoints.size(),
                                                    m_session->clock()->since(scan->finished))
                                    : tr("The last sweep failed"),
                      listed};
    if (m_waiting) {
        parts += tr("rows hold still while you pick");
    }
    return parts.join(" · ");
}

} // namespace herdlock::ui
