#pragma once

#include "ui/common/badge.h"

#include <QStyledItemDelegate>

#include <optional>

namespace herdlock::ui {

/// All that there is to one cell of a table.
struct Cell {
    enum class Form { Text, Name, Pill, TwoLines, Switch };
    /// A Switch is on unless its tone is Muted.
    static constexpr int role = Qt::UserRole;

    QString text{};
    Tone tone = Tone::Plain;
    Form form = Form::Text;
    std::optional<double> bar{};  ///< A share from 0 to 1, drawn in the tone before plain text.
    QString toolTip{};            ///< The text itself, if empty.
    std::vector<double> spread{}; ///< Shares from 0 to 1, drawn as a small histogram in place of the text.
    QString note{};               ///< In small print under the text.
    QList<QPointF> curve{}; ///< Drawn under the text, with both axes from 0 to 1. A y that is NaN is a gap.
    QString tag{};          ///< In small print at the right.
};

/// Draws the Cell that a model gives for Cell::role.
class CellDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    using QStyledItemDelegate::QStyledItemDelegate;

    /// The text of the column `from` is drawn under that of `into`. Without `from`, no column is folded.
    void fold(std::optional<int> from, int into);
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    std::optional<int> m_folded;
    int m_foldedInto = 0;
};

} // namespace herdlock::ui

Q_DECLARE_METATYPE(herdlock::ui::Cell)
