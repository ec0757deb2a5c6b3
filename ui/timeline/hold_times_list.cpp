#include "ui/timeline/hold_times_list.h"

#include "ui/common/detail_pane.h"
#include "ui/timeline/timeline_entry.h"

namespace herdlock::ui {

class HoldTimesList::Detail : public DetailPane {
public:
    explicit Detail(QAction* declare)
        : DetailPane(HoldTimesList::tr("No family selected"),
                     HoldTimesList::tr("Select one to declare how long its locks may be held.")) {
        body().addWidget(m_family);
        body().addWidget(m_text);
        body().addStretch();
        footer().addWidget(buttonFor(declare, "primary"));
    }

    void display(const ops::FamilyHoldTimes* holds) {
        setFilled(holds != nullptr);
        if (holds == nullptr) {
            return;
        }
        m_family->display(holds->family);
        if (holds->times.count == 0) {
            m_text->displayParagraphs({HoldTimesList::tr(
                "All that ended were stale or were evicted, so they do not show how long a live holder needs.")});
            return;
        }
        QStringList paragraphs{
            HoldTimesList::tr(
                "%1 was held longest. A declared time of %2 is at least three times as long, which leaves room for a slow day.")
                .arg(holds->longestLock, ops::displayText(holds->times.suggestion()))};
        if (!holds->areExact) {
            paragraphs += HoldTimesList::tr(
                "Some locks were timed by checks that were a second or more apart. They were held for longer than is shown, and short ones were missed.");
        }
        m_text->displayParagraphs(paragraphs);
    }

private:
    Label* m_family = Label::forName();
    Label* m_text = new Label;
};

HoldTimesList::HoldTimesList()
    : m_table(new CellsTable({{tr("Family")},
                              {tr("Locks"), 84, Qt::AlignRight},
                              {tr("Median"), 92, Qt::AlignRight},
                              {tr("p99"), 92, Qt::AlignRight},
                              {tr("Longest"), 92, Qt::AlignRight},
                              {tr("Stale or evicted"), 120, Qt::AlignRight}},
                             tr("Hold times"))),
      m_declare(m_table->addAction({}, QKeySequence("Ctrl+L"), this,
                                   [this] { emit declarationRequested(*selected()); })) {
    m_declare->setObjectName("declare");
    m_detail = new Detail(m_declare);
    m_table->addCopyAction(tr("Copy family"), 0);
    setHandleWidth(14);
    setChildrenCollapsible(false);
    addWidget(m_table);
    addWidget(m_detail);
    setStretchFactor(0, 1);
    setSizes({760, 354});
    setFocusProxy(m_table);
    connect(m_table, &LiveTable::rowPicked, this, &HoldTimesList::showSelection);
    showSelection();
}

void HoldTimesList::display(std::vector<ops::FamilyHoldTimes> families) {
    CellsTable::Rows rows;
    for (const ops::FamilyHoldTimes& holds : families) {
        rows.push_back({holds.family.toStdString(),
                        {{holds.family, Tone::Plain, Cell::Form::Name},
                         {QString("%L1").arg(holds.times.count)},
                         {holdTimeText(holds, holds.times.median)},
                         {holdTimeText(holds, holds.times.p99)},
                         {holdTimeText(holds, holds.times.longest)},
                         {QString("%L1").arg(holds.stuck), holds.stuck == 0 ? Tone::Muted : Tone::Bad}}});
    }
    m_families = std::move(families);
    m_table->setRows(std::move(rows));
    if (!m_table->selectedRow()) {
        m_table->selectRow(0);
    }
    showSelection();
}

const ops::FamilyHoldTimes* HoldTimesList::selected() const {
    const auto row = m_table->selectedRow();
    return row && *row < std::ssize(m_families) ? &m_families[static_cast<std::size_t>(*row)] : nullptr;
}

void HoldTimesList::showSelection() {
    const ops::FamilyHoldTimes* holds = selected();
    m_declare->setVisible(holds != nullptr && holds->times.count > 0);
    m_declare->setText(
        tr("Declare %1…").arg(ops::displayText(holds == nullptr ? 0ms : holds->times.suggestion())));
    m_detail->display(holds);
}

} // namespace herdlock::ui
