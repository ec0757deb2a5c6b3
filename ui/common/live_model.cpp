#include "ui/common/live_model.h"

#include "ui/common/label.h"

#include <map>

namespace herdlock::ui {

std::optional<int> LiveModel::rowOf(const std::string& name) const {
    for (int row = 0; row < m_rows; ++row) {
        if (nameAt(row) == name) {
            return row;
        }
    }
    return std::nullopt;
}

int LiveModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

Qt::ItemFlags LiveModel::flags(const QModelIndex& index) const {
    return index.row() < m_rows ? QAbstractTableModel::flags(index) : Qt::NoItemFlags;
}

QVariant LiveModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || index.row() >= m_rows) {
        return {};
    }
    switch (role) {
    case Cell::role:
        return QVariant::fromValue(cellAt(index.row(), index.column()));
    case Qt::DisplayRole:
        return cellAt(index.row(), index.column()).text;
    case Qt::ToolTipRole: {
        const Cell cell = cellAt(index.row(), index.column());
        const QString& tip = cell.toolTip.isEmpty() ? cell.text : cell.toolTip;
        return tip.isEmpty() ? QVariant() : plainToolTip(tip);
    }
    case Qt::TextAlignmentRole:
        return headerData(index.column(), Qt::Horizontal, role);
    default:
        return {};
    }
}

QVariant LiveModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    const Column& column = m_columns[static_cast<std::size_t>(section)];
    if (role == Qt::TextAlignmentRole) {
        return static_cast<int>(column.alignment | Qt::AlignVCenter);
    }
    return role == Qt::DisplayRole ? column.title : QVariant();
}

void LiveModel::addBlankRowsUpTo(int rows) {
    if (rows > m_announcedRows) {
        beginInsertRows({}, m_announcedRows, rows - 1);
        m_announcedRows = rows;
        endInsertRows();
    }
}

void LiveModel::dropBlankRows() {
    if (m_rows < m_announcedRows) {
        beginRemoveRows({}, m_rows, m_announcedRows - 1);
        m_announcedRows = m_rows;
        endRemoveRows();
    }
}

bool LiveModel::makeRoomFor(std::size_t count) {
    constexpr int step = 250'000;
    const int rows = static_cast<int>(count);
    if (rows - m_announcedRows <= step) {
        return true;
    }
    addBlankRowsUpTo(m_announcedRows + step);
    return false;
}

// A layout change cannot alter the number of rows, so blank ones are added before it and removed after it.
void LiveModel::replaceRows(std::size_t count, const std::function<void()>& swapIn) {
    const int rows = static_cast<int>(count);
    addBlankRowsUpTo(rows);
    emit layoutAboutToBeChanged();
    const QModelIndexList held = persistentIndexList();
    std::map<int, std::string> names;
    for (const QModelIndex& index : held) {
        if (index.row() < m_rows) {
            names[index.row()] = nameAt(index.row());
        }
    }
    swapIn();
    m_rows = rows;
    std::map<int, std::optional<int>> moves;
    for (const auto& [row, name] : names) {
        moves[row] = rowOf(name);
    }
    for (const QModelIndex& old : held) {
        changePersistentIndex(old, index(moves[old.row()].value_or(-1), old.column()));
    }
    emit layoutChanged();
    dropBlankRows();
}

} // namespace herdlock::ui
