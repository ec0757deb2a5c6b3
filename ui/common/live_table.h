#pragma once

#include "ui/common/empty_state.h"
#include "ui/common/live_model.h"

#include <QTableView>
#include <QTimer>

namespace herdlock::ui {

/// Shows a LiveModel. It keeps its place through updates, repaints each second so that times count down,
/// and knows when the operator is picking a row.
class LiveTable : public QTableView {
    Q_OBJECT

public:
    LiveTable(LiveModel* model, const QString& accessibleName);

    /// Shown while there are no rows.
    EmptyState& emptyState() { return *m_emptyState; }
    /// Nothing if several are.
    [[nodiscard]] std::optional<int> selectedRow() const;
    /// Each run of selected rows, from its first to one past its last, in order.
    [[nodiscard]] std::vector<std::pair<int, int>> selectedSpans() const;
    [[nodiscard]] int selectedCount() const;
    [[nodiscard]] std::pair<int, int> visibleRows() const;
    /// The pointer or the keys were at work here a moment ago, or a menu is open. Rows should not move.
    [[nodiscard]] bool isPicking() const { return m_picking.isActive(); }
    /// Lets the header be clicked. The page does the sorting, on a worker if need be.
    void enableSorting(int column);
    /// Offers Ctrl+C for this column of the selected rows.
    void addCopyAction(const QString& text, int column);

signals:
    void rowPicked(int row);
    void pickingEnded();

protected:
    bool viewportEvent(QEvent* event) override;
    void updateGeometries() override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void foldIfNarrow();
    void rememberPlace();
    void restorePlace();

    const LiveModel& m_model;
    CellDelegate* m_delegate = new CellDelegate(this);
    EmptyState* m_emptyState = new EmptyState;
    QTimer m_picking;
    QTimer m_ticker;
    QPersistentModelIndex m_anchor;
    int m_anchorOffset = 0;
    int m_elastic = 0; ///< The column that takes the room that is left.
};

} // namespace herdlock::ui
