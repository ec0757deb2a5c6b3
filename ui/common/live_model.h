#pragma once

#include "ui/common/cell_delegate.h"

#include <QAbstractTableModel>

namespace herdlock::ui {

struct Column {
    QString title{};
    int width = 0; ///< 0 takes the room that is left.
    Qt::Alignment alignment = Qt::AlignLeft;
    bool folds = false; ///< In a narrow table its text moves under that of the column that takes the room.
};

/// A table whose rows are replaced wholesale, again and again. Rows have names, by which the selection
/// and the scroll position follow them.
class LiveModel : public QAbstractTableModel {
    Q_OBJECT

public:
    LiveModel(std::vector<Column> columns, QObject* parent)
        : QAbstractTableModel(parent), m_columns(std::move(columns)) {}

    [[nodiscard]] const std::vector<Column>& columns() const { return m_columns; }
    [[nodiscard]] virtual std::string nameAt(int row) const = 0;
    [[nodiscard]] virtual std::optional<int> rowOf(const std::string& name) const;

    /// Without the blank rows of makeRoomFor().
    [[nodiscard]] int size() const { return m_rows; }
    /// A view takes about 10 ms for each million rows that it gains. This adds some of them as blank rows, so
    /// that it can be called between events. True once there is room for `count`.
    bool makeRoomFor(std::size_t count);
    void dropBlankRows();

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const final {
        return parent.isValid() ? 0 : m_announcedRows;
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const final;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const final;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const final;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const final;

protected:
    [[nodiscard]] virtual Cell cellAt(int row, int column) const = 0;
    /// `swapIn` puts `count` new rows in place of the old ones.
    void replaceRows(std::size_t count, const std::function<void()>& swapIn);

private:
    void addBlankRowsUpTo(int rows);

    std::vector<Column> m_columns;
    int m_rows = 0;
    int m_announcedRows = 0; ///< With the blank ones.
};

} // namespace herdlock::ui
