#include "ui/recipes/match_list.h"

#include <QHeaderView>
#include <QVBoxLayout>

namespace herdlock::ui {

MatchList::MatchList(std::shared_ptr<ops::Session> session, QThreadPool& pool, QString saved)
    : m_session(std::move(session)),
      m_saved(std::move(saved)),
      m_searcher(pool),
      m_table(
          new CellsTable({{tr("Key")}, {tr("Recipe"), 170, Qt::AlignRight}}, tr("Cached keys that match"))) {
    m_table->horizontalHeader()->hide();
    m_table->setCompact(5);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(m_summary);
    column->addWidget(m_table);

    m_typing.setSingleShot(true);
    m_typing.callOnTimeout(this, &MatchList::search);
    // A glimpse is not worth a whole sweep of a large cache.
    m_patience.setSingleShot(true);
    m_patience.callOnTimeout(&m_searcher, &JobRunner::requestStop);
    connect(m_table, &LiveTable::rowPicked, this, [this](int row) {
        emit keyPicked(ops::parseKey(m_session->masks().displayText(m_table->nameAt(row))));
    });
    showMatches();
}

void MatchList::setRecipe(const QString& name, const std::optional<ops::KeyPattern>& pattern,
                          const QStringList& caches) {
    m_name = name;
    m_caches = caches;
    if (pattern != m_pattern) {
        m_typing.start(m_pattern ? 400ms : 0ms);
        m_pattern = pattern;
        m_found.reset();
        m_searcher.drop();
    }
    showMatches();
}

void MatchList::search() {
    constexpr std::size_t mostMatches = 1000;
    if (!m_pattern) {
        return;
    }
    m_patience.start(3s);
    m_searcher.run(
        [session = m_session, pattern = *m_pattern](const Job& job) {
            return ops::LiveMatches::of(*session, pattern, mostMatches, job.stopToken());
        },
        [this, example = m_pattern->example()](const ops::LiveMatches& found) {
            m_found = found;
            showMatches();
            emit keySuggested(found.keys.empty() || m_session->masks().hides(found.keys.front())
                                  ? example
                                  : found.keys.front());
        });
}

void MatchList::showMatches() {
    EmptyState& empty = m_table->emptyState();
    m_summary->display(tr("Cached keys that match"));
    if (!m_pattern || !m_found) {
        empty.explain({}, m_pattern ? tr("Looking…") : tr("Type a pattern, such as product:{id} or report:*"));
        m_table->setRows({});
        return;
    }
    ops::Recipes rivals = *m_session->recipes().current();
    std::erase_if(rivals.all, [this](const ops::Recipe& each) { return each.name == m_saved; });
    rivals.all.push_back({.name = m_name, .pattern = *m_pattern, .caches = m_caches});
    CellsTable::Rows rows;
    std::size_t lost = 0;
    for (const std::string& key : m_found->keys) {
        const ops::Recipe* winner = rivals.find(key);
        const bool isOurs = winner == &rivals.all.back();
        rows.push_back(
            {key,
             {{m_session->masks().displayText(key), isOurs ? Tone::Plain : Tone::Muted, Cell::Form::Name},
              {isOurs ? QString() : tr("uses '%1'").arg(winner->name), Tone::Warning}}});
        lost += isOurs ? 0U : 1U;
    }
    if (!rows.empty()) {
        m_summary->display(
            (m_found->whole ? tr("Cached keys that match: %L1") : tr("Cached keys that match: at least %L1"))
                .arg(rows.size()) +
            (lost == 0 ? QString() : tr(", of which another recipe is used for %L1").arg(lost)));
    }
    if (m_found->problem) {
        empty.explain({}, ops::displayText(*m_found->problem));
    } else {
        empty.explain({}, m_found->whole ? tr("None is cached now.")
                                         : tr("None in the part of the cache that was looked at."));
    }
    m_table->setRows(std::move(rows));
}

} // namespace herdlock::ui
