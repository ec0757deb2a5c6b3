#pragma once

#include "base/values/value_rows.h"
#include "ui/common/label.h"

#include <QLineEdit>
#include <QTreeWidget>

namespace herdlock::ui {

/// The members of a value, as a tree or, if none has members of its own, as a table. It can be searched.
class ValueTree : public QWidget {
    Q_OBJECT

public:
    ValueTree();

    /// The same rows again change nothing, so what is unfolded stays so.
    void setRows(const QStringList& headings, const ops::ValueRows& rows);

private:
    void search();
    void copyCurrent();

    ops::ValueRows m_rows;
    QLineEdit* m_search = new QLineEdit;
    QLabel* m_matches = new QLabel;
    QTreeWidget* m_tree = new QTreeWidget;
};

} // namespace herdlock::ui
