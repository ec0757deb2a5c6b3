#include "ui/keys/keys_page.h"

#include "monitor/queries/key_scan.h"
#include "ui/keys/database_picker.h"
#include "ui/keys/key_export.h"

#include <QHeaderView>

namespace herdlock::ui {

KeysPage::KeysPage(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, ActivityList& activities,
                   QThreadPool& pool, QWidget* parent)
    : ListPage("keys", tr("Filter keys (Ctrl+F)"), parent),
      m_session(std::move(session)),
      m_monitor(monitor),
      m_loader(m_session, monitor, pool),
      m_corrector(pool),
      m_unmasker(pool),
      m_model(new KeyModel(m_session, this)),
      m_table(new LiveTable(m_model, tr("Keys"))),
      m_actions(new KeyActions(m_session, monitor, activities, pool, this)),
      m_detail(new KeyDetail(m_session, monitor, pool, m_actions->all())) {
    m_table->enableSorting(static_cast<int>(ops::KeyColumn::Name));
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    createActions();
    arrangeParts(activities);
    connectParts(activities);
    m_ticker.callOnTimeout(this, &KeysPage::tick);
    m_ticker.start(1s);
    m_growing.setSingleShot(true);
    m_growing.callOnTimeout(this, &KeysPage::showWaitingView);
    showEmptiness();
}

void KeysPage::createActions() {
    m_actions->addTo(*m_table);
    m_actions->addTo(*m_watched);
    m_warm->setObjectName("warmKeys");
    m_warm->setShortcut(QKeySequence("Ctrl+G"));
    connect(m_warm, &QAction::triggered, this, [this] { emit warmRequested(listedKeys()); });
    m_listFamily->setObjectName("listFamily");
    connect(m_listFamily, &QAction::triggered, this, [this] {
        if (const ops::Family* family = m_families->selected()) {
            narrowTo(m_families->keysOf(*family));
        }
    });
    m_families->addActions({m_listFamily, m_warm});
    m_watched->addAction(m_warm);
    m_table->addAction(m_warm);
    m_table->addCopyAction(tr("Copy name"), static_cast<int>(ops::KeyColumn::Name));
}

void KeysPage::arrangeParts(ActivityList& activities) {
    auto* top = new QHBoxLayout;
    top->addWidget(m_views);
    auto* databases = new DatabasePicker(m_session->database(), m_monitor);
    connect(databases, &DatabasePicker::picked, this, &KeysPage::databaseRequested);
    top->addWidget(databases);
    top->addStretch();
    top->addWidget(newExportButton("keys", activities, [this] {
        return m_views->chosen() == Watched
                   ? exportOf(m_monitor.in(*m_session).watched, *m_session)
                   : exportOf(m_model->view(), *m_session, m_monitor.locksIn(*m_session));
    }));
    top->addWidget(buttonFor(m_warm));

    m_state->setObjectName("state");
    m_state->setAccessibleName(tr("Which keys"));
    m_state->addItems({tr("All keys"), tr("Locked"), tr("Due"), tr("No expiry")});
    QPushButton* widen = newButton(tr("Show all"), "showAll", "segment");
    connect(widen, &QPushButton::clicked, this, [this] { narrowTo({}); });
    m_narrowed->append(widen);

    m_familyDetail = new FamilyDetail(m_listFamily);
    m_details->addWidget(m_detail);
    m_details->addWidget(m_familyDetail);
    assemble({m_table, m_details, top, m_state, m_narrowed});
    for (LiveTable* table : std::initializer_list<LiveTable*>{m_families, m_watched, m_table}) {
        showTable(table);
    }
}

void KeysPage::connectParts(ActivityList& activities) {
    connect(&m_loader, &KeyLoader::arranged, this, &KeysPage::takeView);
    connect(&m_monitor, &MonitorFeed::watchedKeysRead, this, &KeysPage::showOtherViews);
    connect(m_views, &Segments::changed, this, &KeysPage::switchView);
    connect(m_state, &QComboBox::currentIndexChanged, this, &KeysPage::applyRequest);
    connect(&filter(), &QLineEdit::textChanged, this, &KeysPage::applyRequest);
    connect(&filter(), &QLineEdit::returnPressed, this, &KeysPage::takeTypedName);
    connect(m_table, &LiveTable::pickingEnded, this, &KeysPage::showWaitingView);
    connect(m_families, &LiveTable::pickingEnded, this, &KeysPage::showWaitingView);
    connect(m_table, &LiveTable::rowPicked, this, [this](int row) { openKey(m_model->nameAt(row)); });
    connect(m_table->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &KeysPage::applyRequest);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &KeysPage::updateActions);
    connect(m_watched, &LiveTable::rowPicked, this, [this](int row) { openKey(m_watched->nameAt(row)); });
    connect(m_families, &LiveTable::rowPicked, this, &KeysPage::showFamily);
    connect(m_families, &LiveTable::activated, m_listFamily, &QAction::trigger);
    connect(m_detail, &KeyDetail::loaded, this, &KeysPage::updateActions);
    connect(m_detail, &KeyDetail::lockRequested, this, &KeysPage::lockRequested);
    connect(m_detail, &KeyDetail::recipeRequested, this, &KeysPage::recipeRequested);
    // A large cache is not scanned again for one write: the rows on screen are corrected instead.
    connect(&activities, &ActivityList::finished, this, [this] {
        constexpr ops::RowId smallCache = 50'000;
        if (m_model->keyCount() < smallCache) {
            refresh();
        } else {
            m_detail->reload();
        }
    });
}

