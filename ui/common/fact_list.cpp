#include "ui/common/fact_list.h"

#include <QKeyEvent>

namespace herdlock::ui {
namespace {

/// As a link it is one stop for Tab. A plain label would search its text for links, and going backwards never
/// let go of one that starts it.
class FactValue : public Label {
public:
    FactValue() : Label({}, "fact") {}

protected:
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): QLabel's is the one to avoid.
    bool focusNextPrevChild(bool next) override { return QWidget::focusNextPrevChild(next); }

    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
            emit linkActivated({});
        } else {
            Label::keyPressEvent(event);
        }
    }
};

} // namespace

FactList::FactList() {
    m_grid->setContentsMargins({});
    m_grid->setHorizontalSpacing(16);
    m_grid->setVerticalSpacing(7);
    m_grid->setColumnStretch(1, 1);
    m_grid->setColumnMinimumWidth(0, 76);
}

void FactList::setFacts(const std::vector<Fact>& facts) {
    m_facts = facts;
    // Labels are kept and refilled, so that a link keeps the focus while its neighbours count down.
    while (m_rows.size() < facts.size()) {
        const int row = static_cast<int>(m_rows.size());
        const auto [name, value] = m_rows.emplace_back(new Label({}, "muted"), new FactValue);
        name->setWordWrap(false);
        m_grid->addWidget(name, row, 0, Qt::AlignTop);
        m_grid->addWidget(value, row, 1);
        connect(value, &QLabel::linkActivated, this, [this, row] {
            // A copy, because following it may set the facts anew.
            if (const Fact fact = m_facts.at(static_cast<std::size_t>(row)); fact.follow) {
                fact.follow();
            }
        });
    }
    for (std::size_t row = 0; row < m_rows.size(); ++row) {
        const auto [name, value] = m_rows[row];
        const Fact fact = row < facts.size() ? facts[row] : Fact();
        name->display(fact.name);
        name->setVisible(!fact.value.isEmpty());
        value->setVisible(!fact.value.isEmpty());
        value->setTextInteractionFlags(fact.follow ? Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard
                                                   : Qt::NoTextInteraction);
        if (fact.follow) {
            value->displayLink(fact.value);
        } else {
            value->display(fact.value, fact.tone);
        }
    }
}

} // namespace herdlock::ui
