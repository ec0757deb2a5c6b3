#pragma once

#include "ui/actions/activity_list.h"
#include "ui/actions/key_supply.h"
#include "ui/common/job_runner.h"
#include "ui/common/list_page.h"
#include "ui/recipes/recipe_detail.h"

namespace herdlock::ui {

/// The saved recipes. It follows their files, which people also edit by hand.
class RecipesPage : public ListPage {
    Q_OBJECT

public:
    RecipesPage(std::shared_ptr<ops::Session> session, ActivityList& activities, QThreadPool& pool,
                QWidget* parent);

    [[nodiscard]] QString status() const override;
    void refresh() override;
    /// The files are on this machine, whatever the server does.
    void setOutdated(bool /*outdated*/) override {}
    void reveal(const QString& name);

signals:
    void warmRequested(const herdlock::ui::KeySupply& keys);

private:
    [[nodiscard]] RecipeModel::Row selected() const;
    void createActions();
    void edit(const std::optional<ops::Recipe>& recipe);
    void requestWarming();
    void remove();
    void showRecipes();
    void showSelection();
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

    std::shared_ptr<ops::Session> m_session;
    ActivityList& m_activities;
    QThreadPool& m_pool;
    JobRunner m_reader{m_pool};
    JobRunner m_remover{m_pool};
    QTimer m_ticker;
    RecipeModel* m_model = new RecipeModel(this);
    LiveTable* m_table = new LiveTable(m_model, tr("Recipes"));
    RecipeDetail* m_detail = nullptr;
    QAction* m_edit = nullptr;
    QAction* m_warm = nullptr;
    QAction* m_remove = nullptr;
};

} // namespace herdlock::ui