void KeysPage::refresh() {
    m_loader.rescan();
    m_detail->reload();
}

void KeysPage::reveal(const std::string& key) {
    m_table->clearSelection();
    openKey(key);
    m_state->setCurrentIndex(0);
    filter().setText(m_session->masks().displayText(key));
    narrowTo({});
}

void KeysPage::list(const ops::KeySelection& selection) {
    m_state->setCurrentIndex(0);
    filter().clear();
    narrowTo(selection);
}

void KeysPage::narrowTo(const ops::KeySelection& selection) {
    m_selection = selection;
    m_views->choose(Keys);
    switchView();
}

void KeysPage::switchView() {
    const int view = m_views->chosen();
    showTable(std::array<LiveTable*, 3>{m_table, m_families, m_watched}.at(static_cast<std::size_t>(view)));
    m_details->setCurrentIndex(view == Families ? 1 : 0);
    m_state->setHidden(view == Watched);
    m_narrowed->say(Tone::Accent, view == Keys && !m_selection.title.isEmpty()
                                      ? tr("Only %1.").arg(m_selection.title)
                                      : QString());
    filter().setPlaceholderText(view == Watched ? tr("Filter, or type a key and press Enter to watch it")
                                                : tr("Filter keys (Ctrl+F)"));
    applyRequest();
    showEmptiness();
    tick();
}

void KeysPage::takeTypedName() {
    const std::string name = ops::parseKey(filter().text());
    if (name.empty()) {
        return;
    }
    if (m_views->chosen() == Watched) {
        m_monitor.setWatched(m_session->database(), name, true);
        filter().clear();
    } else {
        revealTyped(filter().text());
    }
}

void KeysPage::revealTyped(const QString& typed) {
    const std::string name = ops::parseKey(typed);
    if (m_session->masks().globBehind(name)) {
        m_unmasker.run([session = m_session, name](
                           const Job& job) { return session->unmasked(name, job.stopToken()).value_or(name); },
                       std::bind_front(&KeysPage::reveal, this));
    } else {
        reveal(name);
    }
}

void KeysPage::openKey(const std::string& key) {
    m_detail->setKey(key);
    updateActions();
}

