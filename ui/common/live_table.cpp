#include "ui/common/live_table.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QEvent>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>
#include <QVBoxLayout>

namespace herdlock::ui {

using namespace std::chrono_literals;

namespace {

/// Names a folded column where its text has gone, and marks the sorted column in its title.
class ColumnHeader : public QHeaderView {
public:
    explicit ColumnHeader(const LiveModel& model) : QHeaderView(Qt::Horizontal), m_model(model) {
        setSectionsClickable(true);
    }

protected:
    void initStyleOptionForIndex(QStyleOptionHeader* option, int logicalIndex) const override {
        QHeaderView::initStyleOptionForIndex(option, logicalIndex);
        const auto& columns = m_model.columns();
        if (const auto folding = std::ranges::find_if(columns, &Column::folds);
            folding != columns.end() && isSectionHidden(static_cast<int>(folding - columns.begin())) &&
            columns.at(static_cast<std::size_t>(logicalIndex)).width == 0) {
            option->text += " / " + folding->title;
        }
        // The style would draw its arrow over a title that is aligned to the right.
        if (std::exchange(option->sortIndicator, QStyleOptionHeader::None) != QStyleOptionHeader::None) {
            option->text += sortIndicatorOrder() == Qt::AscendingOrder ? " ↑" : " ↓";
        }
    }

private:
    const LiveModel& m_model;
};

} // namespace

LiveTable::LiveTable(LiveModel* model, const QString& accessibleName) : m_model(*model) {
    setHorizontalHeader(new ColumnHeader(*model));
    QTableView::setModel(model);
    // All rows are equally high. The header of Qt 6.4 would still go through millions of them at each change of
    // order.
    disconnect(model, &LiveModel::layoutAboutToBeChanged, verticalHeader(), nullptr);
    disconnect(model, &LiveModel::layoutChanged, verticalHeader(), nullptr);
    setAccessibleName(accessibleName);
    setItemDelegate(m_delegate);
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
        m_elastic = column.width == 0 ? section : m_elastic;
        setColumnWidth(section++, column.width);
    }
    horizontalHeader()->setSectionResizeMode(m_elastic, QHeaderView::Fixed);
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
        if (QApplication::activePopupWidget() != nullptr) {
            m_picking.start();
        } else {
            emit pickingEnded();
        }
    });
    m_ticker.callOnTimeout(viewport(), qOverload<>(&QWidget::update));
    m_ticker.start(1s);
}

std::optional<int> LiveTable::selectedRow() const {
    return selectedCount() == 1 ? std::optional(selectedSpans().front().first) : std::nullopt;
}

// selectedIndexes() would list every cell, and a million rows can be selected.
std::vector<std::pair<int, int>> LiveTable::selectedSpans() const {
    std::vector<std::pair<int, int>> spans;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        if (range.isValid() && range.left() == 0 && range.top() < m_model.size()) {
            spans.emplace_back(range.top(), std::min(range.bottom() + 1, m_model.size()));
        }
    }
    std::ranges::sort(spans);
    return spans;
}

int LiveTable::selectedCount() const {
    int count = 0;
    for (const auto& [first, end] : selectedSpans()) {
        count += end - first;
    }
    return count;
}

std::pair<int, int> LiveTable::visibleRows() const {
    const int last = rowAt(viewport()->height() - 1);
    return {std::max(rowAt(0), 0), last < 0 ? m_model.size() : std::min(last + 1, m_model.size())};
}

void LiveTable::enableSorting(int column) {
    horizontalHeader()->setSortIndicator(column, Qt::AscendingOrder);
    setSortingEnabled(true);
}

void LiveTable::addCopyAction(const QString& text, int column) {
    QAction* copy = addAction(text, QKeySequence::Copy, this, [this, column] {
        QStringList lines;
        for (auto [row, end] : selectedSpans()) {
            while (row < end) {
                lines += model()->index(row++, column).data().toString();
            }
        }
        if (!lines.isEmpty()) {
            QApplication::clipboard()->setText(lines.join('\n'));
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

void LiveTable::foldIfNarrow() {
    constexpr int roomForAName = 260;
    const auto& columns = m_model.columns();
    const auto folding = std::ranges::find_if(columns, &Column::folds);
    if (folding == columns.end()) {
        return;
    }
    const int column = static_cast<int>(folding - columns.begin());
    // Not by the viewport, or a scroll bar that comes with more rows would change the columns.
    const int others = horizontalHeader()->length() - columnWidth(m_elastic) - columnWidth(column);
    const bool isNarrow = width() - others - folding->width < roomForAName;
    m_delegate->fold(isNarrow ? std::optional(column) : std::nullopt, m_elastic);
    if (isColumnHidden(column) != isNarrow) {
        setColumnHidden(column, isNarrow);
    }
}

// QHeaderView::Stretch would let the column that says most shrink to nothing before the table scrolls.
void LiveTable::updateGeometries() {
    foldIfNarrow();
    const int narrowest = horizontalScrollBarPolicy() == Qt::ScrollBarAlwaysOff ? 0 : 120;
    const int others = horizontalHeader()->length() - columnWidth(m_elastic);
    setColumnWidth(m_elastic, std::max(viewport()->width() - others, narrowest));
    QTableView::updateGeometries();
}

void LiveTable::keyPressEvent(QKeyEvent* event) {
    m_picking.start();
    // The focus makes the first row current without selecting it, so Down would skip the worst row.
    if (event->key() == Qt::Key_Down && selectedCount() == 0 && currentIndex().row() == 0) {
        selectRow(0);
        return;
    }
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
