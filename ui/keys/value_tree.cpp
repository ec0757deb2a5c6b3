#include "ui/keys/value_tree.h"

#include "ui/common/theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>

namespace herdlock::ui {
namespace {

/// Laying out more would stall the window, and no column is so wide.
constexpr qsizetype longestCell = 300;
constexpr int wholeText = Qt::UserRole;

/// Hides what neither matches nor leads to a match, and gives the number of matches.
int showMatches(QTreeWidgetItem* item, const QString& wanted, bool isInMatch) {
    const auto has = [&](int column) {
        return item->data(column, wholeText).toString().contains(wanted, Qt::CaseInsensitive);
    };
    const bool isMatch = !wanted.isEmpty() && (has(0) || has(1));
    int below = 0;
    for (int child = 0; child < item->childCount(); ++child) {
        below += showMatches(item->child(child), wanted, isInMatch || isMatch);
    }
    item->setHidden(!wanted.isEmpty() && !isMatch && !isInMatch && below == 0);
    if (below > 0) {
        item->setExpanded(true);
    }
    return below + (isMatch ? 1 : 0);
}

} // namespace

ValueTree::ValueTree() {
    m_search->setObjectName("searchValue");
    m_search->setPlaceholderText(tr("Search names and values"));
    m_search->setAccessibleName(m_search->placeholderText());
    m_search->setClearButtonEnabled(true);
    m_search->setProperty("look", "compact");
    m_matches->setProperty("look", "small");
    m_matches->hide();
    QFont font = fixedFont();
    font.setPointSizeF(font.pointSizeF() * 0.9);
    m_tree->setFont(font);
    m_tree->setObjectName("members");
    m_tree->setAccessibleName(tr("Members of the value"));
    m_tree->setUniformRowHeights(true);
    m_tree->setIndentation(14);
    m_tree->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_tree->addAction(tr("Copy this member"), QKeySequence::Copy, this, &ValueTree::copyCurrent)
        ->setShortcutContext(Qt::WidgetShortcut);

    auto* row = new QHBoxLayout;
    row->addWidget(m_search, 1);
    row->addWidget(m_matches);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addLayout(row);
    column->addWidget(m_tree, 1);
    connect(m_search, &QLineEdit::textChanged, this, &ValueTree::search);
}

void ValueTree::setRows(const QStringList& headings, const ops::ValueRows& rows) {
    if (rows == m_rows) {
        return;
    }
    m_rows = rows;
    m_tree->clear();
    m_tree->setColumnCount(static_cast<int>(headings.size()));
    m_tree->setHeaderLabels(headings);
    QList<QTreeWidgetItem*> top;
    std::vector<QTreeWidgetItem*> parents;
    bool isNested = false;
    int widest = m_tree->fontMetrics().horizontalAdvance(headings.value(0));
    for (const ops::ValueRow& row : rows) {
        parents.resize(static_cast<std::size_t>(row.depth));
        auto* item =
            parents.empty() ? top.emplace_back(new QTreeWidgetItem) : new QTreeWidgetItem(parents.back());
        for (int column = 0; const QString& text : {row.name, row.value}) {
            item->setText(column, text.left(longestCell));
            item->setToolTip(column, text.size() > 20 ? plainToolTip(text.left(1000)) : QString());
            item->setData(column++, wholeText, text);
        }
        widest = std::max(widest, m_tree->fontMetrics().averageCharWidth() *
                                          static_cast<int>(std::min<qsizetype>(row.name.size(), 18)) +
                                      m_tree->indentation() * std::min(row.depth, 2));
        isNested |= row.depth > 0;
        parents.push_back(item);
    }
    m_tree->addTopLevelItems(top);
    m_tree->setRootIsDecorated(isNested);
    m_tree->header()->resizeSection(0, widest + (isNested ? 40 : 26));
    // A small value is read at a glance.
    if (constexpr std::size_t few = 40; rows.size() <= few) {
        m_tree->expandAll();
    }
    search();
}

void ValueTree::search() {
    const QString wanted = m_search->text().trimmed();
    int matches = 0;
    for (int row = 0; row < m_tree->topLevelItemCount(); ++row) {
        matches += showMatches(m_tree->topLevelItem(row), wanted, false);
    }
    m_matches->setText(tr("%L1 found in the %L2 rows shown").arg(matches).arg(m_rows.size()));
    m_matches->setVisible(!wanted.isEmpty());
}

void ValueTree::copyCurrent() {
    if (const QTreeWidgetItem* item = m_tree->currentItem()) {
        QGuiApplication::clipboard()->setText(item->data(m_tree->columnCount() - 1, wholeText).toString());
    }
}

} // namespace herdlock::ui
