#include "ui/fleet/fleet_page.h"

#include <QHeaderView>

namespace herdlock::ui {

using Row = FleetModel::Row;

FleetPage::FleetPage(Connector& connector, Fleet& fleet) : Page("caches", nullptr), m_connector(connector) {
    m_filter->setObjectName("filter");
    m_filter->setPlaceholderText(tr("Filter caches (Ctrl+F)"));
    m_filter->setAccessibleName(m_filter->placeholderText());
    m_filter->setClearButtonEnabled(true);
    m_group->setObjectName("group");
    m_group->setAccessibleName(tr("Group"));
    m_group->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_table->verticalHeader()->setDefaultSectionSize((2 * fontMetrics().height()) + 22);
    m_table->viewport()->setCursor(Qt::PointingHandCursor);
    setFocusProxy(m_table);
    leadToList(m_filter);
    createActions();

    QPushButton* add = newButton(tr("New connection…"), "newConnection");
    auto* tools = new QHBoxLayout;
    tools->addWidget(m_filter, 1);
    tools->addWidget(m_group);
    tools->addWidget(add);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(20, 16, 20, 14);
    column->setSpacing(12);
    column->addWidget(new Label(tr("All caches"), "title"));
    column->addLayout(m_figures);
    column->addLayout(tools);
    column->addWidget(m_table, 1);

    m_gathering.setSingleShot(true);
    m_gathering.setInterval(500ms);
    m_gathering.callOnTimeout(this, [this] { showRows(true); });
    connect(add, &QPushButton::clicked, this, [this] { m_connector.edit(std::nullopt); });
    connect(m_filter, &QLineEdit::textChanged, this, [this] { showRows(false); });
    connect(m_group, &QComboBox::activated, this, [this] { showRows(false); });
    connect(m_table, &LiveTable::pickingEnded, this, [this] { showRows(false); });
    connect(m_table, &LiveTable::clicked, this, [this](const QModelIndex& index) {
        if (index.column() == FleetModel::MonitoredField) {
            toggleMonitoring(index.row());
        } else {
            open(index.row());
        }
    });
    connect(&connector, &Connector::waiting, this, [this](const QString& what) {
        m_waiting = what;
        emit statusChanged();
    });
    setFleet(fleet);
}

void FleetPage::createActions() {
    const auto add = [this](const QString& text, const QList<QKeySequence>& keys, auto act) {
        QAction* action = m_table->addAction(text, this, [this, act] {
            if (const auto row = m_table->selectedRow()) {
                act(*row);
            }
        });
        action->setShortcuts(keys);
        action->setShortcutContext(Qt::WidgetShortcut);
    };
    add(tr("Open"), {Qt::Key_Return, Qt::Key_Enter}, std::bind_front(&FleetPage::open, this));
    add(tr("Monitor in the background, or stop"), {Qt::Key_M},
        std::bind_front(&FleetPage::toggleMonitoring, this));
    add(tr("Edit…"), {Qt::Key_F2}, [this](int row) {
        if (const auto& profile = m_model->at(row).profile; profile && !m_connector.isDemo()) {
            m_connector.edit(*profile);
        }
    });
}

void FleetPage::setFleet(Fleet& fleet) {
    m_fleet = &fleet;
    disconnect(m_changes);
    m_changes = connect(m_fleet, &Fleet::changed, this, [this] {
        if (isVisible() && !m_gathering.isActive()) {
            m_gathering.start();
        }
    });
    showRows(false);
}

void FleetPage::open(int row) {
    m_connector.openNamed(m_model->at(row).name);
}

void FleetPage::toggleMonitoring(int row) {
    if (m_connector.isDemo()) {
        emit m_connector.notice(Tone::Muted, tr("The demo's caches are always monitored."));
    } else if (const auto& profile = m_model->at(row).profile) {
        const ops::Profile toggled = *profile;
        m_connector.setMonitored(toggled.name, !toggled.isMonitored);
        if (toggled.isMonitored) {
            emit monitoringStopped(toggled.name);
        }
    }
}

void FleetPage::showRows(bool mayHoldStill) {
    auto rows = FleetModel::rowsOf(*m_fleet);
    showFigures(rows);
    showGroups(rows);
    m_table->emptyState().explain(rows.empty() ? tr("No connection is saved") : tr("No cache matches"),
                                  rows.empty() ? tr("Give a new connection a name, and it is listed here.")
                                               : QString());
    std::erase_if(rows, [this](const Row& row) {
        const QString group = row.profile ? row.profile->group : QString();
        const QString words =
            QStringList{row.name, group, row.profile ? row.profile->address() : QString()}.join('\n');
        return !words.contains(m_filter->text(), Qt::CaseInsensitive) ||
               (m_group->currentIndex() > 0 && group != m_group->currentText());
    });
    m_model->setRows(std::move(rows), mayHoldStill && m_table->isPicking());
    emit statusChanged();
}

void FleetPage::showFigures(const std::vector<Row>& rows) {
    using enum ops::Finding::Severity;
    const auto figure = [](const QString& title, qint64 count, Tone tone) {
        return Fact{title, QLocale().toString(count), count > 0 ? tone : Tone::Plain};
    };
    const auto critical = std::ranges::count(rows, Critical, &Row::severity);
    const auto warning = std::ranges::count(rows, Warning, &Row::severity);
    const auto well = std::ranges::count_if(rows, &Row::isWell);
    m_figures->setFigures(
        {figure(tr("Critical"), critical, Tone::Bad), figure(tr("Warning"), warning, Tone::Warning),
         figure(tr("Unknown or not seen"), std::ssize(rows) - critical - warning - well, Tone::Plain),
         figure(tr("Healthy"), well, Tone::Good)});
}

void FleetPage::showGroups(const std::vector<Row>& rows) {
    std::set<QString> names;
    for (const Row& row : rows) {
        if (row.profile && !row.profile->group.isEmpty()) {
            names.insert(row.profile->group);
        }
    }
    const QStringList groups = QStringList(tr("All groups")) + QStringList(names.begin(), names.end());
    if (m_group->property("groups") != groups) {
        const QString chosen = m_group->currentText();
        m_group->setProperty("groups", groups);
        m_group->clear();
        m_group->addItems(groups);
        m_group->setCurrentText(chosen);
    }
    m_group->setHidden(names.empty());
}

QString FleetPage::status() const {
    const auto& members = m_fleet->members();
    const auto live =
        std::ranges::count_if(members, [](const auto& each) { return each.second.feed != nullptr; });
    return m_waiting.isEmpty()
               ? tr("%L1 of %L2 caches are open or monitored · in the background, figures are read every 3 s and keys swept every 20 s or so")
                     .arg(live)
                     .arg(members.size())
               : m_waiting;
}

void FleetPage::refresh() {
    m_connector.reloadSaved();
    for (const auto& [name, member] : m_fleet->members()) {
        if (member.feed) {
            member.feed->refresh();
        }
    }
}

void FleetPage::focusFilter() {
    m_filter->setFocus();
    m_filter->selectAll();
}

} // namespace herdlock::ui
