#include "ui/recipes/recipes_page.h"

#include "monitor/queries/live_matches.h"
#include "ui/common/question.h"
#include "ui/recipes/recipe_dialog.h"

namespace herdlock::ui {
namespace {

/// Those that another recipe wins are left to it.
Result<ops::KeyList> cachedKeysOf(const ops::Session& session, const ops::Recipe& recipe, const QString& title,
                                  const std::stop_token& stop) {
    auto found = ops::LiveMatches::of(session, recipe.pattern, ops::mostWarmKeys + 1, stop);
    if (found.problem) {
        return tl::unexpected(*found.problem);
    }
    return ops::checkKeyCount(found.whole ? found.keys.size() : SIZE_MAX).map([&] {
        std::erase_if(found.keys, [&, names = session.lockNames()](const std::string& key) {
            const ops::Recipe* winner = names.recipes().find(key);
            return winner == nullptr || winner->name != recipe.name;
        });
        return ops::KeyList{std::move(found.keys), title};
    });
}

} // namespace

RecipesPage::RecipesPage(std::shared_ptr<ops::Session> session, ActivityList& activities, QThreadPool& pool,
                         QWidget* parent)
    : ListPage("recipes", tr("Filter recipes, or type a key (Ctrl+F)"), parent),
      m_session(std::move(session)),
      m_activities(activities),
      m_pool(pool) {
    createActions();
    m_detail = new RecipeDetail(m_edit, m_warm, m_remove);
    QPushButton* add = newButton(tr("New recipe…"), "newRecipe");
    assemble({.table = m_table, .detail = m_detail, .tool = add, .pausable = false});

    connect(add, &QPushButton::clicked, this, [this] { edit(std::nullopt); });
    connect(&filter(), &QLineEdit::textChanged, this, &RecipesPage::showRecipes);
    connect(m_table, &LiveTable::rowPicked, this, &RecipesPage::showSelection);
    connect(m_table, &LiveTable::activated, m_edit, &QAction::trigger);
    m_ticker.callOnTimeout(this, [this] {
        if (isVisible() && !m_table->isPicking() && !m_reader.isBusy()) {
            refresh();
        }
    });
    m_ticker.start(1s);
    showRecipes();
}

void RecipesPage::createActions() {
    m_edit = m_table->addAction(tr("Edit and try…"), QKeySequence("Ctrl+R"), this,
                                [this] { edit(selected().recipe); });
    m_edit->setObjectName("edit");
    m_warm =
        m_table->addAction(tr("Warm its keys…"), QKeySequence("Ctrl+G"), this, &RecipesPage::requestWarming);
    m_warm->setObjectName("warmKeys");
    m_remove = m_table->addAction(tr("Delete…"), QKeySequence("Ctrl+D"), this, &RecipesPage::remove);
    m_remove->setObjectName("delete");
    m_table->addCopyAction(tr("Copy pattern"), RecipeModel::PatternField);
}

void RecipesPage::refresh() {
    m_reader.run([session = m_session](Job&) { return session->recipes().reload(); },
                 [this](const auto&) { showRecipes(); });
}

void RecipesPage::reveal(const QString& name) {
    filter().clear();
    showRecipes();
    m_table->selectRow(m_model->rowOf(name.toStdString()).value_or(0));
}

RecipeModel::Row RecipesPage::selected() const {
    const auto row = m_table->selectedRow();
    return row ? m_model->at(*row) : RecipeModel::Row();
}

void RecipesPage::edit(const std::optional<ops::Recipe>& recipe) {
    auto* dialog =
        new RecipeDialog(m_session, m_pool, recipe,
                         recipe.value_or(ops::Recipe{.caches = {m_session->profile().title()}}), this);
    connect(dialog, &RecipeDialog::saved, this, &RecipesPage::reveal);
    dialog->open();
}

void RecipesPage::requestWarming() {
    if (const auto recipe = selected().recipe) {
        const QString title = tr("the cached keys of '%1'").arg(recipe->name);
        emit warmRequested({title,
                            [session = m_session, recipe = *recipe,
                             title](const ops::ListChoice&, const std::stop_token& stop) -> ops::ListResult {
                                return cachedKeysOf(*session, recipe, title, stop);
                            }});
    }
}

void RecipesPage::remove() {
    const QString name = selected().name;
    askQuestion(this, tr("Delete the recipe '%1' and its file? Cached values stay as they are.").arg(name),
                tr("Delete"), [this, name] {
                    m_remover.run([session = m_session, name](Job&) { return session->recipes().remove(name); },
                                  [this](const Result<void>& removed) {
                                      if (removed) {
                                          showRecipes();
                                      } else {
                                          m_activities.notify(Tone::Bad, ops::displayText(removed.error()));
                                      }
                                  });
                });
}

void RecipesPage::showRecipes() {
    const auto recipes = m_session->recipes().current();
    m_model->setRecipes(*recipes, filter().text());
    if (recipes->all.empty() && recipes->elsewhere.empty() && recipes->broken.empty()) {
        m_table->emptyState().explain(
            tr("No recipes yet"),
            tr("A recipe says how a family of keys is rebuilt: by a command, over HTTP, with SQL, or by the application itself. With one, a stuck lock is repaired in two clicks, and thousands of keys are warmed at once."));
    } else {
        m_table->emptyState().explain(
            tr("No recipe matches"),
            recipes->nearMiss(ops::parseKey(filter().text().trimmed()))
                .value_or(tr("None has this in its name or pattern, and none rebuilds such a key.")));
    }
    if (!m_table->selectedRow()) {
        m_table->selectRow(0);
    }
    showSelection();
    emit statusChanged();
}

void RecipesPage::showSelection() {
    const RecipeModel::Row row = selected();
    m_edit->setEnabled(row.recipe.has_value());
    m_warm->setEnabled(row.recipe && row.recipe->isFor(m_session->profile()));
    m_remove->setEnabled(!row.name.isEmpty());
    m_detail->display(row.name.isEmpty() ? nullptr : &row, *m_session);
}

QString RecipesPage::status() const {
    const auto recipes = m_session->recipes().current();
    return tr("Recipes: %L1 · broken: %L2 · in %3")
        .arg(recipes->all.size() + recipes->elsewhere.size())
        .arg(recipes->broken.size())
        .arg(m_session->recipes().directory());
}

} // namespace herdlock::ui
