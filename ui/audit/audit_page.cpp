#include "ui/audit/audit_page.h"

#include "ui/common/detail_pane.h"
#include "ui/common/fact_list.h"

namespace herdlock::ui {
namespace {

constexpr qint64 auditRowsShown = 2000;

} // namespace

class AuditDetail : public DetailPane {
public:
    AuditDetail()
        : DetailPane(AuditPage::tr("No entry selected"),
                     AuditPage::tr("Pick one to see who did what, and why.")) {
        body().addWidget(m_target);
        body().addWidget(m_outcome);
        body().addWidget(m_message);
        body().addWidget(newFrame("rule"));
        body().addWidget(m_facts);
        body().addStretch();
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
        m_facts->setFacts({{AuditPage::tr("When"), entry->localTime()},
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

AuditPage::AuditPage(std::shared_ptr<ops::Session> session, QThreadPool& pool)
    : Page("audit", tr("Filter entries (Ctrl+F)")),
      m_session(std::move(session)),
      m_reader(pool),
      m_detail(new AuditDetail) {
    m_table->addCopyAction(tr("Copy target"), AuditModel::TargetField);
    assemble({m_table, m_detail});
    connect(&filter(), &QLineEdit::textChanged, this, &AuditPage::showEntries);
    connect(m_table, &LiveTable::rowPicked, this, [this](int row) { m_detail->display(&m_model->at(row)); });
    m_ticker.callOnTimeout(this, [this] {
        if (isVisible() && !isPaused() && !m_table->isPicking() && !m_reader.isBusy()) {
            refresh();
        }
    });
    m_ticker.start(1s);
}

void AuditPage::refresh() {
    m_reader.run([session = m_session](Job&) { return session->audit().latest(auditRowsShown); },
                 [this](Result<std::vector<ops::AuditEntry>> entries) {
                     m_entries = std::move(entries);
                     showEntries();
                 });
}

void AuditPage::showEntries() {
    auto entries = m_entries.value_or(std::vector<ops::AuditEntry>());
    if (!m_entries) {
        m_table->emptyState().explain(tr("The audit log cannot be read"), ops::shown(m_entries.error()));
    } else if (entries.empty()) {
        m_table->emptyState().explain(
            tr("Nothing has been changed yet"),
            tr("Every release, regeneration, invalidation and warm run is logged here, from this window and from herdlockctl."));
    } else {
        m_table->emptyState().explain(tr("No entry matches"), {});
    }
    std::erase_if(entries, [wanted = filter().text()](const ops::AuditEntry& entry) {
        const QStringList fields{entry.localTime(), entry.who,    entry.place(), entry.action,
                                 entry.target,      entry.reason, entry.outcome};
        return !wanted.isEmpty() && !fields.join('\n').contains(wanted, Qt::CaseInsensitive);
    });
    m_model->setEntries(std::move(entries));
    if (!m_table->selectedRow()) {
        m_table->selectRow(0);
    }
    const auto row = m_table->selectedRow();
    m_detail->display(row ? &m_model->at(*row) : nullptr);
    emit statusChanged();
}

QString AuditPage::status() const {
    if (!m_entries) {
        return {};
    }
    return std::ssize(*m_entries) < auditRowsShown
               ? tr("Entries: %L1, newest first").arg(m_entries->size())
               : tr("The latest %L1 entries. herdlockctl audit prints them all.").arg(auditRowsShown);
}

} // namespace herdlock::ui
