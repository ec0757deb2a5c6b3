#pragma once

#include "ui/common/fact_list.h"

#include <QHBoxLayout>

namespace herdlock::ui {

/// The cards at the top of a page, each with one large figure.
class FigureRow : public QHBoxLayout {
    Q_OBJECT

public:
    void setFigures(const std::vector<Fact>& figures);

private:
    std::vector<std::pair<Label*, Label*>> m_cards;
};

} // namespace herdlock::ui
