#pragma once

#include "diagnosis/health/health_history.h"
#include "ui/common/banner.h"
#include "ui/common/cells_table.h"
#include "ui/common/fact_list.h"

#include <QComboBox>

namespace herdlock::ui {

/// The figures of one node that the findings rest on.
class ServerPane : public QWidget {
    Q_OBJECT

public:
    ServerPane();

    void display(const std::vector<ops::NodeHealth>& nodes, ServerKind kind);
    /// Does nothing for one that there is not.
    void choose(const QString& node);

private:
    void showChosen();

    std::vector<ops::NodeHealth> m_nodes;
    ServerKind m_kind = ServerKind::Redis;
    QComboBox* m_picker = new QComboBox;
    Banner* m_problem = new Banner;
    QWidget* m_figures = new QWidget;
    std::vector<FactList*> m_cards;
    Label* m_tableTitle = new Label({}, "section");
    CellsTable* m_slowLog;
    CellsTable* m_slabs;
};

} // namespace herdlock::ui
