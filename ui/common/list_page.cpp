#include "ui/common/list_page.h"

#include "base/text/display.h"

#include <QGraphicsOpacityEffect>
#include <QHeaderView>
#include <QShortcut>

namespace herdlock::ui {

ListPage::ListPage(const char* name, const QString& filterHint, QWidget* parent) : Page(name, parent) {
    m_filter->setObjectName("filter");
    m_filter->setPlaceholderText(filterHint);
    m_filter->setAccessibleName(filterHint);
    m_filter->setClearButtonEnabled(true);
    leadToList(m_filter);
    m_pause->setCheckable(true);
    m_pause->setMinimumWidth(92);
    m_pause->setToolTip(tr("Freeze the list (Space)"));
    connect(m_pause, &QPushButton::toggled, this, [this](bool paused) {
        m_pause->setText(paused ? tr("Resume") : tr("Pause"));
        if (!paused) {
            refresh();
        }
        emit statusChanged();
    });
}

void ListPage::assemble(const Parts& parts) {
    const auto [table, detail, summary, tool, below, pausable] = parts;
    m_table = table;
    auto* list = new QWidget;
    auto* column = new QVBoxLayout(list);
    column->setContentsMargins({});
    column->setSpacing(12);
    if (summary != nullptr) {
        column->addLayout(summary);
    }
    auto* tools = new QHBoxLayout;
    column->addLayout(tools);
    tools->addWidget(m_filter, 1);
    if (tool != nullptr) {
        tools->addWidget(tool);
    }
    tools->addWidget(m_pause);
    column->addWidget(m_warning);
    column->addWidget(m_tables, 1);
    if (below != nullptr) {
        column->addWidget(below);
    }
    m_pause->setEnabled(pausable);
    m_pause->setHidden(!pausable);

    m_splitter->setHandleWidth(14);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(list);
    m_splitter->addWidget(detail);
    m_splitter->setStretchFactor(0, 1);
    m_splitter->setSizes({760, 354});
    auto* frame = new QVBoxLayout(this);
    frame->setContentsMargins(20, 16, 20, 14);
    frame->addWidget(m_splitter);
    showTable(table);

    // Only in a table: elsewhere Space presses a button or types.
    auto* pause = new QShortcut(Qt::Key_Space, m_tables, this, &ListPage::togglePause);
    pause->setContext(Qt::WidgetWithChildrenShortcut);
}

void ListPage::showTable(LiveTable* table) {
    if (m_tables->indexOf(table) < 0) {
        m_tables->addWidget(table);
    }
    m_tables->setCurrentWidget(table);
    setFocusProxy(table);
}

void ListPage::focusFilter() {
    m_filter->setFocus();
    m_filter->selectAll();
}

void ListPage::setOutdated(bool outdated) {
    if (outdated != (graphicsEffect() != nullptr)) {
        auto* grey = outdated ? new QGraphicsOpacityEffect : nullptr;
        setGraphicsEffect(grey);
        if (outdated) {
            grey->setOpacity(0.5);
        } else {
            refresh();
        }
    }
}

QVariantList ListPage::saveLayout() const {
    return {m_splitter->saveState(), m_table->horizontalHeader()->saveState()};
}

void ListPage::restoreLayout(const QVariantList& saved) {
    m_splitter->restoreState(saved.value(0).toByteArray());
    m_table->horizontalHeader()->restoreState(saved.value(1).toByteArray());
}

void ListPage::explainFailure(EmptyState& empty, const Error& error, const QString& whatStillWorks) {
    if (error.code == ErrorCode::Forbidden) {
        empty.explain(tr("Not allowed to look"), ops::displayText(error) + "\n" + whatStillWorks);
    } else {
        empty.explain(tr("The cache cannot be read now"), ops::displayText(error));
    }
}

std::vector<Error> ListPage::gapsOf(const Result<ScanSummary>& summary, const QString& capped) {
    if (!summary) {
        return {summary.error()};
    }
    return summary->endedEarly ? std::vector{Error{ErrorCode::TooBig, capped.toStdString()}} : summary->gaps;
}

void ListPage::showGaps(const std::vector<Error>& gaps, const std::vector<Error>& notes) {
    QStringList sentences = gaps.empty() ? QStringList() : QStringList(tr("This list is incomplete."));
    for (const auto* errors : {&gaps, &notes}) {
        std::ranges::transform(*errors, std::back_inserter(sentences),
                               [](const Error& each) { return ops::displayText(each); });
    }
    // A lost connection has a banner of its own.
    const bool greyed = graphicsEffect() != nullptr;
    m_warning->say(Tone::Warning, greyed ? QString() : sentences.join(' '));
}

} // namespace herdlock::ui
