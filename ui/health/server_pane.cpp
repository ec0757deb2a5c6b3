#include "ui/health/server_pane.h"

#include "ui/health/server_facts.h"

namespace herdlock::ui {

ServerPane::ServerPane()
    : m_slowLog(new CellsTable({{tr("Command"), 190},
                                {tr("Key family")},
                                {tr("Took"), 100, Qt::AlignRight},
                                {tr("When"), 130, Qt::AlignRight}},
                               tr("Slow log"))),
      m_slabs(new CellsTable({{tr("Items up to"), 110, Qt::AlignRight},
                              {tr("Chunks in use")},
                              {tr("Pages"), 80, Qt::AlignRight},
                              {tr("Evicted"), 100, Qt::AlignRight},
                              {tr("Oldest unused for"), 140, Qt::AlignRight}},
                             tr("Slab classes"))) {
    setObjectName("serverPane");
    m_picker->setObjectName("node");
    m_picker->setAccessibleName(tr("Node"));
    m_picker->setSizeAdjustPolicy(QComboBox::AdjustToContents);

    // Two columns that each stack their cards, so that a short card leaves no hole.
    const std::array columns{new QVBoxLayout, new QVBoxLayout};
    auto* cards = new QHBoxLayout;
    cards->setSpacing(10);
    for (const ServerTopic& topic : serverTopics()) {
        QFrame* card = newFrame("card");
        auto* inside = new QVBoxLayout(card);
        inside->setContentsMargins(14, 10, 14, 10);
        inside->addWidget(new Label(topic.title, "section"));
        columns.at(m_cards.size() % 2)->addWidget(card);
        inside->addWidget(m_cards.emplace_back(new FactList));
        inside->addStretch();
    }
    for (QVBoxLayout* column : columns) {
        column->setSpacing(10);
        cards->addLayout(column, 1);
    }
    auto* figures = new QVBoxLayout(m_figures);
    figures->setContentsMargins({});
    figures->setSpacing(10);
    figures->addLayout(cards);
    figures->addWidget(m_tableTitle);
    figures->addWidget(m_slowLog);
    figures->addWidget(m_slabs);

    auto* whole = new QVBoxLayout(this);
    whole->setContentsMargins({});
    whole->addWidget(m_picker, 0, Qt::AlignLeft);
    whole->addWidget(m_problem);
    whole->addWidget(m_figures);
    whole->addStretch();
    connect(m_picker, &QComboBox::activated, this, &ServerPane::showChosen);
}

void ServerPane::display(const std::vector<ops::NodeHealth>& nodes, ServerKind kind) {
    if (!std::ranges::equal(nodes, m_nodes, {}, &ops::NodeHealth::name, &ops::NodeHealth::name)) {
        const QString chosen = m_picker->currentText();
        m_picker->clear();
        std::ranges::for_each(nodes, [this](const ops::NodeHealth& node) { m_picker->addItem(node.name); });
        m_picker->setCurrentText(chosen);
    }
    m_nodes = nodes;
    m_kind = kind;
    m_picker->setVisible(nodes.size() > 1);
    showChosen();
}

void ServerPane::choose(const QString& node) {
    m_picker->setCurrentText(node);
    showChosen();
}

void ServerPane::showChosen() {
    const ops::NodeHealth* node =
        m_nodes.empty() ? nullptr : &m_nodes.at(static_cast<std::size_t>(m_picker->currentIndex()));
    m_figures->setVisible(node != nullptr && node->stats);
    if (node == nullptr || !node->stats) {
        m_problem->say(node == nullptr ? Tone::Muted : Tone::Bad, node == nullptr
                                                                      ? tr("No node has been read yet.")
                                                                      : ops::displayText(node->stats.error()));
        return;
    }
    m_problem->clear();
    for (std::size_t index = 0; const ServerTopic& topic : serverTopics()) {
        const auto facts = topic.factsOf(*node);
        FactList* list = m_cards.at(index++);
        list->setFacts(facts);
        list->parentWidget()->setHidden(facts.empty());
    }

    const NodeStats& stats = *node->stats;
    const bool isRedis = m_kind == ServerKind::Redis;
    CellsTable* table = isRedis ? m_slowLog : m_slabs;
    auto rows = isRedis ? rowsOf(stats.slowCommands.value_or(std::vector<SlowCommand>())) : rowsOf(stats.slabs);
    m_tableTitle->display(isRedis ? tr("Slow log") : tr("Slab classes"));
    m_slowLog->setVisible(isRedis);
    m_slabs->setVisible(!isRedis);
    m_slowLog->emptyState().explain(
        {}, stats.slowCommands ? tr("The slow log is empty.")
                               : tr("The slow log cannot be read. That needs the command SLOWLOG GET."));
    m_slabs->emptyState().explain({}, tr("This server reports no slab class."));
    table->setCompact(std::clamp(static_cast<int>(rows.size()), 3, 12));
    table->setRows(std::move(rows));
}

} // namespace herdlock::ui
