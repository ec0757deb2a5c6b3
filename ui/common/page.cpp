#include "ui/common/page.h"

#include "ops/display.h"

#include <QGraphicsOpacityEffect>
#include <QHeaderView>
#include <QShortcut>

namespace herdlock::ui {

Page::Page(const char* name, const QString& filterHint) {
    setObjectName(name);
    m_filter->setObjectName("filter");
    m_filter->setPlaceholderText(filterHint);
    m_filter->setAccessibleName(filterHint);
    m_filter->setClearButtonEnabled(true);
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

void Page::assemble(const Parts& parts) {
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
    column->addWidget(table, 1);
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
    setFocusProxy(table);

    // Only in the table: elsewhere Space presses a button or types.
    auto* pause = new QShortcut(Qt::Key_Space, table, this, &Page::togglePause);
    pause->setContext(Qt::WidgetShortcut);
}

void Page::focusFilter() {
    m_filter->setFocus();
    m_filter->selectAll();
}

void Page::setOutdated(bool outdated) {
    if (outdated != (graphicsEffect() != nullptr)) {
        auto* grey = outdated ? new QGraphicsOpacityEffect : nullptr;
        setGraphicsEffect(grey);
        outdated ? grey->setOpacity(0.5) : refresh();
    }
}

QVariantList Page::saveLayout() const {
    return {m_splitter->saveState(), m_table->horizontalHeader()->saveState()};
}

void Page::restoreLayout(const QVariantList& saved) {
    m_splitter->restoreState(saved.value(0).toByteArray());
    m_table->horizontalHeader()->restoreState(saved.value(1).toByteArray());
}

QString Page::describeSweep(const ScanSummary& summary, std::size_t nodes, Millis age) {
    QString text = summary.keysSwept ? tr("%L1 keys swept").arg(*summary.keysSwept) : tr("Swept");
    if (nodes > 1) {
        text += " " + tr("on %1 of %2 nodes").arg(nodes - summary.missingNodes.size()).arg(nodes);
    }
    return tr("%1, %2 ago").arg(text, ops::shown(std::chrono::floor<std::chrono::seconds>(age)));
}

void Page::explainFailure(const Error& error, const QString& whatStillWorks) {
    if (error.code == ErrorCode::Forbidden) {
        m_table->emptyState().explain(tr("Not allowed to look"), ops::shown(error) + "\n" + whatStillWorks);
    } else {
        m_table->emptyState().explain(tr("Cannot look just now"), ops::shown(error));
    }
}

std::vector<Error> Page::gapsOf(const Result<ScanSummary>& summary, const QString& capped) {
    if (!summary) {
        return {summary.error()};
    }
    return summary->endedEarly ? std::vector{Error{ErrorCode::TooBig, capped.toStdString()}}
                               : summary->missingNodes;
}

void Page::showGaps(const std::vector<Error>& gaps) {
    QStringList causes;
    std::ranges::transform(gaps, std::back_inserter(causes), [](const Error& gap) { return ops::shown(gap); });
    // A lost connection has a banner of its own.
    const bool greyed = graphicsEffect() != nullptr;
    m_warning->say(Tone::Warning, gaps.empty() || greyed
                                      ? QString()
                                      : tr("This list is incomplete. %1").arg(causes.join(' ')));
}

} // namespace herdlock::ui
