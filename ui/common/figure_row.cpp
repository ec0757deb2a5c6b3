#include "ui/common/figure_row.h"

namespace herdlock::ui {

void FigureRow::setFigures(const std::vector<Fact>& figures) {
    while (m_cards.size() < figures.size()) {
        const auto [title, figure] = m_cards.emplace_back(new Label({}, "small"), new Label({}, "figure"));
        QFrame* card = newFrame("card");
        auto* column = new QVBoxLayout(card);
        column->setContentsMargins(15, 11, 8, 9);
        column->setSpacing(2);
        column->addWidget(title);
        column->addWidget(figure);
        figure->setWordWrap(false);
        addWidget(card, 1);
    }
    for (std::size_t place = 0; const Fact& fact : figures) {
        const auto [title, figure] = m_cards[place++];
        title->display(fact.name);
        figure->display(fact.value, fact.tone);
        figure->setAccessibleDescription(fact.name);
    }
}

} // namespace herdlock::ui
