#pragma once

#include "ui/common/badge.h"

#include <QStyledItemDelegate>

#include <optional>

namespace herdlock::ui {

/// All that there is to one cell of a table.
struct Cell {
    enum class Form { Text, Name, Pill };
    static constexpr int role = Qt::UserRole;

    QString text{};
    Tone tone = Tone::Plain;
    Form form = Form::Text;
    std::optional<double> bar{};  ///< A share from 0 to 1, drawn in the tone before plain text.
    QString toolTip{};            ///< The text itself, if empty.
    std::vector<double> spread{}; ///< Shares from 0 to 1, drawn as a small histogram in place of the text.
};

/// Draws the Cell that a model gives for Cell::role.
class CellDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace herdlock::ui

Q_DECLARE_METATYPE(herdlock::ui::Cell)