void KeysPage::updateActions() {
    const int view = m_views->chosen();
    const int selected = view == Keys ? m_table->selectedCount() : 0;
    m_actions->setKey(selected < 2 && view != Families ? m_detail->key() : std::nullopt, m_detail->type());
    m_detail->setObstacle(m_actions->obstacle());
    if (view == Keys) {
        const QString all = m_selection.expiring ? tr("Warm these with jitter…") : tr("Warm all listed…");
        m_warm->setText(selected > 1 ? tr("Warm %L1 selected…").arg(selected) : all);
        m_warm->setEnabled(m_model->size() > 0);
    } else {
        m_warm->setText(view == Families ? tr("Warm this family…") : tr("Warm all watched…"));
        m_warm->setEnabled(view == Families ? m_families->selected() != nullptr
                                            : !m_monitor.in(*m_session).watched.empty());
    }
}

KeySupply KeysPage::listedKeys() {
    if (const ops::Family* family = m_views->chosen() == Families ? m_families->selected() : nullptr) {
        return KeySupply::of(m_session, m_families->keysOf(*family));
    }
    if (m_views->chosen() == Watched) {
        ops::KeyList list{.from = tr("the watch list")};
        std::ranges::transform(m_monitor.in(*m_session).watched, std::back_inserter(list.keys),
                               &ops::WatchedKey::name);
        return KeySupply::of(list);
    }
    const bool bySelection = m_table->selectedCount() > 1;
    const auto spans = bySelection ? m_table->selectedSpans() : std::vector{std::pair(0, m_model->size())};
    QString title = m_selection.title.isEmpty() ? tr("the list on the Keys page") : m_selection.title;
    if (bySelection || !filter().text().isEmpty()) {
        title = bySelection ? tr("the selection on the Keys page")
                            : tr("the listed keys with '%1'").arg(filter().text());
    }
    const auto read = [view = m_model->view(), names = m_session->lockNames(),
                       locks = m_monitor.locksIn(*m_session), spans,
                       title](const ops::ListChoice&, const std::stop_token&) {
        ops::KeyList list{.from = title};
        for (auto [row, end] : spans) {
            for (; row < end && list.keys.size() <= ops::mostWarmKeys; ++row) {
                if (const auto key = view->table.name(view->order[static_cast<std::size_t>(row)]);
                    !names.keyOf(key) && locks->named(key) == nullptr) {
                    list.keys.emplace_back(key);
                }
            }
        }
        return list;
    };
    return {title, read, m_selection.expiring.has_value()};
}

void KeysPage::applyRequest() {
    const QHeaderView* header = m_table->horizontalHeader();
    m_loader.setRequest({.query = {.filter = ops::parseKey(filter().text()),
                                   .column = static_cast<ops::KeyColumn>(header->sortIndicatorSection()),
                                   .descending = header->sortIndicatorOrder() == Qt::DescendingOrder},
                         .state = static_cast<KeyRequest::State>(m_state->currentIndex()),
                         .selection = m_views->chosen() == Keys ? m_selection : ops::KeySelection(),
                         .grouped = m_views->chosen() == Families});
    showOtherViews();
    emit statusChanged();
}

void KeysPage::showOtherViews() {
    if (m_views->chosen() == Watched && !isPaused()) {
        m_watched->display(*m_session, m_monitor, filter().text());
    } else if (const auto& census = m_model->view()->census; census && m_views->chosen() == Families) {
        m_families->display(census, m_session->masks(), m_session->clock()->now());
        showFamily();
    }
    updateActions();
}

void KeysPage::showFamily() {
    m_familyDetail->display(m_families->selected(), m_session->masks(), m_session->clock()->now());
    updateActions();
}

void KeysPage::takeView(const std::shared_ptr<const KeyView>& view, KeyLoader::Cause cause) {
    m_waiting = view;
    m_queryHasChanged |= cause == KeyLoader::Cause::NewQuery;
    if (m_queryHasChanged || !(m_table->isPicking() || m_families->isPicking()) || m_model->size() == 0) {
        showWaitingView();
    }
    showEmptiness();
}

