#pragma once

#include "ui/common/figure_row.h"
#include "ui/common/live_table.h"
#include "ui/common/page.h"
#include "ui/fleet/fleet_model.h"
#include "ui/profiles/connector.h"

#include <QComboBox>
#include <QLineEdit>

namespace herdlock::ui {

/// Every saved cache in a row, worst first.
class FleetPage : public Page {
    Q_OBJECT

public:
    FleetPage(Connector& connector, Fleet& fleet);

    /// It must live until another is set.
    void setFleet(Fleet& fleet);

    [[nodiscard]] QString status() const override;
    void refresh() override;
    void focusFilter() override;
    [[nodiscard]] QVariantList saveLayout() const override { return {}; }
    void restoreLayout(const QVariantList& /*saved*/) override {}

signals:
    /// By the operator, who then wants no contact with it.
    void monitoringStopped(const QString& name);

private:
    void createActions();
    void showRows(bool mayHoldStill);
    void showFigures(const std::vector<FleetModel::Row>& rows);
    void showGroups(const std::vector<FleetModel::Row>& rows);
    void open(int row);
    void toggleMonitoring(int row);
    void showEvent(QShowEvent* /*event*/) override { showRows(false); }

    Connector& m_connector;
    Fleet* m_fleet = nullptr;
    QMetaObject::Connection m_changes;
    QTimer m_gathering; ///< Fifty monitors publish many times a second.
    QString m_waiting;
    FleetModel* m_model = new FleetModel(this);
    LiveTable* m_table = new LiveTable(m_model, tr("All caches"));
    FigureRow* m_figures = new FigureRow;
    QLineEdit* m_filter = new QLineEdit;
    QComboBox* m_group = new QComboBox;
};

} // namespace herdlock::ui
