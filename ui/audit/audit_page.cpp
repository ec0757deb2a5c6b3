#include "ui/audit/audit_page.h"

#include "ui/actions/outcome_look.h"
#include "ui/common/detail_pane.h"
#include "ui/common/fact_list.h"

namespace herdlock::ui {
namespace {

constexpr qint64 auditRowsShown = 2000;

} // namespace

class AuditDetail : public DetailPane {
public:
    explicit AuditDetail(QAction* undo)
        : DetailPane(AuditPage::tr("No entry selected"),
                     AuditPage::tr("Select one to see who did what, and why.")) {
        body().addWidget(m_target);
        body().addWidget(m_outcome);
        body().addWidget(m_message);
        body().addWidget(newFrame("rule"));
        body().addWidget(m_facts);
        body().addStretch();
        footer().addWidget(buttonFor(undo));
    }

    void display(const ops::AuditEntry* entry) {
        setFilled(entry != nullptr);
        if (entry == nullptr) {
            return;
        }
        m_target->display(entry->target);
        m_outcome->setPill(AuditModel::pillOf(*entry));
        m_message->display(
            entry->message.isEmpty()
                ? AuditPage::tr("No outcome is logged: it is still running, or its program died.")
                : entry->message);
        m_facts->setFacts({{AuditPage::tr("Entry"), QString::number(entry->id)},
                           {AuditPage::tr("Action"), inWords(entry->action)},
                           {AuditPage::tr("When"), entry->localTime()},
                           {AuditPage::tr("Who"), entry->who},
                           {AuditPage::tr("Program"), entry->program},
                           {AuditPage::tr("Profile"), entry->profile},
                           {AuditPage::tr("Server"), entry->server},
                           {AuditPage::tr("What"), entry->detail},
                           {AuditPage::tr("Why"), entry->reason}});
    }

private:
    Label* m_target = Label::forName();
    Badge* m_outcome = new Badge;
    Label* m_message = new Label;
    FactList* m_facts = new FactList;
};

AuditPage::AuditPage(std::shared_ptr<ops::Session> session, const MonitorFeed& monitor,
                     ActivityList& activities, QThreadPool& pool, QWidget* parent)
    : ListPage("audit", tr("Filter entries (Ctrl+F)"), parent),
      m_session(std::move(session)),
      m_monitor(monitor),
      m_reader(pool) {
    m_undo = m_table->addAction(tr("Undo this release…"), QKeySequence::Undo, this, [this, &activities] {
        const ops::AuditEntry& entry = m_model->at(m_table->selectedRow().value_or(0));
        activities.undo(
            inDatabase(m_session,
                       entry.databaseUnder(m_session->profile().url).value_or(m_session->database())),
            {entry.id});
    });
    m_undo->setObjectName("undoRelease");
    m_detail = new AuditDetail(m_undo);
    showSelection();
    m_table->addCopyAction(tr("Copy target"), AuditModel::TargetField);
    m_period->setObjectName("period");
    m_period->setAccessibleName(tr("Period"));
    for (const auto& [title, hours] : {std::pair(tr("Any time"), 0),
                                       {tr("Last hour"), 1},
                                       {tr("Last 24 hours"), 24},
                                       {tr("Last 7 days"), 7 * 24}}) {
        m_period->addItem(title, hours);
    }
    m_problemsOnly->setCheckable(true);
    auto* top = new QHBoxLayout;
    top->addWidget(m_scope);
    top->addStretch();
    top->addWidget(m_problemsOnly);
    top->addWidget(newExportButton("audit", activities, [this] { return listed(); }));
    assemble({m_table, m_detail, top, m_period});

    connect(&filter(), &QLineEdit::textChanged, this, &AuditPage::refresh);
    connect(m_scope, &Segments::changed, this, &AuditPage::refresh);
    connect(m_period, &QComboBox::currentIndexChanged, this, &AuditPage::refresh);
    connect(m_problemsOnly, &QPushButton::toggled, this, &AuditPage::refresh);
    connect(m_table, &LiveTable::rowPicked, this, &AuditPage::showSelection);
    m_ticker.callOnTimeout(this, [this] {
        if (isVisible() && !isPaused() && !m_table->isPicking() && !m_reader.isBusy()) {
            refresh();
        }
    });
    m_ticker.start(1s);
}

void AuditPage::showEvent(QShowEvent* /*event*/) {
    // Whoever comes here wants the latest entry.
    m_model->setEntries({});
    refresh();
}

ops::AuditFilter AuditPage::wanted() {
    const std::chrono::seconds period = std::chrono::hours(m_period->currentData().toInt());
    const WallTime since = m_session->clock()->wallNow() - period;
    return {.text = filter().text(),
            .server = m_scope->chosen() == 0 ? QString() : m_session->profile().address(),
            .since = period == 0s ? QDateTime() : ops::dateTimeOf(since),
            .problemsOnly = m_problemsOnly->isChecked(),
            .masks = m_session->masks()};
}

ExportSource AuditPage::listed() {
    return [session = m_session, wanted = wanted()] {
        return auditLogOf(*session).latest(std::nullopt, wanted).map([](std::vector<ops::AuditEntry> entries) {
            const std::size_t count = entries.size();
            return ops::Export{ops::AuditEntry::columns(), "target", count,
                               [all = std::move(entries)](std::size_t row) { return all[row].cells(); }};
        });
    };
}

void AuditPage::refresh() {
    m_reader.run(
        [session = m_session, wanted = wanted()](Job&) {
            return std::pair(auditLogOf(*session).latest(auditRowsShown, wanted),
                             releasedKeysOf(*session).auditIds(session->clock()->wallNow()));
        },
        [this, started = m_session->clock()->now()](auto read) {
            // A filter that finds little reads the whole log, which must not keep a core busy.
            m_ticker.start(std::max<Millis>(m_session->clock()->since(started) * 20, 1s));
            std::tie(m_entries, m_undoable) = std::move(read);
            showEntries();
        });
}

void AuditPage::showEntries() {
    const ops::AuditFilter narrowed = wanted();
    if (!m_entries) {
        m_table->emptyState().explain(tr("The audit log cannot be read"), ops::displayText(m_entries.error()));
    } else if (narrowed.text.isEmpty() && narrowed.server.isEmpty() && narrowed.since.isNull() &&
               !narrowed.problemsOnly) {
        m_table->emptyState().explain(
            tr("Nothing has been changed yet"),
            tr("Every release, regeneration, invalidation and warm run is logged here, from this window and from herdlockctl."));
    } else {
        m_table->emptyState().explain(tr("No entry matches"), {});
    }
    m_model->setEntries(m_entries.value_or(std::vector<ops::AuditEntry>()));
    if (!m_table->selectedRow()) {
        m_table->selectRow(0);
    }
    showSelection();
    emit statusChanged();
}

void AuditPage::showSelection() {
    const auto row = m_table->selectedRow();
    const ops::AuditEntry* entry = row ? &m_model->at(*row) : nullptr;
    const ops::Profile& profile = m_session->profile();
    // If the kept keys cannot be read, the dialog says why.
    m_undo->setVisible(entry != nullptr && entry->isRelease() &&
                       (!m_undoable || m_undoable->contains(entry->id)) && entry->databaseUnder(profile.url));
    const QString obstacle = m_monitor.obstacleTo(ops::Operation::Rebuild);
    m_undo->setEnabled(m_undo->isVisible() && obstacle.isEmpty());
    m_detail->setObstacle(m_undo->isVisible() ? obstacle : QString());
    m_detail->display(entry);
}

QString AuditPage::status() const {
    if (!m_entries) {
        return {};
    }
    return std::ssize(*m_entries) < auditRowsShown
               ? tr("Entries: %L1, newest first").arg(m_entries->size())
               : tr("The latest %L1 entries. An export has all that match.").arg(auditRowsShown);
}

} // namespace herdlock::ui