void KeysPage::showWaitingView() {
    // Rows stay as they are under a selection of several, so that it means what it did when it was made.
    if (!m_waiting || (!m_queryHasChanged && (isPaused() || m_table->selectedCount() > 1))) {
        m_model->dropBlankRows();
        return;
    }
    if (!m_model->makeRoomFor(m_waiting->order.size())) {
        m_growing.start();
        return;
    }
    const bool isNewQuery = std::exchange(m_queryHasChanged, false);
    if (isNewQuery && m_table->selectedCount() > 1) {
        m_table->clearSelection();
    }
    m_model->setView(std::exchange(m_waiting, nullptr));
    if (isNewQuery) {
        m_table->scrollToTop();
    }
    if (const auto& key = m_detail->key(); key && isNewQuery && !m_table->selectedRow()) {
        m_table->selectRow(m_model->rowOf(*key).value_or(-1));
    }
    showOtherViews();
    showEmptiness();
}

void KeysPage::showEmptiness() {
    const auto& scan = m_loader.lastScan();
    EmptyState& empty = m_views->chosen() == Families ? m_families->emptyState() : m_table->emptyState();
    if (!scan) {
        empty.explain(tr("Looking for keys…"), tr("Nothing found yet."));
    } else if (m_model->keyCount() > 0) {
        empty.explain(tr("No key matches"),
                      tr("Press Enter in the filter to open a key of exactly that name, and regenerate it."));
    } else if (scan->summary && !scan->summary->gaps.empty()) {
        empty.explain(tr("No keys on the nodes that answered"), tr("The other nodes may hold some."));
    } else if (scan->summary) {
        const std::string& prefix = m_session->profile().url.prefix;
        const bool isOneOfSeveral =
            m_session->profile().url.namesDatabase || m_monitor.snapshot().databases.size() > 1;
        const QString emptiness = isOneOfSeveral ? tr("Database %1 is empty.").arg(m_session->database())
                                                 : tr("This cache is empty.");
        empty.explain(tr("No keys"),
                      prefix.empty() ? emptiness
                                     : tr("No key starts with the prefix %1").arg(ops::displayText(prefix)));
    } else {
        explainFailure(
            empty, scan->summary.error(),
            tr("To open one key, type its full name above and press Enter. Watching keys works too."));
    }
    if (scan && m_views->chosen() != Watched) {
        showGaps(
            gapsOf(scan->summary,
                   tr("It stops at %L1 keys. Narrow the connection with a prefix.").arg(m_loader.keyCount())),
            ops::notesOn(scan->summary.value_or(ScanSummary())));
    } else {
        showGaps({});
    }
    updateActions();
    emit statusChanged();
}

void KeysPage::tick() {
    const bool live = isVisible() && !isPaused();
    m_loader.setActive(live && m_views->chosen() != Watched);
    if (live) {
        m_model->setLocks(m_monitor.locksIn(*m_session));
    }
    if (live && !m_session->budget().isMetered) {
        m_detail->check();
        correctVisibleRows();
    }
}

void KeysPage::correctVisibleRows() {
    const auto& scan = m_loader.lastScan();
    const bool fresh = scan && !m_waiting && m_session->clock()->since(scan->finished) < 3s;
    if (fresh || m_corrector.isBusy() || m_views->chosen() != Keys) {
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
    const QString listed = std::cmp_equal(m_model->size(), m_model->keyCount())
                               ? tr("%L1 listed").arg(m_model->keyCount())
                               : tr("%L1 of %L2 listed").arg(m_model->size()).arg(m_model->keyCount());
    if (isPaused()) {
        return tr("Paused: these keys may have changed") + " · " + listed;
    }
    if (m_views->chosen() == Watched) {
        return tr("%1 watched, checked every second")
            .arg(ops::displayKeyCount(m_monitor.in(*m_session).watched.size()));
    }
    if (!scan) {
        return tr("Scanning… %1 so far").arg(listed);
    }
    QStringList parts{scan->summary ? describeSweep(*scan->summary, m_session->clock()->since(scan->finished))
                                    : tr("The last sweep failed"),
                      listed};
    if (m_loader.isArranging() || m_growing.isActive()) {
        parts += tr("sorting…");
    } else if (m_waiting) {
        parts += tr("the list waits while you select");
    }
    return parts.join(" · ");
}

} // namespace herdlock::ui
