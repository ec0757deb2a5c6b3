#include "ui/common/live_table.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QEvent>
#include <QHeaderView>
#include <QScrollBar>
#include <QVBoxLayout>

namespace herdlock::ui {

using namespace std::chrono_literals;

LiveTable::LiveTable(LiveModel* model, const QString& accessibleName) {
    QTableView::setModel(model);
    setAccessibleName(accessibleName);
    setItemDelegate(new CellDelegate(this));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setMouseTracking(true);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollMode(ScrollPerItem);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 20);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setMinimumSectionSize(56);
    for (int section = 0; const Column& column : model->columns()) {
        horizontalHeader()->setSectionResizeMode(section, column.width == 0 ? QHeaderView::Stretch
                                                                            : QHeaderView::Interactive);
        setColumnWidth(section++, column.width);
    }
    (new QVBoxLayout(viewport()))->addWidget(m_emptyState);

    const auto showIfEmpty = [this, model] { m_emptyState->setVisible(model->rowCount() == 0); };
    connect(model, &LiveModel::rowsInserted, this, showIfEmpty);
    connect(model, &LiveModel::rowsRemoved, this, showIfEmpty);
    connect(model, &LiveModel::layoutAboutToBeChanged, this, &LiveTable::rememberPlace);
    connect(model, &LiveModel::layoutChanged, this, &LiveTable::restorePlace);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (const auto row = selectedRow()) {
            emit rowPicked(*row);
        }
    });

    m_picking.setSingleShot(true);
    m_picking.setInterval(3s);
    m_picking.callOnTimeout(this, [this] {
        QApplication::activePopupWidget() != nullptr ? m_picking.start() : emit pickingEnded();
    });
    m_ticker.callOnTimeout(viewport(), qOverload<>(&QWidget::update));
    m_ticker.start(1s);
}

std::optional<int> LiveTable::selectedRow() const {
    const QModelIndexList selected = selectedIndexes();
    return selected.isEmpty() ? std::nullopt : std::optional(selected.front().row());
}

std::pair<int, int> LiveTable::visibleRows() const {
    const int last = rowAt(viewport()->height() - 1);
    return {std::max(rowAt(0), 0), last < 0 ? model()->rowCount() : last + 1};
}

void LiveTable::enableSorting(int column) {
    horizontalHeader()->setSortIndicator(column, Qt::AscendingOrder);
    setSortingEnabled(true);
}

void LiveTable::addCopyAction(const QString& text, int column) {
    QAction* copy = addAction(text, QKeySequence::Copy, this, [this, column] {
        if (const auto row = selectedRow()) {
            QApplication::clipboard()->setText(model()->index(*row, column).data().toString());
        }
    });
    copy->setShortcutContext(Qt::WidgetShortcut);
}

bool LiveTable::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::MouseMove || event->type() == QEvent::MouseButtonPress ||
        event->type() == QEvent::Wheel) {
        m_picking.start();
    }
    return QTableView::viewportEvent(event);
}

void LiveTable::keyPressEvent(QKeyEvent* event) {
    m_picking.start();
    QTableView::keyPressEvent(event);
}

void LiveTable::rememberPlace() {
    const auto [first, end] = visibleRows();
    const int selected = selectedRow().value_or(-1);
    const int row = selected >= first && selected < end ? selected : first;
    // At the very top, new rows should come into view instead of pushing it down.
    m_anchor = first == 0 ? QModelIndex() : model()->index(row, 0);
    m_anchorOffset = row - first;
}

void LiveTable::restorePlace() {
    if (const QModelIndex anchor = std::exchange(m_anchor, {}); anchor.isValid()) {
        updateGeometries();
        verticalScrollBar()->setValue(anchor.row() - m_anchorOffset);
    }
}

} // namespace herdlock::ui
