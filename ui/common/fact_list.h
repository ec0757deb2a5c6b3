#pragma once

#include "ui/common/label.h"

#include <QGridLayout>

namespace herdlock::ui {

struct Fact {
    QString name{};
    QString value{}; ///< A fact without one is left out.
    Tone tone = Tone::Plain;
    bool isLink = false;
};

/// Names on the left, values on the right.
class FactList : public QWidget {
    Q_OBJECT

public:
    FactList();

    void setFacts(const std::vector<Fact>& facts);

signals:
    void linkActivated();

private:
    QGridLayout* m_grid = new QGridLayout(this);
    std::vector<std::pair<Label*, Label*>> m_rows;
};

} // namespace herdlock::ui
