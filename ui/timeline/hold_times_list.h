#pragma once

#include "monitor/history/history.h"
#include "ui/common/cells_table.h"

#include <QSplitter>

namespace herdlock::ui {

/// How long each family's locks were held, beside the time that this suggests for the one that is picked.
class HoldTimesList : public QSplitter {
    Q_OBJECT

public:
    HoldTimesList();

    void display(std::vector<ops::FamilyHoldTimes> families);
    [[nodiscard]] LiveTable& table() const { return *m_table; }

signals:
    void declarationRequested(const herdlock::ops::FamilyHoldTimes& family);

private:
    class Detail;

    [[nodiscard]] const ops::FamilyHoldTimes* selected() const;
    void showSelection();

    std::vector<ops::FamilyHoldTimes> m_families;
    CellsTable* m_table;
    QAction* m_declare;
    Detail* m_detail = nullptr;
};

} // namespace herdlock::ui
