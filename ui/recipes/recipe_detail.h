#pragma once

#include "monitor/session/session.h"
#include "ui/common/banner.h"
#include "ui/common/detail_pane.h"
#include "ui/common/fact_list.h"
#include "ui/recipes/recipe_model.h"

namespace herdlock::ui {

/// One recipe: what it runs, what it stores, and which others it wins over or yields to.
class RecipeDetail : public DetailPane {
    Q_OBJECT

public:
    RecipeDetail(QAction* edit, QAction* warm, QAction* remove);

    /// Null shows the hint.
    void display(const RecipeModel::Row* row, ops::Session& session);

private:
    Label* m_name = new Label({}, "title");
    Label* m_pattern = Label::forName();
    Banner* m_fault = new Banner;
    Label* m_source = new Label({}, "muted");
    Label* m_rivalries = new Label;
    FactList* m_facts = new FactList;
};

} // namespace herdlock::ui
