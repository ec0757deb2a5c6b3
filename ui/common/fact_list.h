#pragma once

#include "ui/common/label.h"

#include <QGridLayout>

#include <functional>

namespace herdlock::ui {

struct Fact {
    QString name{};
    QString value{}; ///< A fact without one is left out.
    Tone tone = Tone::Plain;
    std::function<void()> follow{}; ///< Makes the value a link.
};

/// Names on the left, values on the right.
class FactList : public QWidget {
    Q_OBJECT

public:
    FactList();

    void setFacts(const std::vector<Fact>& facts);

private:
    QGridLayout* m_grid = new QGridLayout(this);
    std::vector<std::pair<Label*, Label*>> m_rows;
    std::vector<Fact> m_facts;
};

} // namespace herdlock::ui
