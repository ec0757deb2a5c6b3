#include "ui/timeline/entry_list.h"

#include "ui/common/detail_pane.h"

namespace herdlock::ui {

class EntryList::Model : public LiveModel {
public:
    enum Field { TimeField, WhatField, MessageField, LastedField };

    explicit Model(QObject* parent)
        : LiveModel({{EntryList::tr("Time"), 132},
                     {EntryList::tr("What"), 112},
                     {EntryList::tr("Message")},
                     {EntryList::tr("Lasted"), 104, Qt::AlignRight}},
                    parent) {}

    void setEntries(std::vector<const TimelineEntry*> entries, WallTime now) {
        m_today = ops::dateTimeOf(now).date();
        replaceRows(entries.size(), [&] { m_entries = std::move(entries); });
    }
    [[nodiscard]] const TimelineEntry& at(int row) const {
        return *m_entries.at(static_cast<std::size_t>(row));
    }
    [[nodiscard]] std::string nameAt(int row) const override { return at(row).name(); }

protected:
    [[nodiscard]] Cell cellAt(int row, int column) const override {
        const TimelineEntry& entry = at(row);
        switch (column) {
        case TimeField: {
            const QDateTime time = ops::dateTimeOf(entry.span.from);
            return {QLocale().toString(time, time.date() == m_today ? "HH:mm:ss" : "d MMM HH:mm:ss"),
                    Tone::Muted};
        }
        case WhatField:
            return {entry.pill().text, entry.pill().tone, Cell::Form::Pill};
        case MessageField:
            return {entry.message(), entry.gap == nullptr ? Tone::Plain : Tone::Muted, Cell::Form::TwoLines};
        default:
            return {entry.lasted(),
                    entry.episode != nullptr && !entry.episode->resolved ? entry.pill().tone : Tone::Muted};
        }
    }

private:
    std::vector<const TimelineEntry*> m_entries;
    QDate m_today;
};

class EntryList::Detail : public DetailPane {
public:
    explicit Detail(QAction* remove)
        : DetailPane(EntryList::tr("No event selected"), EntryList::tr("Select one to see its evidence.")) {
        body().addWidget(m_what);
        body().addWidget(m_message);
        body().addWidget(m_evidence);
        body().addWidget(newFrame("rule"));
        body().addWidget(m_facts);
        body().addStretch();
        footer().addWidget(buttonFor(remove));
    }

    void display(const TimelineEntry* entry) {
        setFilled(entry != nullptr);
        if (entry != nullptr) {
            m_what->setPill(entry->pill());
            m_message->display(entry->message());
            m_evidence->displayParagraphs(entry->evidence());
            m_evidence->setHidden(entry->evidence().isEmpty());
            m_facts->setFacts(entry->facts());
        }
    }

private:
    Badge* m_what = new Badge;
    Label* m_message = new Label;
    Label* m_evidence = new Label({}, "muted");
    FactList* m_facts = new FactList;
};

EntryList::EntryList()
    : m_model(new Model(this)),
      m_table(new LiveTable(m_model, tr("Events"))),
      m_remove(m_table->addAction(tr("Remove this note…"), QKeySequence::Delete, this, [this] {
          emit noteRemovalRequested(selected()->remark->noteId.value_or(0));
      })) {
    m_remove->setObjectName("removeNote");
    m_detail = new Detail(m_remove);
    m_table->addCopyAction(tr("Copy message"), Model::MessageField);
    setHandleWidth(14);
    setChildrenCollapsible(false);
    addWidget(m_table);
    addWidget(m_detail);
    setStretchFactor(0, 1);
    setSizes({760, 354});
    setFocusProxy(m_table);
    connect(m_table, &LiveTable::rowPicked, this, &EntryList::showSelection);
    showSelection();
}

void EntryList::display(std::vector<const TimelineEntry*> entries, WallTime now) {
    std::ranges::reverse(entries);
    m_model->setEntries(std::move(entries), now);
    if (!m_table->selectedRow()) {
        m_table->selectRow(0);
    }
    showSelection();
}

const TimelineEntry* EntryList::selected() const {
    const auto row = m_table->selectedRow();
    return row ? &m_model->at(*row) : nullptr;
}

void EntryList::showSelection() {
    const TimelineEntry* entry = selected();
    m_remove->setVisible(entry != nullptr && entry->remark != nullptr && entry->remark->noteId);
    m_detail->display(entry);
    emit picked(entry == nullptr ? std::nullopt : std::optional(entry->span.from));
}

} // namespace herdlock::ui
