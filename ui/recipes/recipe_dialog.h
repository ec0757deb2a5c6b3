#pragma once

#include "ui/recipes/match_list.h"
#include "ui/recipes/recipe_form.h"
#include "ui/recipes/trial_pane.h"

namespace herdlock::ui {

/// The editor of one recipe.
class RecipeDialog : public QDialog {
    Q_OBJECT

public:
    /// Without a `recipe`, it makes a new one. The form starts as `draft`.
    RecipeDialog(std::shared_ptr<ops::Session> session, QThreadPool& pool,
                 const std::optional<ops::Recipe>& recipe, const ops::Recipe& draft, QWidget* parent);

    /// Says why it has opened.
    void explain(const QString& why) { m_notice->say(Tone::Accent, why); }
    void focusTtl() { m_form->focusField("ttl"); }
    /// Closes once the file is saved.
    void accept() override;
    /// Asks first, if anything would be lost.
    void reject() override;

signals:
    void saved(const QString& name);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void follow();
    /// Says what is wrong, if anything is.
    std::optional<ops::Recipe> check();
    void storeSecret();

    std::shared_ptr<ops::Session> m_session;
    std::optional<ops::Recipe> m_before;
    bool m_edited = false;
    JobRunner m_saver;
    RecipeForm* m_form;
    QScrollArea* m_scroller;
    MatchList* m_matches;
    TrialPane* m_trial;
    Banner* m_notice = new Banner;
};

} // namespace herdlock::ui
